#include "bots/replayer/triage.hpp"

#include <span>

#include "bots/replayer/scripts.hpp"
#include "bots/replayer/take.hpp"
#include "core/text/text.hpp"
#include "generator/shrink/shrinker.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t triage_percent = 20;  // of the run's requests, and of its time limit
constexpr Duration longest_triage = 60s;
constexpr int confirming_tries = 2;
// With what shrinking has left of the budget. Two tries take one in four faults that show half the time for
// steady.
constexpr int most_tries_when_steady = 6;
constexpr int most_tries_when_unseen = 20;
constexpr std::size_t most_cheap_steps = 2;
constexpr std::size_t longest_trigger = 160;

// A fault on its way from first evidence to least.
struct Patient {
  Fault fault;
  std::optional<Script> script;  // nothing once it cannot be tried
  std::string gist;  // another error under the same status is another way to fail, not to be slipped into
  std::optional<Shrinker> shrinker;
};

// The budget may not reach all. Those that fail a run or raise an alert come first, and of each kind the
// cheap.
int ward_of(const Patient& patient) {
  const bool is_grave = patient.fault.severity == Severity::error || breaks_oracle(patient.fault);
  return (is_grave ? 0 : 2) + (patient.fault.steps.size() <= most_cheap_steps ? 0 : 1);
}

Budget triage_budget(const Session& session) {
  const Duration share = session.settings.budget.time.value_or(Duration::max()) / 100 * triage_percent;
  return {std::min(share, longest_triage), session.courier.requests() * triage_percent / 100};
}

void adopt_evidence(Fault& fault, const Take& take, const Courier& courier) {
  fault.steps = steps_of(take.script, staging_of(fault).credentials, courier);
  fault.message = take.ruling.why.message;
  fault.status = take.answer.status;
  fault.answer = shorten(take.answer.body, FaultBook::longest_kept_answer);
}

// Like the other treatments, it says whether there was anything left to try.
Task<bool> try_again(Crew crew, Patient* patient) {
  if (!patient->script) co_return false;
  Fault& fault = patient->fault;
  const Take take = co_await play_script(crew, &fault, *patient->script, false);
  const bool unsure = take.ruling.kind == Ruling::Kind::unsure;
  // Each further try would take a whole timeout.
  if (unsure || take.answer.trouble == Trouble::timeout) patient->script.reset();
  if (unsure) co_return false;
  ++fault.tries;
  if (take.ruling.kind == Ruling::Kind::shown) {
    ++fault.repeats;
    fault.fuller_steps.clear();
    patient->gist = take.gist;
  }
  co_return true;
}

Task<bool> confirm_once(Crew crew, Patient* patient) {
  if (patient->fault.tries >= confirming_tries) co_return false;
  const bool tried = co_await try_again(crew, patient);
  // The reads of a list are judged against each other, so none of them can be cut alone.
  const Staging staging = staging_of(patient->fault);
  const bool of_list = patient->fault.check == "relation" && !staging.follows_write;
  if (patient->script && patient->fault.repeats == confirming_tries && !of_list)
    patient->shrinker.emplace(*patient->script, staging.decisive, crew.session.settings.values);
  co_return tried;
}

Task<bool> fall_back_once(Crew crew, Patient* patient) {
  Fault& fault = patient->fault;
  if (fault.fuller_steps.empty()) co_return false;
  const std::string& base_url = crew.session.courier.base_url();
  const bool shown = co_await fall_back(crew, &fault, base_url);
  if (shown) patient->script = *script_of(fault, base_url, crew.session);
  co_return true;
}

Task<bool> make_surer(Crew crew, Patient* patient) {
  Fault& fault = patient->fault;
  const int wanted = fault.repeats == 0 ? most_tries_when_unseen
                     : fault.is_flaky() ? 0
                                        : most_tries_when_steady;
  if (fault.tries >= wanted) co_return false;
  const bool tried = co_await try_again(crew, patient);
  // The cut that seemed to mend it may have passed by luck.
  if (fault.is_flaky()) fault.trigger.clear();
  co_return tried;
}

Task<bool> shrink_once(Crew crew, Patient* patient) {
  const std::optional<Script> smaller = patient->shrinker ? patient->shrinker->next() : std::nullopt;
  if (!smaller) co_return false;
  Fault& fault = patient->fault;
  const Take take = co_await play_script(crew, &fault, *smaller, false);
  const bool fails = take.ruling.kind == Ruling::Kind::shown && take.faithful && take.gist == patient->gist;
  // A refusal shows only that the smaller request did not get as far.
  const bool passes = take.ruling.kind == Ruling::Kind::passed && take.answer.succeeded();
  if (fails) {
    adopt_evidence(fault, take, crew.session.courier);
    patient->script = *smaller;
  }
  patient->shrinker->take(fails    ? Shrinker::Effect::still_fails
                          : passes ? Shrinker::Effect::passes
                                   : Shrinker::Effect::unclear);
  fault.trigger = shorten(crew.session.courier.secrets().mask(patient->shrinker->trigger()), longest_trigger);
  co_return true;
}

// In turns, so that one long script does not take the whole budget.
Task<> treat_all(Crew crew, std::span<Patient> patients, Task<bool> (*treat)(Crew, Patient*)) {
  for (bool busy = true; busy;) {
    busy = false;
    for (Patient& patient : patients) {
      if (crew.session.exhausted()) co_return;
      const bool tried = co_await treat(crew, &patient);
      busy = busy || tried;
    }
  }
}

}  // namespace

Task<std::vector<Fault>> triage_faults(Crew crew, std::vector<Fault> faults, std::optional<Budget> budget) {
  crew.session.begin_retrying(budget.value_or(triage_budget(crew.session)));
  std::vector<Patient> patients;
  patients.reserve(faults.size());
  for (Fault& fault : faults) {
    const Result<Script> script = script_of(fault, crew.session.courier.base_url(), crew.session);
    fault.tries = fault.repeats = 0;
    if (script) patients.push_back({std::move(fault), *script});
  }
  std::ranges::stable_sort(patients, {}, [](const Patient& patient) {
    return std::tuple(ward_of(patient), patient.fault.severity != Severity::error,
                      patient.fault.steps.size());
  });
  // Those that fall back on longer steps begin again, once the others have had their turn.
  const std::array treatments = {confirm_once, shrink_once, fall_back_once, confirm_once, shrink_once};
  for (auto first = patients.begin(); first != patients.end();) {
    const auto last = std::ranges::upper_bound(first, patients.end(), ward_of(*first), {}, ward_of);
    const std::span ward(std::exchange(first, last), last);
    for (const auto treat : treatments) co_await treat_all(crew, ward, treat);
  }
  co_await treat_all(crew, patients, make_surer);
  std::vector<Fault> revised;
  for (Patient& patient : patients) {
    if (patient.fault.tries > 0) revised.push_back(std::move(patient.fault));
  }
  co_return revised;
}

}  // namespace unrest
