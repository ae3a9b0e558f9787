#include "oracle/triage/recurrence.hpp"

#include "core/text/text.hpp"

namespace unrest {

bool Recurrence::applies_to(const Failure& failure, int status) {
  return failure.check == "no_answer" || (failure.check == "server_error" && status >= 502 && status <= 504);
}

void Recurrence::saw_success(std::uint64_t sent_at, std::uint64_t now) {
  for (auto& [cause, suspicion] : suspicions_) {
    if (suspicion.recovered == 0 && sent_at > suspicion.last_failed) suspicion.recovered = now;
  }
}

bool Recurrence::confirms(const Failure& failure, std::uint64_t sent_at, std::uint64_t now) {
  // An overloaded gateway says the same of every operation, and that makes it no likelier to be a fault.
  Suspicion& suspicion = suspicions_[join(failure.operations, " ") + failure.cause];
  if (suspicion.total++ == 0 || (suspicion.recovered != 0 && sent_at > suspicion.recovered)) {
    ++suspicion.separate;
    suspicion.last_failed = now;
    suspicion.recovered = 0;
  }
  // Silence costs a whole timeout each time, so less of it is asked for; and where a run has one operation
  // alone, there is no other to succeed.
  if (failure.check == "no_answer")
    return suspicion.separate >= 2 || (suspicion.total >= 3 && alone_ && suspicion.last_failed < sent_at);
  return suspicion.separate >= 3;
}

}  // namespace unrest
