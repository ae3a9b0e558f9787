#pragma once

#include <string>
#include <vector>

#include "core/http/url.hpp"
#include "dashboard/api/dashboard.hpp"

namespace unrest::dashboard {

// Decides who is served.
class Gate {
 public:
  // Throws Fatal at settings that are unreadable or unsafe.
  explicit Gate(const DashboardSettings& settings);

  const Url& address() const { return address_; }  // its host and port are where to listen

  // These two throw a Refusal. The first keeps out other sites' pages, by Host and Origin.
  void check_provenance(const Request& request) const;
  void check_token(const Request& request) const;

  bool has_token(const Request& request) const;  // false when none is set
  bool admits(const Request& request) const;

 private:
  bool is_our_host(const Request& request) const;
  bool is_our_origin(const Request& request) const;

  Url address_;
  std::string token_;
  std::vector<std::string> hosts_;
};

}  // namespace unrest::dashboard
