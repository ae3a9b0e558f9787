#pragma once

#include "bots/tester/settings.hpp"
#include "cli/setup/settings.hpp"
#include "specs/api/api.hpp"

namespace unrest {

// What a run of `fuzz` will do, settled before anything is sent. Throws Fatal.
class Plan {
 public:
  Plan(const Options& options, Settings& settings, Api& api);

  // Empty for an operation that will be tested.
  std::string reason_to_leave_out(const Heading& heading) const;

  // These know only the selected operations, and give nothing for another.
  std::string operation_of(const Request& request) const;
  const Operation* operation_named(const std::string& name) const;

  std::string base_url;
  std::string api_name;  // in the store
  Writes writes;
  std::vector<const Heading*> selected;
  ResourceModel model;
  WritePolicy policy;
  TesterSettings tester;

 private:
  Api& api_;
  std::map<std::string, const Operation*> by_name_;
};

}  // namespace unrest
