#pragma once

#include "bots/replayer/ruling.hpp"

namespace unrest {

// One try of a fault's script. Its ruling and answer are masked.
struct Take {
  Ruling ruling;
  Script script;         // with the ids and markers that it had this time
  Response answer;       // the last
  bool faithful = true;  // as in Casting, of every scene
  std::string gist;      // the digest of the last answer's error
};

// Sends the script with fresh ids and markers, judges it, and deletes what it created. A `patient` one gives
// a write time to show before it believes a read.
Task<Take> play_script(Crew crew, const Fault* fault, Script script, bool patient);

// Tries the fault's fuller steps, which it then no longer has. If they show it, they become its steps.
Task<bool> fall_back(Crew crew, Fault* fault, std::string earlier_url);

}  // namespace unrest
