#pragma once

#include <string>

#include "core/time.hpp"

namespace unrest {

struct LogEntry {
  Instant time;
  std::string level;  // info, warning or error
  std::string api;    // empty for the controller's own, as the next is
  std::string bot;
  std::string message;
};

// One line each, without its end. Neither lets a message steer a terminal.
std::string log_as_json(const LogEntry& entry);
std::string log_as_text(const LogEntry& entry);

}  // namespace unrest
