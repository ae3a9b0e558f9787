#pragma once

#include <optional>

#include "core/findings/fault.hpp"
#include "specs/api/operation.hpp"

// Checks of probes: a request that succeeded, sent again as someone else or with another method.
namespace unrest {

std::optional<Failure> judge_unauthenticated(const Operation& operation, bool forged,
                                             const Response& response);
// `owners` is what the object's owner was answered.
std::optional<Failure> judge_stranger(const Operation& operation, const std::string& stranger,
                                      const Response& owners, const Response& response);
std::optional<Failure> judge_undeclared_method(const Operation& operation, const std::string& method,
                                               const Response& response);

}  // namespace unrest
