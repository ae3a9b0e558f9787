#include "generator/cases/reproduction.hpp"

#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_steps = 160;

void gather(const Draft& draft, DeedsInOrder& deeds) {
  for (const auto& [pointer, provenance] : draft.uses) {
    const Deed* deed = provenance.deed.get();
    if (deed != nullptr && deeds.size() < most_steps && deeds.emplace(deed->number, deed).second)
      gather(*deed, deeds);
  }
}

}  // namespace

DeedsInOrder deeds_behind(const Draft& last, const Deeds& before) {
  DeedsInOrder deeds;
  gather(last, deeds);
  for (const auto& deed : before) {
    if (deeds.emplace(deed->number, deed.get()).second) gather(*deed, deeds);
  }
  return deeds;
}

std::vector<Step> steps_to(const Draft& last, const Deeds& before,
                           const std::function<Request(const Draft&)>& encode) {
  const DeedsInOrder deeds = deeds_behind(last, before);
  std::vector<const Draft*> drafts;
  drafts.reserve(deeds.size() + 1);
  for (const auto& [number, deed] : deeds) drafts.push_back(deed);
  drafts.push_back(&last);

  std::vector<Step> steps(drafts.size());
  std::vector<std::string> references;
  for (std::size_t i = 0; i < drafts.size(); ++i) {
    Draft draft = *drafts[i];
    for (const auto& [pointer, provenance] : draft.uses) {
      const auto maker = std::ranges::find(drafts, provenance.deed.get());
      Json* value = find_at(draft.inputs.values, pointer);
      if (maker == drafts.end() || !provenance.pointer || value == nullptr) continue;
      std::vector<Capture>& captures = steps[static_cast<std::size_t>(maker - drafts.begin())].captures;
      auto capture = std::ranges::find(captures, *provenance.pointer, &Capture::pointer);
      if (capture == captures.end()) {
        capture = captures.insert(
            capture, {"ID" + std::to_string(references.size() + 1), *provenance.pointer, plain_text(*value)});
        references.push_back("${" + capture->variable + "}");
      }
      const std::string reference = "${" + capture->variable + "}";
      *value = value->is_string() ? Json(reference) : json_literal(reference);
    }
    Request& request = steps[i].request = encode(draft);
    for (const std::string& reference : references) {
      request.url = replace_all(request.url, percent_encode(reference), reference);
      if (request.body) request.body = replace_all(*request.body, percent_encode(reference), reference);
    }
  }
  return steps;
}

}  // namespace unrest
