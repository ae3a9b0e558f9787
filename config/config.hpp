#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/monitoring.hpp"
#include "core/findings/waiver.hpp"
#include "core/http/user.hpp"
#include "core/problem.hpp"
#include "core/writes.hpp"
#include "specs/dependencies/parser.hpp"
#include "specs/value_rule.hpp"

namespace unrest {

// One entry of `dependencies`.
struct OperationRules {
  std::string operation;  // its name or id
  std::string where;
  std::vector<RuleText> rules;
};

// One entry of `apis`. What is absent here comes from a flag or a default.
struct ApiConfig {
  std::string name;
  std::string spec;
  std::vector<std::string> overlays;
  std::vector<std::string> oracles;  // files
  std::string url;
  Headers headers;                              // sent as every user
  std::vector<User> users;                      // `auth`, `users` and `auth_file`; the first does the testing
  std::vector<std::string> private_operations;  // reads that must not show one user another's object

  std::optional<Writes> writes;
  std::vector<std::string> allow_writes;
  std::optional<std::size_t> max_live_resources;
  std::optional<Rate> rate_limit;
  std::optional<Duration> request_timeout;
  std::optional<Duration> max_response_time;
  std::string tls_verify;  // "true", "false" or a CA file
  std::string request_cert;
  std::string request_cert_key;
  std::string proxy;

  std::vector<std::string> checks;
  std::vector<std::string> exclude_checks;
  std::vector<std::string> include;  // operations, by name
  std::vector<std::string> exclude;
  std::vector<ValueRule> values;
  std::vector<OperationRules> dependencies;
  std::string baseline;
  std::vector<Waiver> ignore;
  std::vector<std::string> redact;  // the names of fields whose values are not to be kept

  ApiMonitoring monitoring;
};

struct Config {
  std::string store;
  std::vector<ApiConfig> apis;
  Monitoring monitoring;
  NamedValues secrets;  // the variables that went into credentials, with their values
};

// What reading a configuration needs from outside.
struct Surroundings {
  std::function<Result<std::string>(const std::string& path)> read_file;
  std::function<std::optional<std::string>(const std::string& name)> variable;
};

// Reads an unrest.yaml. Relative paths in it start at its folder.
Result<Config> read_config(const std::string& path, const Surroundings& surroundings);

// Only its `store`, which takes none of the other settings' variables.
Result<std::string> read_store_setting(const std::string& path, const Surroundings& surroundings);

// Reads the users of a Web Fuzzing Commons auth file.
Result<std::vector<User>> read_auth_file(const std::string& path, const Surroundings& surroundings);

}  // namespace unrest
