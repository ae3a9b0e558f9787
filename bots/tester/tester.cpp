#include "bots/tester/tester.hpp"

#include "bots/tester/flow.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// Requests an operation in each round of the survey: little at first, so that a short budget is spread wide.
constexpr std::array survey_patience = {4, 10, 10};
constexpr int later_patience = 8;
constexpr std::uint64_t overtime_requests = 40;
// Turns an operation in each round of overtime: few at first, so that one hard case does not take them all.
constexpr std::array overtime_patience = {16, 24};
// So many turns without one request mean that none can be made.
constexpr std::uint64_t most_idle_turns = 2000;
constexpr std::uint64_t turns_between_waits = 50;
constexpr Duration idle_wait = std::chrono::milliseconds(10);
constexpr std::uint64_t least_stall = 400;  // requests without anything new
constexpr std::uint64_t stall_an_operation = 25;

using SurveyPlace = std::tuple<int, std::ptrdiff_t, int>;
constexpr SurveyPlace before_deletes = {2, 0, 0};

// Reads come first, to learn what exists before anything of ours does. Then, level by level, creators,
// reads and changes; deletes come last, and from the bottom up.
SurveyPlace survey_place(const Operation& operation, const Part& part) {
  const auto depth = std::ranges::count(operation.path, '{');
  const bool reads = is_read_method(operation.method);
  if (reads && depth == 0) return {0, 0, 0};
  if (operation.method == "DELETE") return {3, -depth, 0};
  return {1, part.creates() && part.on_item ? depth - 1 : depth, part.creates() ? 0 : reads ? 1 : 2};
}

// The flow is of the resource that the operation creates, or else of the one that it is about. An upsert
// takes turns with its resource's other creators, since it may never create, whatever the document says.
std::vector<const Operation*> flow_starters(const Operation& operation, const ResourceModel& model) {
  const Part& part = model.part_of(operation);
  if (part.creates() && part.yields.front().evidence != Evidence::own_path) return {&operation};
  return part.subject != nullptr ? part.subject->creators : std::vector<const Operation*>();
}

}  // namespace

bool Tester::uses(std::string_view strategy) const {
  return has(session_.settings.strategies, &strategy_named(strategy));
}

Task<> Tester::run() {
  co_await survey();
  // The user asked for these by name, so they do not wait for their turn.
  for (const Operation* operation : session_.settings.operations) {
    Effort effort;
    if (session_.settings.private_operations.contains(operation->name) && !session_.exhausted())
      co_await probes_.probe(operation, &effort);
  }
  std::vector<Bandit::Player> players;
  for (const Operation* operation : session_.settings.operations) {
    OperationMemory& memory = session_.memory_of(*operation);
    players.push_back(
        {&memory, &session_.standing_of(*operation), strategies_for(memory, session_.settings.strategies)});
  }
  Bandit bandit(std::move(players), *session_.settings.steering);
  while (goes_on(bandit)) {
    std::vector<Task<>> workers;
    workers.reserve(session_.settings.workers);
    for (std::size_t i = 0; i < session_.settings.workers; ++i) workers.push_back(play(&bandit));
    co_await run_together(std::move(workers));
    if (comparer_.is_due()) co_await comparer_.run_round();
  }
  co_await close_open_cases();
  session_.conclude();
}

// A run that ends between a refusal and its explanation would blame the API for a rule.
Task<> Tester::close_open_cases() {
  if (session_.settings.mode == Mode::negative) co_return;
  session_.grant_overtime(overtime_requests);
  for (const int turns : overtime_patience) {
    for (const Operation* operation : session_.settings.operations) {
      Effort effort;
      for (int turn = 0; turn < turns && !session_.exhausted() && session_.learning.has_open_case(*operation);
           ++turn)
        co_await explorer_.try_strategy(operation, &strategy_named("learned"), &effort);
    }
  }
}

Task<> Tester::survey() {
  const ResourceModel& model = session_.world.model;
  for (int round = 0; round < std::ssize(survey_patience); ++round) {
    std::map<SurveyPlace, Queue> stages;
    for (const Operation* operation : session_.settings.operations) {
      const Standing& standing = session_.standing_of(*operation);
      // Lists are read again once there may be something of ours in them.
      const bool relists =
          round == 1 && operation->method == "GET" && !model.part_of(*operation).yields.empty();
      if (round == 0 ||
          (uses("stateful") && standing.worth() >= 0.5 && (standing.successes == 0 || relists))) {
        stages[survey_place(*operation, model.part_of(*operation))].push_back(operation);
      }
    }
    if (round == 0 && uses("stateful")) stages.try_emplace(before_deletes);
    for (auto& [place, queue] : stages) {
      if (place == before_deletes) queue = lists_not_found();
      co_await visit_all(std::move(queue), round);
    }
  }
}

// Some servers answer 404 for a list that is empty, which it may no longer be.
Tester::Queue Tester::lists_not_found() {
  Queue lists;
  for (const Operation* operation : session_.settings.operations) {
    const Standing& standing = session_.standing_of(*operation);
    const bool not_found = standing.successes == 0 && standing.hopeless > 0 && standing.turned_away == 0;
    if (not_found && operation->method == "GET" && !session_.world.model.part_of(*operation).yields.empty())
      lists.push_back(operation);
  }
  return lists;
}

Task<> Tester::visit_all(Queue queue, int round) {
  std::ranges::reverse(queue);
  std::vector<Task<>> workers;
  workers.reserve(session_.settings.workers);
  for (std::size_t i = 0; i < session_.settings.workers; ++i) workers.push_back(visit_each(&queue, round));
  co_await run_together(std::move(workers));
}

Task<> Tester::visit_each(Queue* queue, int round) {
  const Aim aim;
  while (!queue->empty() && !session_.exhausted()) {
    const Operation* operation = queue->back();
    queue->pop_back();
    Effort effort;
    if (!uses("stateful")) {
      co_await explorer_.try_strategy(operation, session_.settings.strategies.front(), &effort);
      continue;
    }
    const Outcome outcome = co_await explorer_.reach(
        operation, aim, survey_patience.at(static_cast<std::size_t>(round)), &effort);
    // A fuller resource often opens operations that a bare one does not.
    if (outcome.created != nullptr && round == 0) co_await explorer_.create_full(operation, &effort);
  }
}

Task<> Tester::play(Bandit* bandit) {
  while (goes_on(*bandit) && !comparer_.is_due()) {
    Effort effort;
    if (auto suspect = session_.take_suspect()) co_await explorer_.retry(std::move(*suspect), &effort);
    if (effort.requests > 0) continue;
    const Bandit::Turn turn = bandit->choose(session_.random);
    const Operation& operation = bandit->player(turn).memory->operation();
    co_await take_turn(&operation, bandit->player(turn).strategies[turn.arm], &effort);
    // What is lacking may be only what another worker holds.
    const bool waits = effort.requests == 0 && idle_turns_ > 0 && idle_turns_ % turns_between_waits == 0 &&
                       session_.settings.workers > 1;
    idle_turns_ = effort.requests == 0 && !(waits && session_.is_busy()) ? idle_turns_ + 1 : 0;
    if (waits) co_await session_.courier.clock().sleep(idle_wait);
    if (effort.requests == 0) ++session_.standing_of(operation).idle_turns;
    bandit->reward(turn, effort.reward, effort.requests);
    co_await probes_.probe(&operation, &effort);
  }
}

Task<> Tester::take_turn(const Operation* operation, const Strategy* strategy, Effort* effort) {
  const Aim aim;
  if (strategy->propose != nullptr) {
    co_await explorer_.try_strategy(operation, strategy, effort);
    co_return;
  }
  std::vector<const Operation*> creators = flow_starters(*operation, session_.world.model);
  std::erase_if(creators, [&](const Operation* creator) {
    return !session_.tests(creator) || session_.standing_of(*creator).successes == 0;
  });
  const bool reached = session_.standing_of(*operation).successes > 0;
  if (creators.empty() ||
      (!reached && !session_.standing_of(*operation).awaits_state() && session_.random.chance(0.5))) {
    const int patience = reached ? 1 : later_patience;
    co_await explorer_.reach(operation, aim, patience, effort);
    co_return;
  }
  Flow flow(session_, bookkeeper_, explorer_, relations_, *effort);
  co_await flow.run(session_.random.pick(creators), operation);
}

bool Tester::goes_on(const Bandit& bandit) const {
  return !session_.exhausted() && idle_turns_ < most_idle_turns && !has_stalled(bandit);
}

bool Tester::has_stalled(const Bandit& bandit) const {
  const TesterSettings& settings = session_.settings;
  if (settings.budget.time || settings.budget.requests) return false;
  const std::uint64_t quiet = session_.sent() - session_.last_novelty();
  return quiet > std::max(least_stall, stall_an_operation * settings.operations.size()) &&
         bandit.has_walked_all();
}

bool Tester::is_turned_away() {
  const std::vector<const Operation*>& operations = session_.settings.operations;
  const auto shut = std::ranges::count_if(operations, [&](const Operation* operation) {
    const Standing& standing = session_.standing_of(*operation);
    return standing.requests > 0 && standing.unauthorized == standing.requests;
  });
  return shut > 0 && 2 * shut >= std::ssize(operations);
}

std::optional<std::vector<std::string>> Tester::writes_before_lockout() {
  const TesterSettings& settings = session_.settings;
  Queue reached = settings.operations;
  std::erase_if(reached,
                [&](const Operation* operation) { return session_.standing_of(*operation).successes == 0; });
  Queue lost = reached;
  std::erase_if(lost,
                [&](const Operation* operation) { return session_.standing_of(*operation).turned_away < 2; });
  // Some APIs answer 403 for an id that they do not know.
  const auto lost_without_ids =
      std::ranges::count_if(lost, [](const Operation* operation) { return !has(operation->path, '{'); });
  if (lost_without_ids < 2 || 2 * lost.size() < reached.size()) return std::nullopt;

  const auto last_success = [&](const Operation* operation) {
    return session_.standing_of(*operation).last_success;
  };
  const std::uint64_t end = last_success(std::ranges::max(lost, {}, last_success));
  std::vector<std::string> writes;
  for (const Operation* operation : reached) {
    const bool was_in_flight =
        last_success(operation) + settings.workers > end && last_success(operation) <= end + settings.workers;
    if (was_in_flight && !is_read_method(operation->method)) writes.push_back(operation->name);
  }
  return writes;
}

Task<> Tester::take_leave() {
  for (const Operation* operation : session_.settings.farewells) {
    Case farewell = session_.memory_of(*operation).fresh_case(session_.world, fill::least);
    farewell.strategy = "stateful";
    if (bind_case(farewell, session_.world).usable && !session_.courier.outage())
      co_await session_.perform(std::move(farewell));
  }
}

}  // namespace unrest
