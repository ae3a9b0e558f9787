#pragma once

#include "core/async/task.hpp"
#include "core/http/message.hpp"

namespace unrest {

class Transport {
 public:
  virtual ~Transport() = default;

  // Follows no redirect. A failure is a response with its `trouble` set, never an exception.
  virtual Task<Response> send(Request request) = 0;
};

}  // namespace unrest
