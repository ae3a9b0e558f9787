#include "cli/monitor/monitored_store.hpp"

#include "cli/monitor/brief.hpp"
#include "cli/setup/files.hpp"
#include "store/location.hpp"

namespace unrest {

std::unique_ptr<Store> open_monitored_store(const std::string& config, const std::string& flag) {
  const std::string path = config.empty() ? "unrest.yaml" : config;
  const std::string location = monitor_store(
      path, flag.empty() ? *read_store_setting(path, {read_file, environment_variable}) : "", flag);
  if (!store_exists(location))
    throw Fatal({store_name(location), "there is no store here, so no monitor has run yet",
                 "start one with unrest monitor " + path});
  return open_store(location);
}

}  // namespace unrest
