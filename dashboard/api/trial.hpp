#pragma once

#include "core/findings/oracle.hpp"
#include "dashboard/api/store_view.hpp"

namespace unrest::dashboard {

// Holds an oracle against the stored sample of its operation's traffic. Gives a Trial of openapi.yaml: how
// often it held, was broken and did not apply, with examples of the first two.
Json try_on_samples(StoreView& view, const std::string& api, const Oracle& oracle);

}  // namespace unrest::dashboard
