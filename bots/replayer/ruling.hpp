#pragma once

#include "bots/replayer/casting.hpp"
#include "oracle/checks/lifecycle.hpp"

namespace unrest {

// One scene, as it was sent and answered.
struct Played {
  Casting casting;
  Outcome outcome;
};

// What one try of a script gave.
struct Transcript {
  std::vector<Played> scenes;
  Outcome control;  // of the last scene's request, when it was sent as `Staging::control` asks
};

struct Ruling {
  enum class Kind { shown, passed, unsure };

  Kind kind = Kind::unsure;
  Problem why;  // when it was shown, the failure's message
};

// How the faults of a check are tried again.
struct Staging {
  // The last request is also sent before the write that precedes it, or as the user of the first.
  enum class Control { none, before_write, as_owner };

  Ruling (*rule)(const Fault& fault, const Transcript& transcript, const ResourceModel& model);
  std::size_t decisive = 1;  // how many of the last scenes the check looks at
  Control control = Control::none;
  bool probe = false;          // the last request is not meant to work
  bool follows_write = false;  // so a store that is only eventually consistent must be given time
  Sender::Credentials credentials = Sender::Credentials::real;  // of the last request
};

Staging staging_of(const Fault& fault);
// Of a transcript that ends in a write and a read, which must outlive it.
Change change_in(const Transcript& transcript, const ResourceModel& model);
// For an answer that shows neither the fault nor its absence.
Problem unexpected_answer(const Played& played);

}  // namespace unrest
