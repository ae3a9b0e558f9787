#pragma once

#include <optional>
#include <string>

#include "generator/learning/rules/theory.hpp"

namespace unrest {

// A theory as JSON text, for a later run to start from. It holds numbers and choices, and no text of a
// request.
std::string write_lesson(const Theory& theory, const InputSpace& space);
// Nothing if it was learned of other inputs than the operation has now, or is not a lesson that we can read.
std::optional<Theory> read_lesson(std::string_view text, const InputSpace& space);

}  // namespace unrest
