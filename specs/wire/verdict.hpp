#pragma once

#include <optional>
#include <string>

#include "core/exchange.hpp"
#include "specs/wire/request.hpp"

namespace unrest {

// Whether the document allows a request.
struct Verdict {
  Validity validity = Validity::valid;
  std::optional<Validity> body;    // of the body alone, if one was sent
  std::string reason;              // unless valid: "query parameter limit is 0, below the minimum of 1"
  std::string pointer;             // of the input that `reason` speaks of, if it is one
  std::string rule;                // the broken rule, named alike for every request that breaks it
  bool breaks_dependency = false;  // that rule is one between inputs
  bool sole_fault = false;         // and the request breaks nothing else

  bool tolerable = false;  // invalid only in a way that sound servers let pass, such as null for absent
  bool exotic = false;     // holds what a sound server may refuse unannounced: NUL, 2^63, 64 KB of text
  bool may_miss = false;   // it may never have reached the operation
  Json values;             // as a server would read them
};

// Judges the bytes, whatever their sender meant by them.
Verdict judge_request(const Operation& operation, const Request& request, const std::string& base_url);

// "/query/limit" gives "query parameter limit", and "/body/tags/0" gives "body field /tags/0".
std::string describe_input(std::string_view pointer);

}  // namespace unrest
