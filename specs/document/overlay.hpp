#pragma once

#include <optional>

#include "specs/document/source.hpp"

namespace unrest {

// Applies an OpenAPI Overlay. An action that selects nothing is added to the document's problems; a
// malformed overlay is returned as one.
std::optional<Problem> apply_overlay(const Source& overlay, Source& document);

}  // namespace unrest
