#pragma once

#include <optional>

#include "core/findings/fault.hpp"
#include "core/json/json.hpp"
#include "specs/api/operation.hpp"

// Checks that take several exchanges about one resource. The caller vouches that nobody else touched it.
namespace unrest {

// Before a read that contradicts a write is believed, in case the store is only eventually consistent.
constexpr Duration wait_for_consistency = std::chrono::milliseconds(200);

// A write, and the resource as it was read before and after. All are out of their envelopes.
struct Change {
  const Operation& writer;
  const Operation& reader;
  const Json& sent;
  int status;
  const Json& answered;  // null when the answer had no JSON
  const Json& before;
  const Json& after;
};

Failure created_not_found(const Operation& creator, const Operation& reader, int status);
std::optional<Failure> judge_deletion(const Change& change);
std::optional<Failure> judge_update(const Change& change);
std::optional<Failure> judge_refused_update(const Change& change);
// Here `before` was read after the first of two equal PUTs.
std::optional<Failure> judge_repeated_put(const Change& change);

}  // namespace unrest
