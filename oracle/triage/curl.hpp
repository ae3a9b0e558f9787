#pragma once

#include <string>
#include <vector>

#include "core/findings/fault.hpp"

namespace unrest {

struct CurlOptions {
  std::vector<std::string> variables;  // the secrets that steps may name
  std::vector<std::string> flags;      // what connecting takes, such as --insecure
};

// One line for a POSIX shell that sends the steps, byte for byte, and prints the last answer. It is
// printable ASCII or UTF-8 throughout. Steps that pass an id on need jq.
std::string curl_line(const std::vector<Step>& steps, const CurlOptions& options);

}  // namespace unrest
