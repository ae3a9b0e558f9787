#include "bots/replayer/triage.hpp"

#include "bots/replayer/scripts.hpp"
#include "bots/replayer/take.hpp"
#include "core/text/text.hpp"
#include "generator/repair/complaints.hpp"
#include "generator/shrink/shrinker.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t triage_percent = 15;  // of the run's requests, and of its time limit
constexpr Duration longest_triage = 60s;
constexpr int confirming_tries = 2;
constexpr std::size_t longest_trigger = 160;

// A fault on its way from first evidence to least.
struct Patient {
  Fault fault;
  std::string gist;  // of its error's text
  std::optional<Shrinker> shrinker;
};

Budget triage_budget(const Session& session) {
  const Duration share = session.settings.budget.time.value_or(Duration::max()) / 100 * triage_percent;
  return {std::min(share, longest_triage), session.courier.requests() * triage_percent / 100};
}

// Another error under the same status is another way to fail, which shrinking must not slip into.
std::string error_gist(const Response& answer, const Session& session) {
  return answer.status >= 400 ? gist_of(read_complaints(answer), session.marker.run()) : "";
}

void adopt_evidence(Fault& fault, const Take& take, const Courier& courier) {
  fault.steps = steps_of(take.script, staging_of(fault).credentials, courier);
  fault.message = take.ruling.why.message;
  fault.status = take.answer.status;
  fault.answer = shorten(take.answer.body, FaultBook::longest_kept_answer);
}

Task<> confirm_patient(Crew crew, Patient* patient) {
  Fault& fault = patient->fault;
  const Result<Script> script = script_of(fault, crew.session.courier.base_url(), crew.session);
  int tries = 0;
  int repeats = 0;
  while (script && tries < confirming_tries && !crew.session.exhausted()) {
    const Take take = co_await play_script(crew, &fault, *script, false);
    // What could not be tried says nothing, and neither do the tries before it.
    if (take.ruling.kind == Ruling::Kind::unsure) co_return;
    ++tries;
    repeats += take.ruling.kind == Ruling::Kind::shown ? 1 : 0;
    patient->gist = error_gist(take.answer, crew.session);
    std::tie(fault.tries, fault.repeats) = std::pair(tries, repeats);
    // Each further try would take a whole timeout.
    if (take.answer.trouble == Trouble::timeout) co_return;
  }
  // The reads of a list are judged against each other, so none of them can be cut alone.
  const Staging staging = staging_of(fault);
  const bool of_list = fault.check == "relation" && !staging.follows_write;
  if (repeats == confirming_tries && !of_list)
    patient->shrinker.emplace(*script, staging.decisive, crew.session.settings.values);
}

// Says whether there was anything left to try.
Task<bool> shrink_once(Crew crew, Patient* patient) {
  const std::optional<Script> smaller = patient->shrinker ? patient->shrinker->next() : std::nullopt;
  if (!smaller) co_return false;
  Fault& fault = patient->fault;
  const Take take = co_await play_script(crew, &fault, *smaller, false);
  const bool fails = take.ruling.kind == Ruling::Kind::shown && take.faithful &&
                     error_gist(take.answer, crew.session) == patient->gist;
  // A refusal shows only that the smaller request did not get as far.
  const bool passes = take.ruling.kind == Ruling::Kind::passed && take.answer.succeeded();
  if (fails) adopt_evidence(fault, take, crew.session.courier);
  patient->shrinker->take(fails    ? Shrinker::Effect::still_fails
                          : passes ? Shrinker::Effect::passes
                                   : Shrinker::Effect::unclear);
  fault.trigger = shorten(crew.session.courier.secrets().mask(patient->shrinker->trigger()), longest_trigger);
  co_return true;
}

}  // namespace

Task<std::vector<Fault>> triage_faults(Crew crew, std::vector<Fault> faults) {
  crew.session.begin_retrying(triage_budget(crew.session));
  std::vector<Patient> patients;
  patients.reserve(faults.size());
  for (Fault& fault : faults) {
    if (crew.session.exhausted()) break;
    Patient& patient = patients.emplace_back(Patient{std::move(fault)});
    co_await confirm_patient(crew, &patient);
  }
  // In turns, so that one long script does not take the whole budget.
  for (bool busy = true; busy;) {
    busy = false;
    for (Patient& patient : patients) {
      if (crew.session.exhausted()) break;
      const bool tried = co_await shrink_once(crew, &patient);
      busy = busy || tried;
    }
  }
  std::vector<Fault> revised;
  for (Patient& patient : patients) {
    if (patient.fault.tries > 0) revised.push_back(std::move(patient.fault));
  }
  co_return revised;
}

}  // namespace unrest
