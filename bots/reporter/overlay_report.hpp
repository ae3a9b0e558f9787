#pragma once

#include "bots/reporter/report.hpp"

namespace unrest {

// The learned rules, as an OpenAPI Overlay that adds them to the document's `x-dependencies`.
std::string write_overlay_report(const Report& report);

}  // namespace unrest
