#pragma once

#include "bots/reporter/report.hpp"
#include "core/json/json.hpp"

namespace unrest {

std::string write_json_report(const Report& report);

// Its method, url and headers, and `body`, or `body_base64` for one that is not UTF-8.
Json request_as_json(const Request& request);
// With the ids that were captured, in place of their variables.
std::vector<Request> requests_as_sent(const std::vector<Step>& steps);
Json fault_as_json(const Fault& fault, const CurlOptions& curl);
Json problems_as_json(const std::vector<Problem>& problems);

}  // namespace unrest
