#include "bots/tester/chronicle.hpp"

#include "bots/tester/witnesses.hpp"
#include "core/text/text.hpp"
#include "oracle/checks/error_text.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

constexpr std::size_t longest_history = 8;
constexpr std::size_t longest_abridged_history = 24;  // which has only the latest write of each operation
constexpr std::size_t most_firsts = 64;

// The created resource whose history explains the thing's state.
Thing* keeper_of(Thing* thing) {
  while (thing != nullptr && (thing->alias || thing->origin == Origin::inherited))
    thing = thing->parent.get();
  return thing;
}

// Whether the path names what appeared under a resource of ours, and it is not known what made it.
bool rests_on_untraced(const Draft& draft, const Thing* target) {
  while (target != nullptr && !target->is_own()) target = target->parent.get();
  if (target == nullptr) return false;
  const auto in_path = static_cast<std::size_t>(std::ranges::count(draft.operation->path, '{'));
  for (std::size_t key = target->keys.size(); key < std::min(in_path, draft.operation->parameters.size());
       ++key) {
    const auto traces_it = [&](const auto& use) {
      return use.first == draft.operation->parameters[key].pointer() && use.second.deed != nullptr;
    };
    if (std::ranges::none_of(draft.uses, traces_it)) return true;
  }
  return false;
}

void add_to_history(const ThingPtr& thing, const std::shared_ptr<const Deed>& deed) {
  Thing* keeper = keeper_of(thing.get());
  if (keeper == nullptr || !keeper->is_own()) return;
  Deeds& history = keeper->history;
  keeper->history_lost = keeper->history_lost || (history.size() == longest_history && !has(history, deed));
  if (keeper->history_lost)
    std::erase_if(history, [&](const auto& earlier) { return earlier->operation == deed->operation; });
  add_once(history, deed);
  if (history.size() > longest_abridged_history) history.erase(history.begin());
}

// Any of these may be what later writes rest on, as a branch does on a repository's first file.
void add_to_firsts(const Case& sent, const std::shared_ptr<const Deed>& deed) {
  Thing* keeper = keeper_of(sent.target.get());
  if (keeper == nullptr || !keeper->is_own() || keeper->firsts.size() >= most_firsts) return;
  const auto is_alike = [&](const auto& earlier) { return earlier->operation == deed->operation; };
  const bool adds = sent.creates || sent.sent_method() == "POST" ||
                    (sent.sent_method() == "PUT" && sent.operation->path != sent.target->kind->path);
  if (adds && std::ranges::none_of(keeper->firsts, is_alike)) keeper->firsts.push_back(deed);
}

// Of the resources in a request, and those above them, whose history is not in its steps.
Deeds firsts_around(const Case& sent, std::uint64_t number) {
  std::vector<ThingPtr> things = sent.referred;
  things.push_back(sent.target);
  Deeds firsts;
  for (const ThingPtr& named : things) {
    for (const Thing* thing = named.get(); thing != nullptr; thing = thing->parent.get()) {
      if (thing == keeper_of(sent.target.get()) && !thing->history_lost) continue;
      std::ranges::copy_if(thing->firsts, std::back_inserter(firsts),
                           [&](const auto& deed) { return deed->number < number; });
    }
  }
  return firsts;
}

}  // namespace

void Chronicle::record(const Case& sent, const Outcome& outcome) {
  sources_.observe(sent, outcome.deed, outcome.number, outcome.body);
  if (outcome.deed == nullptr) return;
  first_write_ = std::min(first_write_, outcome.number);
  add_to_firsts(sent, outcome.deed);
  add_to_history(sent.target, outcome.deed);
  for (const ThingPtr& referred : sent.referred) add_to_history(referred, outcome.deed);
  if (sent.target != nullptr &&
      (sent.deletes_target(world_.model) || world_.model.part_of(*sent.operation).moves))
    endings_.add(sent.target->primary(), outcome.deed);
}

void Chronicle::record_retirement(const Thing& retired, std::uint64_t number) {
  for (const Kind& kind : world_.model.kinds()) {
    for (const ThingPtr& address : world_.inventory.things_of(kind)) {
      const std::optional<Draft> deletion =
          &address->primary() == &retired ? deletion_of(*address) : std::nullopt;
      if (deletion) return endings_.add(retired, make_deed(*deletion, number));
    }
  }
}

// What turned up only after our writes, such as a notification, may be their side effect, which no step has.
bool Chronicle::may_be_side_effect(const Thing* thing) const {
  while (thing != nullptr && thing->parent != nullptr) thing = thing->parent.get();
  return thing != nullptr && !thing->is_own() && first_write_ != never &&
         !world_.inventory.known_before(*thing->kind, thing->keys, first_write_);
}

void Chronicle::add_steps(Exchange& exchange, const Case& sent, const Outcome& outcome,
                          const Handling& handling) {
  Deeds before = handling.prelude;
  Witnesses witnesses =
      sent.is_read() ? witnesses_in(outcome.body, exchange.failures, *sent.operation, world_, first_write_)
                     : Witnesses();
  exchange.steps_complete = witnesses.complete;
  witnesses.own.push_back(sent.target);
  for (const ThingPtr& thing : witnesses.own) {
    const Thing* keeper = keeper_of(thing.get());
    if (keeper == nullptr) continue;
    if (thing != sent.target && keeper->creation != nullptr) before.push_back(keeper->creation);
    // Of a long history, the writes to the same place matter most: a second pin, or removing what was added.
    std::ranges::copy_if(keeper->history, std::back_inserter(before), [&](const auto& deed) {
      return deed->number < outcome.number &&
             (!keeper->history_lost || deed->operation->path == sent.operation->path);
    });
    if (keeper->history_lost || keeper->changing > 0 || keeper->is_orphaned())
      exchange.steps_complete = false;
  }
  if (blames_duplicate(outcome.response)) {
    const auto twin = sources_.twin_of(sent);
    if (twin != nullptr) before.push_back(twin);
    if (twin == nullptr && handling.prelude.empty()) exchange.steps_complete = false;
  }
  const Draft last = sources_.traced(sent);
  if (rests_on_untraced(last, sent.target.get()) || may_be_side_effect(sent.target.get()))
    exchange.steps_complete = false;
  exchange.steps = as_steps(last, before, handling);

  const auto is_new = [&](const Failure& failure) { return told_.insert(fault_id(failure)).second; };
  if (std::ranges::count_if(exchange.failures, is_new) == 0) return;
  // Nothing may come between a write and the read that judges it.
  std::uint64_t start = outcome.number;
  for (const auto& deed : handling.prelude) start = std::min(start, deed->number);
  std::ranges::copy(endings_.undoing(deeds_behind(last, before), start), std::back_inserter(before));
  std::ranges::copy(firsts_around(sent, start), std::back_inserter(before));
  std::vector<Step> fuller = as_steps(last, before, handling);
  if (fuller.size() > exchange.steps.size()) exchange.fuller_steps = std::move(fuller);
}

std::vector<Step> Chronicle::as_steps(const Draft& last, const Deeds& before,
                                      const Handling& handling) const {
  std::vector<Sender> senders;
  std::vector<Step> steps = steps_to(last, before, [&](const Draft& draft) {
    senders.push_back({draft.user});
    return draft.encode(settings_.base_url_of(*draft.operation));
  });
  senders.back().credentials = handling.credentials;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    steps[i].request = courier_.as_evidence(std::move(steps[i].request), senders[i]);
    for (Capture& capture : steps[i].captures) capture.value = courier_.secrets().mask(capture.value);
  }
  return steps;
}

}  // namespace unrest
