#include "generator/state/candidates.hpp"

#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "generator/state/inventory.hpp"
#include "specs/api/path_template.hpp"
#include "specs/resources/naming.hpp"
#include "specs/resources/representation.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

// The kind's own keys, if the Location header ends in its path.
std::optional<std::vector<Json>> keys_at_location(const Kind& kind, const Response& response) {
  const std::string header = response.headers.get("Location");
  std::string_view path = cut(header, "?").first;
  if (path.ends_with('/')) path.remove_suffix(1);
  for (std::size_t start = path.find('/'); start != std::string_view::npos;
       start = path.find('/', start + 1)) {
    const auto values = match_path(kind.path, path.substr(start));
    if (!values || has(*values, "") || values->empty()) continue;
    std::vector<Json> keys;
    for (std::size_t i = kind.first_own_key(); i < values->size(); ++i)
      keys.push_back(typed(percent_decode((*values)[i]), Shape::of(kind.keys[i]->schema)));
    return keys;
  }
  return std::nullopt;
}

// Some servers answer a creation with the whole collection.
std::string created_resource(const CreationAnswer& answer, std::string_view noun) {
  for (std::size_t i = 0; answer.body.is_array() && i < answer.body.size(); ++i) {
    if (contains(json_text(answer.body[i]), answer.sent.marker)) return pointer_to("", i);
  }
  return single_resource(answer.body, noun);
}

class CandidateList {
 public:
  CandidateList(const CreationAnswer& answer, const Yield& yield)
      : answer_(answer),
        kind_(*yield.kind),
        envelope_(created_resource(answer, kind_.noun)),
        resource_(*find_at(answer.body, envelope_)) {}

  const Json& resource() const { return resource_; }
  const std::string& envelope() const { return envelope_; }
  std::vector<Candidate> take() { return std::move(candidates_); }

  // `sources` are as in Provenance, and `pointers` lead to the keys in the resource.
  void add(const std::vector<Json>& own_keys, const std::vector<std::optional<std::string>>& sources,
           std::vector<std::string> pointers, bool sure) {
    const Case& sent = answer_.sent;
    Thing thing{.kind = &kind_,
                .keys = path_keys(sent, kind_.first_own_key()),
                .key_pointers = std::move(pointers),
                .origin = Origin::created,
                .parent = sent.target,
                .referred = sent.referred,
                .fields = resource_,
                .etag = answer_.response.headers.get("ETag"),
                .creation = answer_.deed,
                .answer_pointer = envelope_};
    thing.keys.insert(thing.keys.end(), own_keys.begin(), own_keys.end());
    for (Candidate& earlier : candidates_) {
      if (earlier.thing->keys != thing.keys) continue;
      earlier.sure = earlier.sure || sure;
      if (earlier.thing->key_pointers.empty() && !thing.key_pointers.empty()) {
        earlier.thing->key_pointers = thing.key_pointers;
        earlier.thing->provenance = provenance_of(thing.keys, sources);
      }
      return;
    }
    thing.provenance = provenance_of(thing.keys, sources);
    const bool key_marked = contains(plain_text(thing.keys.back()), answer_.run_marker);
    candidates_.push_back({std::make_shared<Thing>(std::move(thing)), sure || key_marked,
                           key_marked || contains(answer_.response.body, sent.marker)});
  }

  void add_guess(const KeyGuess& guess, const std::string& prefix, bool sure) {
    std::vector<std::optional<std::string>> sources;
    for (const std::string& pointer : guess.pointers)
      sources.emplace_back((prefix + pointer).empty() ? "/" : prefix + pointer);
    add(guess.values, sources, prefix == envelope_ ? guess.pointers : std::vector<std::string>{}, sure);
  }

 private:
  std::vector<Provenance> provenance_of(const std::vector<Json>& keys,
                                        const std::vector<std::optional<std::string>>& sources) const {
    const Case& sent = answer_.sent;
    std::vector<Provenance> provenance;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const bool own = i >= kind_.first_own_key();
      const bool in_path = !own || sources.empty();
      const auto use = std::ranges::find_if(sent.uses, [&](const auto& entry) {
        return in_path && entry.first == sent.operation->parameters[i].pointer();
      });
      if (use != sent.uses.end() && (!own || use->second.pointer)) {
        provenance.push_back(use->second);
      } else {
        // A name that we chose is the same every time.
        const bool chosen = in_path || contains(plain_text(keys[i]), answer_.run_marker);
        provenance.push_back(
            {own ? answer_.deed : nullptr, chosen ? std::nullopt : sources[i - kind_.first_own_key()]});
      }
    }
    return provenance;
  }

  const CreationAnswer& answer_;
  const Kind& kind_;
  std::string envelope_;
  const Json& resource_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Candidate> candidates_for(const CreationAnswer& answer, const Yield& yield,
                                      const std::vector<std::string>& key_pointers) {
  const Kind& kind = *yield.kind;
  CandidateList list(answer, yield);
  // A POST to a path may also create something inside it, and then says where.
  if (yield.evidence == Evidence::own_path &&
      (answer.sent.operation->method == "PUT" || !keys_at_location(kind, answer.response))) {
    const std::vector<Json> keys = path_keys(answer.sent, kind.keys.size());
    list.add({keys.begin() + static_cast<std::ptrdiff_t>(kind.first_own_key()), keys.end()}, {}, {}, true);
    return list.take();
  }
  if (const auto linked = read_keys(kind, answer.body, yield.linked)) list.add_guess(*linked, "", true);
  if (const auto keys = keys_at_location(kind, answer.response)) {
    std::vector<std::optional<std::string>> sources(keys->size());
    sources.back() = "";
    list.add(*keys, sources, {}, true);
  }
  const auto proved = read_keys(kind, list.resource(), key_pointers);
  if (!answer.body.is_null()) {
    for (const KeyGuess& guess : proved ? std::vector{*proved} : guess_keys(kind, list.resource())) {
      list.add_guess(guess, list.envelope(), proved || guess.likelihood >= sure_key_likelihood);
    }
  }
  // An answer with no body leaves the name that we gave.
  const Json* sent = answer.sent.inputs.body();
  for (const KeyGuess& guess :
       sent != nullptr && sent->is_object() && !proved ? guess_keys(kind, *sent) : std::vector<KeyGuess>{}) {
    const bool sure =
        answer.body.is_null() && answer.response.status == 201 && guess.likelihood >= sure_key_likelihood;
    list.add(guess.values, std::vector<std::optional<std::string>>(guess.values.size()),
             sure ? guess.pointers : std::vector<std::string>{}, sure);
  }
  return list.take();
}

const Kind* kind_at_location(const ResourceModel& model, const Response& response) {
  const Kind* found = nullptr;
  for (const Kind& kind : model.kinds()) {
    if (keys_at_location(kind, response) && (found == nullptr || kind.path.size() > found->path.size()))
      found = &kind;
  }
  return found;
}

bool answers_with_another(const CreationAnswer& answer, std::string_view noun, Day today) {
  if (answer.response.status == 201) return false;
  const Json& resource = *find_at(answer.body, single_resource(answer.body, noun));
  const std::string yesterday = format_date(today - std::chrono::days(1));
  for (const auto& [pointer, value] : fingerprint_of(resource)) {
    const bool dated =
        contains(lower(pointer), "creat") && value.size() >= yesterday.size() && value[4] == '-';
    if (dated && value < yesterday &&
        !contains(json_text(answer.sent.inputs.values), value.substr(0, yesterday.size())))
      return true;
  }
  return !contains(lower(answer.response.body), answer.sent.marker) &&
         std::ranges::any_of(answer.sent.marked_fields,
                             [&](const std::string& name) { return member(resource, name).is_string(); });
}

}  // namespace unrest
