#pragma once

#include "oracle/checks/check.hpp"

// Checks of an answer against the document.
namespace unrest {

void check_status(const Observation& seen, const Finder& finder);
void check_content_type(const Observation& seen, const Finder& finder);
void check_headers(const Observation& seen, const Finder& finder);
void check_syntax(const Observation& seen, const Finder& finder);
void check_schema(const Observation& seen, const Finder& finder);
void check_write_only(const Observation& seen, const Finder& finder);

}  // namespace unrest
