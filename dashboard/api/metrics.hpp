#pragma once

#include <string>

#include "dashboard/api/store_view.hpp"

namespace unrest::dashboard {

// In Prometheus's text format.
std::string write_metrics(StoreView& view);

}  // namespace unrest::dashboard
