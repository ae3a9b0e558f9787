#include "bots/tester/session.hpp"

#include "core/text/text.hpp"
#include "oracle/invariants/call.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

constexpr int most_retries = 5;
constexpr Duration longest_overtime = std::chrono::seconds(3);
// A suspect waits for another request to succeed, but not for ever.
constexpr std::uint64_t longest_wait_for_success = 20;

bool is_sound(const Case& sent, const Verdict& verdict) {
  return verdict.validity != Validity::invalid && sent.damage == nullptr && !verdict.exotic;
}

}  // namespace

// Marks what a request touches for as long as it is in flight.
class Session::InFlight {
 public:
  InFlight(Session& session, const Case& sent) : session_(session), sent_(sent) { count(1); }
  InFlight(const InFlight&) = delete;
  InFlight& operator=(const InFlight&) = delete;
  ~InFlight() { count(-1); }

 private:
  void count(int change) {
    session_.in_flight_ += static_cast<std::uint64_t>(change);
    for (Thing* thing = sent_.target.get(); thing != nullptr; thing = thing->parent.get())
      thing->in_use += change;
    for (const ThingPtr& thing : sent_.referred) thing->in_use += change;
    if (sent_.creates || sent_.is_read()) return;
    const auto disturb = [&](Thing& thing) {
      thing.changing += change;
      ++thing.changes;
    };
    if (sent_.target != nullptr && !sent_.varied.starts_with("/path"))
      return disturb(sent_.target->primary());
    for (const ThingPtr& thing : sent_.referred) disturb(thing->primary());
    // Only at `all` can a write reach a resource that it was not bound to.
    if (session_.policy_.level_for(*sent_.operation) == Writes::all) disturb(session_.everything_);
  }

  Session& session_;
  const Case& sent_;
};

Session::Session(TesterSettings given, const ResourceModel& model, WritePolicy& policy, Courier& way)
    : settings(std::move(given)),
      courier(way),
      random(settings.seed),
      marker(random),
      inventory(model, marker.run()),
      world{model,
            policy,
            inventory,
            settings.values,
            random,
            marker,
            std::chrono::floor<std::chrono::days>(courier.clock().now())},
      learning(world, settings.operations, has(settings.strategies, &strategy_named("learned")),
               settings.lessons),
      policy_(policy),
      chronicle_(settings, world, courier),
      recurrence_(settings.operations.size()) {
  for (const Operation* operation : settings.operations) tested_.insert(operation->index);
  set_limits(settings.budget);
}

void Session::set_limits(Budget budget) {
  const auto limit = budget.time_limit();
  deadline_ = limit ? courier.clock().now() + *limit : Instant::max();
  most_requests_ = budget.requests;
}

void Session::begin_retrying(Budget budget) {
  if (budget.requests) budget.requests = courier.requests() + *budget.requests;
  set_limits(budget);
  retrying_ = true;
  abandon_own();
}

std::vector<std::string> Session::abandon_own() {
  std::vector<ThingPtr> own;
  for (const Kind& kind : world.model.kinds())
    std::ranges::copy_if(inventory.things_of(kind), std::back_inserter(own), &Thing::is_own);
  std::map<std::uint64_t, std::string, std::greater<>> by_age;
  for (const ThingPtr& thing : own) {
    thing->gone = true;
    if (!thing->entry.empty() && thing->creation != nullptr) by_age[thing->creation->number] = thing->entry;
  }
  std::vector<std::string> entries;
  entries.reserve(by_age.size());
  for (const auto& [number, entry] : by_age) entries.push_back(entry);
  return entries;
}

OperationMemory& Session::memory_of(const Operation& operation) {
  const auto [memory, is_new] =
      memories_.try_emplace(operation.index, operation, learning.learner_of(operation));
  if (is_new && settings.doubts_about)
    memory->second.doubts.listen_to([this, &operation] { return settings.doubts_about(operation); });
  return memory->second;
}

bool Session::exhausted() const {
  const bool spent = most_requests_ && courier.requests() + in_flight_ >= *most_requests_;
  return spent || courier.clock().now() >= deadline_ || courier.outage() || settings.should_stop();
}

void Session::grant_overtime(std::uint64_t requests) {
  most_requests_ = courier.requests() + requests;
  if (deadline_ != Instant::max()) deadline_ = courier.clock().now() + longest_overtime;
}

Verdict Session::judge(const Draft& draft) const {
  return judge_request(*draft.operation, encode(draft), settings.base_url_of(*draft.operation));
}

std::optional<Case> Session::case_about(const Operation& operation, const ThingPtr& thing, bool widest) {
  // An accepted request may have a filter that hides fields, or a flag that makes it a dry run.
  const OperationMemory& memory = memory_of(operation);
  Case about = memory.fresh_case(world, fill::least);
  for (const Parameter& parameter : operation.parameters) {
    if (widest && parameter.in == Location::query &&
        Shape::of(parameter.schema).alternatives().front().likely_types() == type::boolean)
      about.inputs.set(parameter, true);
  }
  about.strategy = "stateful";
  if (thing->creation != nullptr) about.user = thing->creation->user;
  const bool usable = bind_case(about, world, thing).usable;
  return usable && about.target == thing ? std::optional(std::move(about)) : std::nullopt;
}

std::optional<std::uint64_t> Session::calm_around(const Thing& thing) const {
  if (thing.collected) return std::nullopt;
  // The thing itself is the caller's alone, at each of its addresses.
  const Thing* own = thing.alias ? thing.parent.get() : &thing;
  std::vector<const Thing*> around = {&everything_};
  for (const Thing* at = &thing; at != nullptr; at = at->parent.get()) {
    if (at != &thing && at != own) around.push_back(at);
    // Deleting what it refers to may take it along.
    const auto is_going = [](const ThingPtr& referred) {
      return !referred->exists() || referred->primary().reserved;
    };
    if (std::ranges::any_of(at->referred, is_going)) return std::nullopt;
  }
  std::uint64_t changes = 0;
  for (const Thing* other : around) {
    if (other->changing > 0 || other->gone) return std::nullopt;
    changes += other->changes;
  }
  return changes;
}

Task<Outcome> Session::perform(Case sent, Handling handling) {
  Request request = handling.verbatim ? *handling.verbatim : encode(sent);
  Outcome outcome{.verdict = judge_request(*sent.operation, request, settings.base_url_of(*sent.operation)),
                  .number = ++sent_};
  const Sender sender{sent.user, handling.credentials};
  {
    const InFlight in_flight(*this, sent);
    outcome.response = co_await courier.deliver(request, sender, sent.operation->name);
  }
  if (!outcome.response.was_sent()) co_return outcome;
  if (outcome.response.trouble == Trouble::outage) {
    courier.publish(exchange_of(sent, std::move(request), outcome, handling, {}));
    co_return outcome;
  }

  ParsedJson body = parse_answer(outcome.response);
  Findings findings = handling.probe ? Findings{} : check(sent, request, outcome, body);
  outcome.body = std::move(body.value).value_or(nullptr);
  auto failure = handling.judge ? handling.judge(outcome) : std::nullopt;
  if (failure && settings.checks.includes(failure->check)) findings.failures.push_back(std::move(*failure));
  if (retrying_) outcome.failures = std::exchange(findings, {}).failures;

  Exchange exchange = exchange_of(sent, std::move(request), outcome, handling, std::move(findings));
  if (!sent.is_read()) outcome.deed = chronicle_.deed_of(sent, outcome.number);
  if (outcome.response.status != 0) last_cut_.reset();
  if (outcome.response.trouble == Trouble::closed && !last_cut_ && settings.checks.includes("no_answer")) {
    const Failure cut{"no_answer",
                      Severity::warning,
                      sent.operation->name + " gone",
                      "the API cut this request off, and never answered again",
                      {sent.operation->name}};
    last_cut_ = exchange_of(sent, exchange.request, outcome, handling, {{cut}});
  }
  if (!handling.probe) learn(sent, outcome, exchange.failures);
  exchange.gain = outcome.gain;
  if (outcome.response.succeeded() && sent.deletes_target(world.model)) {
    sent.target->primary().gone = true;
    // With an undeclared method, or an input such as dry_run, a 2xx may have deleted nothing.
    const std::size_t ids_in_query = world.model.part_of(*sent.operation).is_addressed_by_query() ? 1 : 0;
    if (sent.method.empty() && member(sent.inputs.values, "query").size() == ids_in_query &&
        !exchange.request.body)
      exchange.deleted_entry = sent.target->primary().entry;
  }
  // It is no longer where we knew it; the collector's search will find it by its marker.
  const bool moved =
      outcome.response.succeeded() && sent.target != nullptr && world.model.part_of(*sent.operation).moves;
  if (moved && outcome.response.status != 202) sent.target->primary().gone = true;
  if (!retrying_) learning.observe(sent, outcome.verdict, exchange);
  for (const Failure& reported : exchange.failures) reported_.insert(fault_id(reported));
  if (!retrying_ && is_sound(sent, outcome.verdict))
    exchange.sound = {&outcome.verdict.values, &outcome.body};
  if (exchange.failures.empty() && settings.wants_steps(exchange))
    chronicle_.add_steps(exchange, sent, outcome, handling);
  courier.publish(std::move(exchange));
  for (Exchange& addendum : learning.release(false)) courier.publish(std::move(addendum));
  co_return outcome;
}

Findings Session::check(const Case& sent, const Request& request, const Outcome& outcome,
                        const ParsedJson& body) {
  // A resource that someone deleted meanwhile explains a refusal as well as a made-up id does.
  const auto is_shaky = [](const ThingPtr& thing) {
    return thing != nullptr &&
           (!thing->exists() || thing->is_orphaned() || thing->changing > 0 || thing->merit < 0.5);
  };
  // A retry must not excuse what the run did not, or it would call the fault fixed.
  const bool guessed =
      !retrying_ && (sent.guessed || is_shaky(sent.target) || std::ranges::any_of(sent.referred, is_shaky));
  const bool takes_oracles = is_sound(sent, outcome.verdict);
  const Observation seen{*sent.operation,
                         request,
                         outcome.verdict,
                         outcome.response,
                         body,
                         guessed,
                         settings.max_response_time,
                         takes_oracles ? settings.oracles : nullptr};
  Findings findings = settings.checks.judge(seen);
  if (!retrying_) shared_triggers_.attribute(seen, findings.failures);
  std::erase_if(findings.failures, [&](const Failure& failure) {
    if (retrying_ || !Recurrence::applies_to(failure, outcome.response.status) ||
        recurrence_.confirms(failure, outcome.number, sent_))
      return false;
    if (retries_[sent.operation->name + failure.cause]++ < most_retries) {
      suspects_.emplace_back(sent, sent_);
      findings.notes.push_back({"mishap", sent.operation->name, failure.message});
    }
    return true;
  });
  if (const Operation* source = sent.linked_from(world.model))
    findings.notes.push_back(
        {"link", sent.operation->name, "was sent by following a link from " + source->name});
  return findings;
}

void Session::learn(const Case& sent, Outcome& outcome, const std::vector<Failure>& failures) {
  const Operation& operation = *sent.operation;
  const Response& response = outcome.response;
  standing_of(operation).record(response, has(operation.path, '{'), outcome.number);
  inventory.observe(sent, response, outcome.body, sent_);
  outcome.gain = novelty_.gain(sent, response, outcome.body, failures, marker.run());
  outcome.reward = settings.steering->worth_of(outcome.gain);
  outcome.is_new = Steering().worth_of(outcome.gain) > 0;
  if (outcome.is_new) last_novelty_ = sent_;
  if (!response.succeeded()) return;

  recurrence_.saw_success(outcome.number, sent_);
  last_success_ = std::max(last_success_, outcome.number);
  policy_.observe_self(operation, outcome.body);
  chronicle_.record(sent, outcome);
  const bool sound = is_sound(sent, outcome.verdict);
  OperationMemory& memory = memory_of(operation);
  if (sound ? outcome.is_new || !memory.has_seed()
            : !memory.has_seed() && sent.varied.empty() && sent.damage == nullptr)
    memory.remember_accepted(sent, random);
}

Exchange Session::exchange_of(const Case& sent, Request request, const Outcome& outcome,
                              const Handling& handling, Findings findings) {
  Exchange exchange{.operation = handling.probe ? "" : sent.operation->name,
                    .strategy = std::string(sent.strategy),
                    .validity = outcome.verdict.validity,
                    .request = std::move(request),
                    .response = outcome.response,
                    .failures = std::move(findings.failures),
                    .notes = std::move(findings.notes)};
  if (!exchange.failures.empty()) chronicle_.add_steps(exchange, sent, outcome, handling);
  return exchange;
}

bool Session::has_reported(const Failure& failure) const {
  return !settings.checks.includes(failure.check) || reported_.contains(fault_id(failure));
}

std::optional<Case> Session::take_suspect() {
  if (suspects_.empty()) return std::nullopt;
  const std::uint64_t failed_at = suspects_.front().second;
  if (last_success_ <= failed_at && sent_ < failed_at + longest_wait_for_success && last_success_ != 0)
    return std::nullopt;
  Case suspect = std::move(suspects_.front().first);
  suspects_.pop_front();
  return suspect;
}

void Session::conclude() {
  // A run that was stopped had no chance to find the rules that would explain its refusals.
  for (Exchange& addendum : learning.release(!settings.should_stop())) courier.publish(std::move(addendum));
  if (courier.outage() && last_cut_) courier.publish(*std::exchange(last_cut_, std::nullopt));
}

}  // namespace unrest
