#pragma once

#include <string>

#include "core/json/json.hpp"

namespace unrest {

// A change to an accepted request that would test an oracle harder than the traffic has.
struct Doubt {
  enum class Change {
    choice,   // give it `value`, which the document allows and no accepted request has had
    fresh,    // give it a value that it has not had, and that no other input of the request has
    extreme,  // its least or greatest valid number, or size
    unusual,  // valid text with capitals, spaces at its ends, punctuation or letters beyond ASCII
    absent,
  };

  std::string pointer;  // into a request's values: "/query/limit"
  Change change = Change::fresh;
  Json value;

  bool operator==(const Doubt&) const = default;
};

}  // namespace unrest
