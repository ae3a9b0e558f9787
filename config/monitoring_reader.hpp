#pragma once

#include "config/monitoring.hpp"
#include "config/setting.hpp"

namespace unrest {

ApiMonitoring read_api_monitoring(const Setting& api);
Monitoring read_monitoring(const Setting& root);
std::vector<AlertChannel> read_alert_channels(const Setting& alerts, const std::vector<std::string>& apis);

}  // namespace unrest
