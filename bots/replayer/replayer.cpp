#include "bots/replayer/replayer.hpp"

#include "bots/replayer/scripts.hpp"
#include "bots/replayer/take.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr int replay_tries = 3;
// A fault that shows one time in three passes so many tries once in sixty replays.
constexpr int replay_tries_when_flaky = 10;

// Whether steps that pass show that it is gone. They do not if it needed more than they hold: a list's other
// items, or a history that was too long to keep.
bool has_sufficient_steps(const Fault& fault, const Script& script, const ResourceModel& model) {
  if (fault.tries > 0) return fault.repeats > 0;
  if (fault.check == "put_not_idempotent")
    return script.size() > 2 && script.end()[-2].step.request == script.end()[-3].step.request;
  const Scene& last = script.back();
  const bool of_list = is_read_method(last.step.request.method) && !model.part_of(*last.operation).on_item;
  const bool of_items = is_one_of(fault.check, {"response_schema", "write_only_exposed", "invariant"});
  return !of_list || (fault.check != "relation" &&
                      !(of_items && (shows_any_marker(fault.answer) || fault.answer.ends_with("…"))));
}

}  // namespace

Task<Replay> replay_fault(Crew crew, Fault fault, std::string earlier_url) {
  const Result<Script> script = script_of(fault, earlier_url, crew.session);
  if (!script) co_return Replay{.why = script.problem()};
  Replay replay;
  std::optional<Problem> doubt;
  const int wanted = fault.is_flaky() ? replay_tries_when_flaky : replay_tries;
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
  }
  if (!doubt && !has_sufficient_steps(fault, *script, crew.session.world.model))
    doubt =
        Problem{"", "its steps pass, but it needed other data or luck when it was found", "run fuzz again"};
  if (replay.repeats > 0) {
    replay.status = replay.repeats == replay.tries ? Replay::Status::failing : Replay::Status::flaky;
  } else if (doubt) {
    replay.why = *doubt;
  } else {
    replay.status = Replay::Status::fixed;
  }
  co_return replay;
}

}  // namespace unrest
