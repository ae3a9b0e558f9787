#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/problem.hpp"

namespace unrest {

struct DashboardSettings {
  std::string store;
  std::string listen = "127.0.0.1:8377";  // port 0 takes a free one
  std::string token;                      // if empty, that of UNREST_DASHBOARD_TOKEN
  std::vector<std::string> hosts;         // further names allowed in Host
  // May be empty. It is called on the server's thread, and a problem makes /healthz answer 503.
  std::function<std::optional<Problem>()> trouble;
};

// The page, its JSON API, /healthz and /metrics, from construction to destruction. It serves on a thread and
// a store connection of its own.
class Dashboard {
 public:
  // Throws Fatal if it cannot listen, or has no token for an address other than loopback.
  explicit Dashboard(DashboardSettings settings);
  ~Dashboard();

  const std::string& url() const;

 private:
  class Service;
  std::unique_ptr<Service> service_;
};

}  // namespace unrest
