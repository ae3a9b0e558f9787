#pragma once

#include <string>
#include <vector>

#include "specs/schema/schema.hpp"

namespace unrest {

// Whose value it is decides what readOnly, writeOnly, discriminator and format mean.
enum class Role {
  plain,     // JSON Schema alone: they mean nothing
  request,   // a read-only field need not be there; where readers disagree, the value is doubtful
  response,  // a write-only field need not be there; formats and discriminators are asserted
};

// In this order, so that the worse of two is their maximum.
enum class Fit { yes, maybe, no };

struct Mismatch {
  std::string pointer;  // into the value; for a missing or unwanted property, to that property
  std::string keyword;
  const Schema* schema = nullptr;
  std::string message;  // with the pointer as its subject: "is 7, not a string"
  Types found = 0;

  std::string sentence(std::string_view whole = "the value") const {
    return (pointer.empty() ? std::string(whole) : pointer) + " " + message;
  }
};

struct Validation {
  Fit fit = Fit::yes;
  std::vector<Mismatch> mismatches;  // why `no`; the first twenty
  std::vector<Mismatch> doubts;      // why `maybe`. In a response, also each writeOnly field that is there
};

Validation validate(const Schema& schema, const Json& value, Role role);
// The verdict alone, which is quicker.
Fit fit_of(const Schemas& schemas, const Json& value, Role role);

}  // namespace unrest
