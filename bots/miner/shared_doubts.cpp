#include "bots/miner/shared_doubts.hpp"

namespace unrest {

std::string encode_doubts(const DoubtsByOperation& doubts) {
  Json all = Json::object();
  for (const auto& [operation, own] : doubts) {
    for (const Doubt& doubt : own)
      all[operation].push_back(
          {{"pointer", doubt.pointer}, {"change", doubt.change}, {"value", doubt.value}});
  }
  return json_text(all);
}

DoubtsByOperation decode_doubts(std::string_view snapshot) {
  const Json all = parse_json(snapshot).value.value_or(nullptr);
  DoubtsByOperation doubts;
  for (const auto& [operation, own] : members_of(all)) {
    for (const Json& doubt : elements_of(own)) {
      if (const Json& change = member(doubt, "change"); change.is_number_integer())
        doubts[operation].push_back(
            {text_member(doubt, "pointer"), change.get<Doubt::Change>(), member(doubt, "value")});
    }
  }
  return doubts;
}

}  // namespace unrest
