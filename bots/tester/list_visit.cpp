#include "bots/tester/list_visit.hpp"

#include "core/text/text.hpp"
#include "oracle/relations/fields.hpp"
#include "oracle/relations/lists.hpp"
#include "oracle/relations/page_walk.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

constexpr std::size_t sorts_a_visit = 3;
constexpr std::size_t items_a_visit = 3;
constexpr std::size_t most_failed_item_reads = 4;
// A search index is commonly refreshed once a second, so what this run wrote gets longer to settle.
constexpr Duration wait_for_index = std::chrono::milliseconds(1200);

// All that a breach rests on: which items there are, in which order, and the field in question.
Json gist_of(const Listing& listing, const Baseline& baseline, const std::string& field) {
  Json gist = Json::array();
  for (const Json& item : listing.items)
    gist.push_back(Json::array({baseline.id_of(item), member(item, field)}));
  return gist;
}

std::vector<RelationTrial> as_trials(const std::optional<RelationTrial>& trial) {
  return trial ? std::vector{*trial} : std::vector<RelationTrial>();
}

}  // namespace

Task<bool> ListVisit::run() {
  const std::optional<Footing> whole = co_await find_footing();
  if (!whole) co_return false;
  co_await try_pages(&*whole);
  const std::optional<Footing> part = co_await try_filter(&*whole);
  // A filtered list is other data to sort, and may be complete where the whole is not.
  const bool narrows = part && (!whole->baseline.is_complete() || session_.random.chance(0.3));
  const Footing* to_sort = narrows ? &*part : &*whole;
  co_await try_sorts(to_sort);
  co_await try_items(&*whole);
  co_return fruitful_;
}

Task<std::optional<ListVisit::Footing>> ListVisit::find_footing() {
  // Choosing the parent through a child favours the longest lists.
  ThingPtr focus;
  if (plan_.kind != nullptr && !session_.inventory.things_of(*plan_.kind).empty())
    focus = session_.random.pick(session_.inventory.things_of(*plan_.kind))->parent;
  if (focus != nullptr && focus->kind != session_.world.model.part_of(*plan_.operation).subject)
    focus = nullptr;
  Case plain = session_.memory_of(*plan_.operation).fresh_case(session_.world, fill::least);
  if (!bind_case(plain, session_.world, focus).usable) co_return std::nullopt;

  const ListControls& controls = plan_.controls;
  Json widest = Json::object();
  if (controls.size != nullptr) {
    widest[controls.size->name] =
        plan_.refuses_widest ? std::max(controls.least_size, controls.widest_size / 2) : controls.widest_size;
  }
  if (controls.paging && plain.inputs.find(*controls.paging->position) != nullptr) {
    // Without knowing where counting starts, we cannot ask for the start.
    if (!controls.paging->origin) co_return std::nullopt;
    widest[controls.paging->position->name] = *controls.paging->origin;
  }
  const auto reading = co_await read_with(std::move(plain), std::move(widest));
  if (reading == nullptr) plan_.refuses_widest = !plan_.refuses_widest;
  co_return footing_on(reading);
}

std::optional<ListVisit::Footing> ListVisit::footing_on(const std::shared_ptr<const Reading>& reading) const {
  if (reading == nullptr) return std::nullopt;
  const Json* size =
      plan_.controls.size != nullptr ? reading->sent.inputs.find(*plan_.controls.size) : nullptr;
  auto baseline = Baseline::of(reading->listing, noun(),
                               size != nullptr ? std::optional(size->get<std::size_t>()) : std::nullopt);
  return baseline ? std::optional(Footing{reading, std::move(*baseline)}) : std::nullopt;
}

Task<> ListVisit::try_pages(const Footing* footing) {
  std::optional<PageWalk> walk = PageWalk::over(footing->baseline, plan_.controls, session_.random);
  if (!walk || !book_.is_open(plan_.operation->name, walk->expression())) co_return;
  Readings evidence = {footing->reading};
  while (!walk->next().is_null()) {
    const auto page = co_await read_with(footing->reading->sent, walk->next());
    if (page == nullptr) co_return;
    evidence.push_back(page);
    walk->take(page->listing);
  }
  std::vector<RelationTrial> trials = as_trials(walk->trial());
  co_await settle(std::move(trials), std::move(evidence), &footing->baseline);
}

Task<std::optional<ListVisit::Footing>> ListVisit::try_filter(const Footing* footing) {
  std::vector<std::pair<const Parameter*, std::vector<Json>>> filters;
  for (const Parameter* filter : plan_.controls.filters) {
    if (!is_open("subset", *filter) || footing->reading->sent.inputs.find(*filter) != nullptr) continue;
    std::vector<Json> values = filter_values(*filter, footing->baseline.items());
    // What all the items share would leave the list as it is.
    if (values.size() > 1) filters.emplace_back(filter, std::move(values));
  }
  if (filters.empty()) co_return std::nullopt;
  const std::size_t turn = plan_.filter_turn++;
  const Parameter& filter = *filters[turn % filters.size()].first;
  const std::vector<Json>& values = filters[turn % filters.size()].second;
  const Json& value = values[turn / filters.size() % values.size()];
  const Json setting = {{filter.name, value}};
  const auto filtered = co_await read_with(footing->reading->sent, setting);
  if (filtered == nullptr) co_return std::nullopt;
  std::vector<RelationTrial> trials =
      as_trials(observe_filter(footing->baseline, filter, value, filtered->listing));
  Readings evidence = {footing->reading, filtered};
  co_await settle(std::move(trials), std::move(evidence), &footing->baseline);
  co_return filtered->listing.size() > 2 ? footing_on(filtered) : std::nullopt;
}

Task<> ListVisit::try_sorts(const Footing* footing) {
  std::vector<std::pair<const Parameter*, Json>> sorts;
  for (const Parameter* sort : plan_.controls.sorts) {
    for (Json& value : sort_values(*sort, footing->baseline.items()))
      sorts.emplace_back(sort, std::move(value));
  }
  if (footing->baseline.ids().size() < 2) co_return;
  for (std::size_t i = 0; i < std::min(sorts_a_visit, sorts.size()); ++i) {
    const auto& chosen = sorts[plan_.sort_turn++ % sorts.size()];
    const Json setting = {{chosen.first->name, chosen.second}};
    const auto sorted = co_await read_with(footing->reading->sent, setting);
    if (sorted == nullptr) continue;
    std::vector<RelationTrial> trials =
        observe_sort(footing->baseline, *chosen.first, chosen.second, sorted->listing);
    Readings evidence = {footing->reading, sorted};
    co_await settle(std::move(trials), std::move(evidence), &footing->baseline);
  }
}

Task<> ListVisit::try_items(const Footing* footing) {
  const Baseline& baseline = footing->baseline;
  std::vector<const Json*> items;
  for (const Json& item : baseline.items()) items.push_back(&item);
  session_.random.shuffle(items);
  items.resize(std::min(items.size(), items_a_visit));
  for (const Json* item : items) {
    const std::optional<Case> about = item_case(*footing, *item);
    if (!about) continue;
    const auto detail = co_await read(*about);
    // The key may have been a wrong guess, which leads to nothing or to another resource.
    const bool found = detail != nullptr && baseline.id_of(detail->listing.items[0]) == baseline.id_of(*item);
    plan_.failed_reads = found ? 0 : plan_.failed_reads + 1;
    if (!found) continue;
    std::vector<RelationTrial> trials = observe_agreement(*plan_.reader, *item, detail->listing.items[0]);
    Readings evidence = {footing->reading, detail};
    co_await settle(std::move(trials), std::move(evidence), &baseline);
  }
}

std::optional<Case> ListVisit::item_case(const Footing& footing, const Json& item) {
  if (plan_.reader == nullptr || !item.is_object() || plan_.failed_reads >= most_failed_item_reads)
    return std::nullopt;
  const Case& list = footing.reading->sent;
  for (const KeyGuess& guess : guess_keys(*plan_.kind, item)) {
    std::vector<Json> keys = path_keys(list, plan_.kind->first_own_key());
    keys.insert(keys.end(), guess.values.begin(), guess.values.end());
    const ThingPtr thing = session_.inventory.find(*plan_.kind, keys);
    std::optional<Case> about = thing != nullptr ? session_.case_about(*plan_.reader, thing) : std::nullopt;
    if (!about) continue;
    about->user = list.user;
    return about;
  }
  return std::nullopt;
}

Task<std::shared_ptr<const ListVisit::Reading>> ListVisit::read_with(Case sent, Json parameters) {
  for (const auto& [name, value] : members_of(parameters)) {
    sent.inputs.values["query"][name] = value;
    std::erase_if(sent.uses,
                  [&, &wanted = name](const auto& use) { return use.first == "/query/" + wanted; });
  }
  // A value that the user has fixed is never varied.
  Inputs ruled = sent.inputs;
  const SuppliedValues supplied =
      apply_value_rules(session_.world.rules, *sent.operation, ruled, "", session_.random);
  for (const Parameter& parameter : sent.operation->parameters) {
    if (parameters.contains(parameter.name) && has(supplied.fixed, parameter.pointer())) co_return nullptr;
  }
  sent.guessed = true;  // a server may refuse what we take for a filter or a sort
  const auto reading = co_await read(std::move(sent));
  co_return reading;
}

Task<std::shared_ptr<const ListVisit::Reading>> ListVisit::read(Case sent) {
  if (session_.exhausted()) co_return nullptr;
  sent.strategy = "stateful";
  const Outcome outcome = co_await session_.perform(sent);
  std::optional<Listing> listing = listing_of(sent, outcome);
  if (!listing) co_return nullptr;
  co_return std::make_shared<const Reading>(Reading{std::move(sent), outcome.number, std::move(*listing)});
}

std::optional<Listing> ListVisit::listing_of(const Case& sent, const Outcome& outcome) const {
  if (outcome.response.status / 100 != 2 || outcome.verdict.validity == Validity::invalid)
    return std::nullopt;
  if (sent.operation == plan_.operation)
    return listing_in(outcome.response, outcome.body, noun(), plan_.controls);
  return Listing{.items = Json::array({outcome.resource(noun())})};
}

Task<> ListVisit::settle(std::vector<RelationTrial> trials, Readings evidence, const Baseline* baseline) {
  for (const RelationTrial& trial : trials) {
    if (trial.held()) {
      fruitful_ = book_.support(plan_.operation->name, trial) || fruitful_;
    } else if (book_.is_open(plan_.operation->name, trial.expression)) {
      co_await confirm(trial, evidence, baseline);
    }
  }
}

// Every read is made again, in the same order. If any answers otherwise, the data has changed or has no
// fixed order, and nobody is to blame.
Task<> ListVisit::confirm(RelationTrial breach, Readings evidence, const Baseline* baseline) {
  if (book_.is_enforced(plan_.operation->name, breach)) {
    const bool ours = contains(json_text(breach.witness), session_.marker.run());
    const Duration wait = ours ? wait_for_index : wait_for_consistency;
    co_await session_.courier.clock().sleep(wait);
  }
  Handling handling;
  for (const auto& first : evidence) {
    bool same = false;
    handling.judge = [&](const Outcome& outcome) {
      const std::optional<Listing> again = listing_of(first->sent, outcome);
      same = again &&
             gist_of(*again, *baseline, breach.field) == gist_of(first->listing, *baseline, breach.field);
      return same && first == evidence.back() ? book_.convict(plan_.operation->name, breach) : std::nullopt;
    };
    if (session_.exhausted()) co_return;
    co_await session_.perform(first->sent, handling);
    if (!same) co_return;
    handling.prelude.push_back(make_deed(first->sent, first->number));
  }
}

bool ListVisit::is_open(std::string_view form, const Parameter& parameter) const {
  return book_.is_open(plan_.operation->name, relation_expression(form, {parameter.name}));
}

}  // namespace unrest
