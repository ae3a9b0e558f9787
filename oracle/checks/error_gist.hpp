#pragma once

#include <string>

#include "oracle/checks/check.hpp"

namespace unrest {

// What the answers to one mistake have in common.
struct ErrorGist {
  std::string text;         // the message that it was read from
  std::string digest;       // of its words, which may hold a secret; empty if any error might say as much
  bool is_telling = false;  // so that the same words at another operation have the same cause
};

// A crash is known by the end of "cannot save the order: disk full", which its callers share, and by where
// its trace began. A refusal is known by its start, after which come the particulars.
ErrorGist gist_of_error(const Operation& operation, const Json& inputs, const Response& response);

}  // namespace unrest
