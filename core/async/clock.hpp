#pragma once

#include "core/async/task.hpp"
#include "core/time.hpp"

namespace unrest {

class Clock {
 public:
  virtual ~Clock() = default;

  // Never goes back, even when the system's time is set.
  virtual Instant now() const = 0;
  // An interrupt ends the wait early, and then the result is false.
  virtual Task<bool> sleep(Duration duration) = 0;
};

}  // namespace unrest
