#include "config/config.hpp"

#include <fmt/format.h>

#include "config/auth_file.hpp"
#include "config/ignore_rules.hpp"
#include "config/monitoring_reader.hpp"
#include "config/quantities.hpp"
#include "config/request_parts.hpp"
#include "config/setting.hpp"
#include "config/users.hpp"
#include "config/value_rules.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::int64_t config_version = 1;

std::vector<std::string> read_paths(const Setting& setting) {
  std::vector<std::string> paths;
  for (const Setting& item : setting.items()) {
    paths.push_back(item.path());
    if (paths.back().empty()) item.fail("an item of " + setting.key() + " is empty", "remove it");
  }
  return paths;
}

std::vector<std::string> api_keys() {
  return {"spec",         "overlays",        "oracles",
          "url",          "headers",         "auth",
          "users",        "auth_file",       "private",
          "writes",       "allow_writes",    "max_live_resources",
          "rate_limit",   "request_timeout", "max_response_time",
          "tls_verify",   "request_cert",    "request_cert_key",
          "proxy",        "checks",          "exclude_checks",
          "include",      "exclude",         "values",
          "dependencies", "baseline",        "ignore",
          "bots",         "daily_quota",     "maintenance",
          "objectives",   "reports",         "spec_refresh",
          "redact"};
}

std::string read_tls_verify(const Setting& setting) {
  if (!is_one_of(lower(trim(setting.text())), {"true", "false", "yes", "no", "on", "off"}))
    return setting.path();
  return setting.flag() ? "true" : "false";
}

void read_conduct(const Setting& setting, ApiConfig& api) {
  api.writes = parse_writes(setting["writes"].choice({writes_names.begin(), writes_names.end()}));
  api.allow_writes = read_names(setting["allow_writes"]);
  api.max_live_resources = read_count(setting["max_live_resources"]);
  api.rate_limit = read_rate(setting["rate_limit"]);
}

void read_connection(const Setting& setting, ApiConfig& api) {
  api.url = read_http_url(setting["url"]);
  api.request_timeout = read_duration(setting["request_timeout"]);
  api.tls_verify = read_tls_verify(setting["tls_verify"]);
  api.request_cert = setting["request_cert"].path();
  api.request_cert_key = setting["request_cert_key"].path();
  if (api.request_cert.empty() && !api.request_cert_key.empty()) {
    setting["request_cert_key"].fail("there is no certificate for this key", "add request_cert");
  }
  api.proxy = trim(setting["proxy"].text());
}

void read_scope(const Setting& setting, ApiConfig& api) {
  api.checks = read_words(setting["checks"]);
  api.exclude_checks = read_words(setting["exclude_checks"]);
  api.max_response_time = read_duration(setting["max_response_time"]);
  api.private_operations = read_names(setting["private"]);
  api.include = read_names(setting["include"]);
  api.exclude = read_names(setting["exclude"]);
  api.baseline = setting["baseline"].path();
  api.ignore = read_ignore_rules(setting["ignore"]);
}

std::vector<OperationRules> read_operation_rules(const Setting& dependencies) {
  if (dependencies && !dependencies.written().is_object()) {
    dependencies.fail("rules go under the name of their operation",
                      "write dependencies: {GET /pets: [RULE]}");
  }
  std::vector<OperationRules> all;
  for (const Setting& entry : dependencies.members()) {
    OperationRules& operation =
        all.emplace_back(OperationRules{std::string(trim(entry.key())), entry.where()});
    for (const Setting& rule : entry.items()) operation.rules.push_back({rule.text(), rule.where()});
  }
  return all;
}

ApiConfig read_api(const Setting& setting) {
  if (!setting.written().is_object()) {
    setting.fail("expected the settings of an API", "write apis: {NAME: {spec: openapi.yaml}}");
  }
  setting.allow_keys(api_keys());
  ApiConfig api;
  api.name = setting.key();
  api.spec = setting["spec"].path();
  api.overlays = read_paths(setting["overlays"]);
  api.oracles = read_paths(setting["oracles"]);
  api.headers = read_headers(setting["headers"]);
  api.users = read_users(setting);
  api.values = read_value_rules(setting["values"]);
  api.dependencies = read_operation_rules(setting["dependencies"]);
  read_conduct(setting, api);
  read_connection(setting, api);
  read_scope(setting, api);
  api.redact = read_words(setting["redact"]);
  api.monitoring = read_api_monitoring(setting);
  return api;
}

void check_config_version(const Setting& version) {
  if (!version) return;
  const auto number = parse_number(version.text());
  if (number > config_version) {
    version.fail(
        fmt::format("this file is of version {}, and this Unrest reads version {}", *number, config_version),
        "upgrade Unrest");
  }
  if (number != config_version)
    version.fail("unknown version", fmt::format("write version: {}", config_version));
}

void check_top_level(const Setting& root) {
  if (!root) root.fail("the configuration is empty", "start it with apis: {NAME: {spec: openapi.yaml}}");
  if (root["openapi"] || root["swagger"]) {
    root.fail("this is an OpenAPI document, not a configuration", "name it as an API's spec in unrest.yaml");
  }
  // First, since a newer file may well have keys that are unknown here.
  check_config_version(root["version"]);
  for (const std::string& key : api_keys()) {
    if (root[key].present())
      root[key].fail(key + " is a setting of one API", "move it under apis: {NAME: …}");
  }
  root.allow_keys(
      {"version", "store", "apis", "dashboard", "alerts", "retention", "timezone", "heartbeat_timeout"});
}

}  // namespace

Result<Config> read_config(const std::string& path, const Surroundings& surroundings) {
  try {
    Config config;
    const SettingsFile file{read_settings(path, *surroundings.read_file(path)), surroundings, config.secrets};
    const Setting root(file);
    check_top_level(root);
    config.store = root["store"].path();
    for (const Setting& api : root["apis"].members()) config.apis.push_back(read_api(api));
    config.monitoring = read_monitoring(root);
    return config;
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
}

Result<std::string> read_store_setting(const std::string& path, const Surroundings& surroundings) {
  try {
    NamedValues secrets;
    const SettingsFile file{read_settings(path, *surroundings.read_file(path)), surroundings, secrets};
    const Setting root(file);
    check_top_level(root);
    return root["store"].path();
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
}

Result<std::vector<User>> read_auth_file(const std::string& path, const Surroundings& surroundings) {
  try {
    NamedValues secrets;
    const SettingsFile file{read_settings(path, *surroundings.read_file(path)), surroundings, secrets};
    std::vector<User> users;
    add_auth_file_users(users, Setting(file));
    return users;
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
}

}  // namespace unrest
