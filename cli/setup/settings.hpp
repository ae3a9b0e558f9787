#pragma once

#include "cli/options.hpp"
#include "config/config.hpp"
#include "core/http/connection_options.hpp"
#include "core/secrets.hpp"
#include "generator/strategies/strategy.hpp"
#include "oracle/triage/curl.hpp"

namespace unrest {

// One API's configuration with the flags laid over it.
struct Settings {
  ApiConfig api;  // has at least one user
  std::string store;
  ConnectionOptions connection;
  Secrets secrets;
  Secrets supplied;  // those of them that came from variables in the configuration
};

// These throw Fatal, naming the flag or the line.
Settings read_settings(const Options& options);
// With no flags.
Settings configured_settings(const Config& config, const std::string& api);
// For a command that needs nothing else of the configuration.
std::string store_location(const Options& options);
DashboardConfig dashboard_config(const Options& options);
ConnectionOptions connection_for(const ApiConfig& api);
CurlOptions curl_options(const Settings& settings);
std::optional<Duration> duration_flag(const std::string& flag, const std::string& text);
Mode mode_flag(const std::string& text, Mode usual);
std::uint64_t seed_or_random(const Options& options);

}  // namespace unrest
