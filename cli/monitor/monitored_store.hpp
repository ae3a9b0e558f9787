#pragma once

#include <memory>
#include <string>

#include "store/store.hpp"

namespace unrest {

// The store that `flag` names, or else that of the monitor of `config`, by default ./unrest.yaml. It needs
// none of the configuration's secrets, and makes no store where there is none. Throws Fatal.
std::unique_ptr<Store> open_monitored_store(const std::string& config, const std::string& flag);

}  // namespace unrest
