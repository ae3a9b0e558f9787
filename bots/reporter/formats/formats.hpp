#pragma once

#include <string>

#include "bots/reporter/report.hpp"

// The reports that other tools read. Whatever an API or a document says stays text in each.
namespace unrest {

std::string write_junit_report(const Report& report);
std::string write_sarif_report(const Report& report);
std::string write_har_report(const Report& report);
std::string write_wfc_report(const Report& report);
std::string write_html_report(const Report& report);

}  // namespace unrest
