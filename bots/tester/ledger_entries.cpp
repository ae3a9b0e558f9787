#include "bots/tester/ledger_entries.hpp"

#include "bots/collector/pages.hpp"
#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "oracle/relations/controls.hpp"
#include "specs/api/path_template.hpp"
#include "specs/resources/naming.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_listings_searched = 3;

// A plain request with the given first keys, and no binding that could change them.
Request request_with_keys(Session& session, const Operation& operation, const std::vector<Json>& keys) {
  Case plain = session.memory_of(operation).fresh_case(session.world, fill::least);
  apply_value_rules(session.settings.values, operation, plain.inputs, "", session.random);
  const Part& part = session.world.model.part_of(operation);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::string place = part.addressed != nullptr ? part.address : operation.parameters[i].pointer();
    apply_edit(plain.inputs.values, {place, keys[i]}, nullptr);
  }
  return session.encode(plain);
}

// Before any answer has shown where an item holds its keys, the document has to, and beyond doubt.
std::vector<std::string> documented_key_pointers(Session& session, const Case& creation, const Kind& kind,
                                                 const Operation& lister) {
  const ResponseSpec* success = lister.response_for(200);
  const bool described = success != nullptr && !success->contents.empty();
  Json sample = described ? ValueMaker(session.random, session.world.today, {1, 0, 0})
                                .make_answer(Shape::of(success->contents[0].schema))
                          : Json();
  const Json* items = listed_resources(sample, kind.noun);
  const bool has_item = items != nullptr && !items->empty() && !guess_keys(kind, items->front()).empty();
  if (!has_item) {
    const bool by_id = kind.keys.size() == kind.first_own_key() + 1 && is_id_name(kind.keys.back()->name);
    return by_id ? std::vector<std::string>{"/id"} : std::vector<std::string>{};
  }
  const KeyGuess best = guess_keys(kind, items->front()).front();
  const bool marked = !best.pointers.back().empty() &&
                      has(creation.marked_fields, pointer_steps(best.pointers.back()).back());
  return best.likelihood >= sure_key_likelihood || marked ? best.pointers : std::vector<std::string>{};
}

// A plain request with ${0}, ${1}… in place of the kind's own keys.
Request pattern_of(Session& session, const Operation& operation, const Case& creation, const Kind& kind) {
  std::vector<Json> keys = path_keys(creation, kind.first_own_key());
  std::vector<std::string> references;
  while (keys.size() < kind.keys.size())
    keys.emplace_back(references.emplace_back("${" + std::to_string(references.size()) + "}"));
  Request pattern = request_with_keys(session, operation, keys);
  for (const std::string& reference : references)
    pattern.url = replace_all(pattern.url, percent_encode(reference), reference);
  return pattern;
}

std::string with_paging(const std::string& url, const Operation& lister) {
  const std::optional<Paging> paging = controls_of(lister).paging;
  if (!paging || paging->style == Paging::Style::cursor || paging->position->required) return url;
  return url + (has(url, '?') ? "&" : "?") + percent_encode(paging->position->name) + "=" +
         std::string(paging->style == Paging::Style::page ? page_reference : offset_reference);
}

}  // namespace

std::vector<const Operation*> listers_beside(const Case& creation, const Kind& kind,
                                             const ResourceModel& model) {
  std::vector<const Operation*> listers = kind.listers;
  std::erase_if(listers, [&](const Operation* lister) {
    return !lies_under(model.part_of(*creation.operation).subject, model.part_of(*lister).subject) ||
           model.part_of(*lister).on_item;
  });
  // The creation's own collection first, then those that say that they list this kind.
  std::ranges::stable_sort(listers, {}, [&](const Operation* lister) {
    const Evidence evidence = std::ranges::find(model.part_of(*lister).yields, &kind, &Yield::kind)->evidence;
    return std::pair(lister->path != creation.operation->path, evidence);
  });
  listers.resize(std::min(
      listers.size(),
      !listers.empty() && listers.front()->path == creation.operation->path ? 1 : most_listings_searched));
  return listers;
}

Request listing_beside(Session& session, const Case& creation, const Operation& lister) {
  return request_with_keys(session, lister, path_keys(creation, path_parameter_names(lister.path).size()));
}

void add_search(LedgerEntry& entry, Session& session, const Case& creation, const Kind& kind,
                std::vector<std::string> key_pointers) {
  const std::vector<const Operation*> listers = listers_beside(creation, kind, session.world.model);
  entry.list_urls.clear();
  for (const Operation* lister : listers)
    entry.list_urls.push_back(with_paging(listing_beside(session, creation, *lister).url, *lister));
  entry.key_pointers = !key_pointers.empty() || listers.empty()
                           ? std::move(key_pointers)
                           : documented_key_pointers(session, creation, kind, *listers.front());
  entry.removal_pattern = pattern_of(session, *kind.deleter, creation, kind);
  entry.read_url = kind.reader != nullptr ? pattern_of(session, *kind.reader, creation, kind).url : "";
}

bool add_location(LedgerEntry& entry, Session& session, const ThingPtr& thing) {
  const Kind& kind = *thing->kind;
  const auto removal = kind.deleter != nullptr ? session.case_about(*kind.deleter, thing) : std::nullopt;
  if (!removal) return false;
  entry.located = true;
  entry.removal = session.encode(*removal);
  if (entry.removal_pattern.url.empty()) entry.removal_pattern = entry.removal;
  entry.read_url = kind.reader != nullptr ? request_with_keys(session, *kind.reader, thing->keys).url : "";
  entry.fingerprint = fingerprint_of(thing->fields);
  return true;
}

}  // namespace unrest
