#include "bots/reporter/formats/remarks.hpp"

#include <fmt/format.h>

namespace unrest {

std::vector<std::string> remarks_on(const Fault& fault) {
  std::vector<std::string> remarks;
  if (!fault.trigger.empty()) remarks.push_back("trigger: " + fault.trigger);
  if (fault.is_flaky())
    remarks.push_back(fmt::format("flaky: sent again, it showed {} of {} times", fault.repeats, fault.tries));
  return remarks;
}

std::string message_with_remarks(const Fault& fault, std::string_view separator) {
  std::string text = fault.message;
  for (const std::string& remark : remarks_on(fault)) text.append(separator).append(remark);
  return text;
}

}  // namespace unrest
