#include "bots/tester/flow.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "oracle/relations/fields.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_flow_steps = 12;
constexpr int flow_patience = 4;
constexpr double sparse_density = 0.2;
// A resource with more operations has too many states for a new one to mean much.
constexpr std::size_t most_rewarded_options = 16;
constexpr double new_step_reward = 0.5;

bool is_update(const Operation& operation, const Part& part, const Thing& thing) {
  return part.on_item && part.subject == thing.kind && is_one_of(operation.method, {"PUT", "PATCH"});
}

}  // namespace

Task<> Flow::run(const Operation* creator, const Operation* wanted) {
  const Outcome made = co_await create(creator);
  const ThingPtr& primary = made.created;
  if (primary == nullptr) co_return;
  // Of its addresses, the one with the most operations.
  thing_ = primary;
  for (const Yield& yield : session_.world.model.part_of(*creator).yields) {
    for (const ThingPtr& other : session_.inventory.things_of(*yield.kind)) {
      if (&other->primary() == primary.get() &&
          other->kind->operations.size() > thing_->kind->operations.size())
        thing_ = other;
    }
  }
  if (session_.tests(thing_->kind->reader)) reader_ = thing_->kind->reader;
  calm_ = session_.calm_around(*thing_);
  const bool there = co_await read_created(creator);
  if (there) co_await relate(made, nullptr, observe_creation);
  if (there) co_await act(wanted);
  // Now and then it is left for other strategies, in whatever state it has reached.
  if (there && (wanted->method == "DELETE" || session_.random.chance(0.8))) co_await remove();
  primary->reserved = false;
}

Task<Outcome> Flow::create(const Operation* creator) {
  const Aim aim{.reserve = true};
  Case draft = session_.memory_of(*creator).fresh_case(session_.world, {session_.random.fraction(), 0.2, 0});
  draft.strategy = "stateful";
  draft.must_create = true;
  session_.learning.steer(draft);
  const auto ready = co_await explorer_.prepare(std::move(draft), aim, &effort_);
  if (!ready) co_return Outcome();
  const Handling usual;
  Outcome outcome = co_await bookkeeper_.send(*ready, usual, true);
  effort_.add(outcome);
  const bool repeats =
      outcome.created != nullptr && session_.settings.mode != Mode::positive && session_.random.chance(0.2);
  if (repeats && creator->method == "POST") co_await duplicate(*ready, outcome);
  if (!outcome.response.succeeded())
    outcome = co_await explorer_.reach(creator, aim, flow_patience, &effort_);
  // A 202 promises nothing yet.
  if (outcome.created != nullptr && outcome.response.status == 202)
    std::exchange(outcome.created, nullptr)->reserved = false;
  co_return outcome;
}

// A unique constraint that nobody catches is the commonest 500.
Task<> Flow::duplicate(Case creation, Outcome first) {
  creation.guessed = true;  // any refusal is right
  Handling handling;
  handling.prelude.push_back(first.deed);
  const Outcome second = co_await bookkeeper_.send(std::move(creation), handling);
  effort_.add(second);
}

Task<bool> Flow::read_created(const Operation* creator) {
  const std::shared_ptr<const Deed> creation = thing_->primary().creation;
  for (const bool last : {false, true}) {
    const auto read = reader_ != nullptr && !session_.exhausted()
                          ? session_.case_about(*reader_, thing_, last)
                          : std::nullopt;
    if (!read) co_return true;
    Handling handling;
    handling.judge = [&](const Outcome& outcome) {
      const bool fair = last && is_undisturbed() && !read->guessed && !outcome.verdict.may_miss &&
                        (creation == nullptr || !may_be_scoped(*creation, *reader_));
      return fair && outcome.response.absent()
                 ? std::optional(created_not_found(*creator, *reader_, outcome.response.status))
                 : std::nullopt;
    };
    const Outcome outcome = co_await session_.perform(*read, handling);
    effort_.add(outcome);
    if (outcome.response.succeeded()) state_ = outcome.resource(thing_->kind->noun);
    if (!outcome.response.absent()) co_return !last;
    // A fault that is known is not worth the wait.
    if (session_.has_reported(created_not_found(*creator, *reader_, 0))) break;
    if (!last) co_await wait_for_second_look();
  }
  co_return false;
}

Task<> Flow::act(const Operation* wanted) {
  const ResourceModel& model = session_.world.model;
  std::vector<const Operation*> updates;
  std::vector<const Operation*> options;
  for (const Operation* user : thing_->kind->operations) {
    if (!session_.tests(user) || user == reader_ || user == thing_->kind->deleter ||
        model.part_of(*user).moves)
      continue;
    (is_update(*user, model.part_of(*user), *thing_) ? updates : options).push_back(user);
  }
  const bool wants_update = has(updates, wanted);
  // Only a field that is set, and then left out, shows whether a PATCH keeps it.
  const bool patches = wants_update && wanted->method == "PATCH";
  if (patches && goes_on()) co_await update(wanted, 1);
  if (patches && goes_on()) co_await update(wanted, sparse_density);
  const std::size_t changes = updates.empty() ? 0 : wants_update ? 3 : session_.random.below(2);
  for (std::size_t i = 0; i < changes && goes_on(); ++i) {
    const Operation* operation = wants_update ? wanted : session_.random.pick(updates);
    co_await update(operation);
  }
  if (!options.empty() && !wants_update && wanted != thing_->kind->deleter) co_await walk(std::move(options));
}

Task<> Flow::walk(std::vector<const Operation*> options) {
  StateGraph& graph = session_.states_of(*thing_->kind);
  StateGraph::State state;
  const Aim aim{thing_};
  for (std::size_t step = 0; step < most_flow_steps && goes_on(); ++step) {
    std::vector<double> weights = graph.appeal(state, options);
    // With nothing new in sight, a few steps will do.
    if (std::ranges::max(weights) < 0.1 && session_.random.chance(0.4)) break;
    for (std::size_t i = 0; i < options.size(); ++i) weights[i] *= session_.standing_of(*options[i]).worth();
    const Operation* operation = options[session_.random.weighted(weights)];
    const Outcome outcome = co_await explorer_.reach(operation, aim, 1, &effort_);
    if (!is_read_method(operation->method)) state_ = nullptr;
    if (graph.record(state, *operation, outcome.response.succeeded()) &&
        options.size() <= most_rewarded_options)
      effort_.reward += new_step_reward;
  }
}

Task<> Flow::update(const Operation* operation, std::optional<double> density) {
  const World& world = session_.world;
  const bool breaks = !density && session_.settings.mode != Mode::positive && world.random.chance(0.4);
  Case draft = session_.memory_of(*operation)
                   .fresh_case(world, {breaks ? 1 : density.value_or(world.random.fraction()), 0.1, 0});
  draft.strategy = "stateful";
  session_.learning.steer(draft);
  for (int attempt = 0; breaks && attempt < 10; ++attempt) {
    Case broken = draft;
    vary_one_input(broken, world);
    if (!broken.varied.starts_with("/body/") || session_.judge(broken).body != Validity::invalid) continue;
    draft = std::move(broken);
    break;
  }
  // Only what others do between the two reads can mislead.
  const auto calm = session_.calm_around(*thing_);
  if (std::exchange(calm_, calm) != calm || state_.is_null()) co_await look();
  const Aim aim{thing_};
  const auto write = co_await explorer_.prepare(std::move(draft), aim, &effort_);
  if (!write || write->target != thing_) co_return;
  const Outcome written = co_await bookkeeper_.send(*write);
  effort_.add(written);
  const bool accepted = written.response.succeeded() && written.verdict.validity == Validity::valid;
  const Judge judge = accepted ? judge_update : written.response.refused() ? judge_refused_update : nullptr;
  const Json before = state_;
  co_await read_after(*write, written, judge);
  if (accepted && operation->method == "PATCH") co_await relate(written, before, observe_patch);
  if (!accepted || operation->method != "PUT" || session_.exhausted()) co_return;

  const Outcome repeated = co_await bookkeeper_.send(*write);
  effort_.add(repeated);
  const Judge judge_again =
      repeated.response.succeeded() && repeated.response.status != 202 ? judge_repeated_put : nullptr;
  co_await read_after(*write, repeated, judge_again);
}

Task<> Flow::remove() {
  const Operation* deleter = thing_->kind->deleter;
  if (!session_.tests(deleter) || !thing_->exists() || session_.exhausted()) co_return;
  const Lulls::Hold hold = co_await bookkeeper_.lulls().hold_if_asked(thing_->kind);
  if (state_.is_null()) co_await look();
  const auto removal = goes_on() ? session_.case_about(*deleter, thing_) : std::nullopt;
  if (!removal) co_return;
  lull_ = session_.inventory.lull_in(*thing_->kind);
  const Outcome removed = co_await bookkeeper_.send(*removal);
  effort_.add(removed);
  if (removed.response.succeeded()) co_await read_after(*removal, removed, judge_deletion);
}

Task<> Flow::look() {
  const Case unwritten;
  const Outcome unanswered;
  co_await read_after(unwritten, unanswered, nullptr);
}

Task<> Flow::read_after(Case write, Outcome written, Judge judge) {
  const Json before = std::exchange(state_, nullptr);
  const std::string& noun = thing_->kind->noun;
  const Json& body = member(write.inputs.values, "body");
  for (const bool last : {false, true}) {
    const auto read =
        reader_ != nullptr && !session_.exhausted() ? session_.case_about(*reader_, thing_) : std::nullopt;
    if (!read) co_return;
    bool suspicious = false;
    Handling handling;
    if (written.deed != nullptr) handling.prelude.push_back(written.deed);
    handling.judge = [&](const Outcome& outcome) -> std::optional<Failure> {
      if (judge == nullptr || before.is_null() || !outcome.response.succeeded()) return std::nullopt;
      const auto failure =
          judge({*write.operation, *reader_, *find_at(body, single_resource(body, noun)),
                 written.response.status, written.resource(noun), before, outcome.resource(noun)});
      if (!failure) return std::nullopt;
      const bool deleted = judge == judge_deletion;
      const bool is_new = !session_.has_reported(*failure);
      const bool fair = deleted ? is_unreplaced(before, written, last) : is_undisturbed();
      if (!fair && deleted && is_new) bookkeeper_.lulls().ask_for(*thing_->kind);
      if (!fair) return std::nullopt;
      suspicious = is_new && !last;
      if (deleted && !suspicious) bookkeeper_.doubt_deletions(*thing_->creation->operation);
      return suspicious ? std::nullopt : failure;
    };
    const Outcome outcome = co_await session_.perform(*read, handling);
    effort_.add(outcome);
    state_ = outcome.response.succeeded() ? outcome.resource(noun) : Json();
    if (!suspicious) co_return;
    co_await wait_for_second_look();
  }
}

// Only another creation could bring a deleted resource back, and never with the same marker.
bool Flow::is_unreplaced(const Json& before, const Outcome& deletion, bool second_look) const {
  if (!fingerprint_of(before).empty() && contains(json_text(before), session_.marker.run())) return true;
  // A lull that is not held seldom lasts through the wait, and the first look was in one.
  if (second_look) return !session_.inventory.may_be_replaced(*thing_, deletion.number);
  return lull_ && lull_ == session_.inventory.lull_in(*thing_->kind);
}

// Other workers make and retire many resources meanwhile, and must not take this one's parents for surplus.
Task<> Flow::wait_for_second_look() {
  for (Thing* held = thing_.get(); held != nullptr; held = held->parent.get()) ++held->in_use;
  co_await session_.courier.clock().sleep(wait_for_consistency);
  for (Thing* held = thing_.get(); held != nullptr; held = held->parent.get()) --held->in_use;
}

Task<> Flow::relate(Outcome written, Json before, Observer observe) {
  if (state_.is_null() || written.deed == nullptr || written.response.status == 202 ||
      written.verdict.validity != Validity::valid || !is_undisturbed() ||
      !session_.settings.checks.includes(relation_kind))
    co_return;
  const Operation& writer = *written.deed->operation;
  const std::string& noun = thing_->kind->noun;
  const Json& body = member(written.deed->inputs.values, "body");
  const auto observe_in = [&](const Json& after) {
    return observe({writer, *reader_, *find_at(body, single_resource(body, noun)), written.response.status,
                    written.resource(noun), before, after});
  };
  const std::vector<RelationTrial> trials = observe_in(state_);
  for (const RelationTrial& first : trials) {
    if (first.held()) relations_.support(writer.name, first);
    if (first.held() || !relations_.is_open(writer.name, first.expression)) continue;
    co_await wait_for_second_look();
    const auto read = goes_on() ? session_.case_about(*reader_, thing_) : std::nullopt;
    if (!read) co_return;
    Handling handling;
    handling.prelude.push_back(written.deed);
    handling.judge = [&](const Outcome& outcome) -> std::optional<Failure> {
      if (!outcome.response.succeeded() || !is_undisturbed()) return std::nullopt;
      const std::vector<RelationTrial> again = observe_in(outcome.resource(noun));
      const bool repeats = std::ranges::any_of(again, [&](const RelationTrial& second) {
        return second.field == first.field && second.breach == first.breach;
      });
      return repeats ? relations_.convict(writer.name, first) : std::nullopt;
    };
    const Outcome outcome = co_await session_.perform(*read, handling);
    effort_.add(outcome);
    state_ = outcome.response.succeeded() ? outcome.resource(noun) : Json();
  }
}

}  // namespace unrest
