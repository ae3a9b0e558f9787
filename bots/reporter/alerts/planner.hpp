#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"

namespace unrest {

// One alert about some faults, and what it means for their watches.
struct FaultNotice {
  enum class Kind {
    opened,
    joined,  // nothing is sent: the alert with this key has told of their cause
    fixed,
  };

  Kind kind = Kind::opened;
  std::string key;               // of the alert that opened it
  std::vector<std::string> ids;  // the one that it is named for first
};

// What is to be said about an API's faults, given what has been. A fault alerts once it is confirmed, if it
// is an error or breaks an oracle. One silent bug breaks many oracles, so those that break together share one
// alert, whose recovery notice comes when the last of them is fixed.
std::vector<FaultNotice> plan_notices(const std::string& api, std::vector<Fault> faults,
                                      const std::function<bool(const Fault&)>& is_excused);

}  // namespace unrest
