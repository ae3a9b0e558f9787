#include "bots/replayer/replayer.hpp"

#include "bots/replayer/scripts.hpp"
#include "bots/replayer/take.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr int replay_tries = 3;
// A fault that shows one time in three passes so many tries once in sixty replays.
constexpr int replay_tries_when_flaky = 10;

// Steps that pass show that it is gone only if they have shown it. If they were never sent again, that is so
// of one request alone that rests on no data: longer steps were pieced together from a run.
bool has_sufficient_steps(const Fault& fault, const Script& script, const ResourceModel& model) {
  if (fault.tries > 0) return fault.repeats > 0;
  const Operation& operation = *script.back().operation;
  const bool reads_list = is_read_method(operation.method) && !model.part_of(operation).yields.empty();
  return script.size() == 1 && !has(operation.path, '{') && !reads_list &&
         !is_one_of(fault.check, {"relation", "valid_refused"});
}

Problem insufficiency_of(const Fault& fault) {
  if (fault.tries > 0)
    return {"", "its steps pass, but it needed other data or luck when it was found", "run fuzz again"};
  return {"", "its steps pass, but they were never seen to fail: the run that found it did not confirm it",
          "run fuzz again, or replay against the unmended API first"};
}

Task<Replay> replay_steps(Crew crew, Fault fault, std::string earlier_url) {
  const Result<Script> script = script_of(fault, earlier_url, crew.session);
  if (!script) co_return Replay{.why = script.problem()};
  Replay replay;
  std::optional<Problem> doubt;
  const int wanted = fault.is_flaky() || fault.tries == 0 ? replay_tries_when_flaky : replay_tries;
  for (int take_number = 0; take_number < wanted && !doubt; ++take_number) {
    if (crew.session.exhausted()) {
      doubt = crew.session.courier.outage().value_or(Problem{"", "the replay was interrupted"});
      break;
    }
    const Take take = co_await play_script(crew, &fault, *script, true);
    const Ruling& ruling = take.ruling;
    if (ruling.kind == Ruling::Kind::unsure) doubt = ruling.why;
    if (ruling.kind == Ruling::Kind::shown) replay.why = ruling.why;
    replay.tries += doubt ? 0 : 1;
    replay.repeats += ruling.kind == Ruling::Kind::shown ? 1 : 0;
    if (!fault.is_flaky() && replay.repeats == replay_tries) break;
  }
  if (!doubt && !has_sufficient_steps(fault, *script, crew.session.world.model))
    doubt = insufficiency_of(fault);
  if (replay.repeats > 0) {
    replay.status = replay.repeats == replay.tries ? Replay::Status::failing : Replay::Status::flaky;
  } else if (doubt) {
    replay.why = *doubt;
  } else {
    replay.status = Replay::Status::fixed;
  }
  co_return replay;
}

}  // namespace

Task<Replay> replay_fault(Crew crew, Fault fault, std::string earlier_url) {
  Replay replay = co_await replay_steps(crew, fault, earlier_url);
  if (replay.status != Replay::Status::untried || crew.session.exhausted()) co_return replay;
  const bool shown = co_await fall_back(crew, &fault, earlier_url);
  if (!shown) co_return replay;
  replay = co_await replay_steps(crew, fault, earlier_url);
  // The try that fell back has shown it, whatever these did.
  if (replay.repeats == 0) replay.why = {"", fault.message};
  replay.status = ++replay.repeats == ++replay.tries ? Replay::Status::failing : Replay::Status::flaky;
  replay.steps = std::move(fault.steps);
  co_return replay;
}

}  // namespace unrest
