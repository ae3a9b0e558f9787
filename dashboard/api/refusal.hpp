#pragma once

#include <stdexcept>
#include <string>

#include "core/http/message.hpp"

namespace unrest::dashboard {

// Ends a request with a status other than 200.
struct Refusal : std::runtime_error {
  Refusal(int code, const std::string& message, NamedValues fields = {})
      : std::runtime_error(message), status(code), headers(std::move(fields)) {}

  int status;
  NamedValues headers;
};

}  // namespace unrest::dashboard
