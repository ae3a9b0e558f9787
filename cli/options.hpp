#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace unrest {

namespace exit_status {
constexpr int passed = 0, failed = 1, could_not_test = 2, interrupted = 130;
}

// One --include-X or --exclude-X.
struct Filter {
  bool include = true;
  std::string by;  // path, method, tag, operation-id or name
  bool regex = false;
  std::string value;
};

// The command line, as it was typed. Each command has the flags for some of these.
struct Options {
  std::string spec;
  std::string config;
  bool ignore_config = false;  // even the one in this folder
  std::string api;
  std::vector<std::string> overlays;
  std::vector<std::string> reference_hosts;
  std::string wait_for_schema;

  std::string url;
  std::vector<std::string> headers;
  std::string auth;
  std::string auth_file;
  std::string auth_user;
  std::string tls_verify;
  std::string request_cert;
  std::string request_cert_key;
  std::string proxy;
  std::string request_timeout;
  std::string rate_limit;

  std::string max_time;
  std::optional<std::uint64_t> max_requests;
  std::optional<std::uint64_t> max_failures;
  std::optional<std::uint64_t> seed;
  std::uint64_t workers = 4;
  std::string mode;
  std::vector<std::string> strategies;
  std::vector<std::string> checks;
  std::vector<std::string> exclude_checks;
  std::string max_response_time;
  std::vector<Filter> filters;
  bool exclude_deprecated = false;
  std::string writes;
  std::vector<std::string> allow_writes;
  bool dry_run = false;

  std::vector<std::string> oracles;  // files
  std::string store;
  std::vector<std::string> reports;
  std::string fail_on = "error";
  std::string min_reached;
  std::string baseline;
  bool baseline_update = false;
  bool baseline_prune = false;
  bool no_color = false;

  std::vector<std::string> arguments;  // the traffic of mine and check, or the ids of oracles or faults
  std::string stored_api;              // which of a store's
  std::string output;                  // mine and init
  bool print_schema = false;           // init
  std::string action;                  // oracles
  std::vector<std::string> operations;
  std::vector<std::string> states;
  std::string dashboard_listen;
  std::vector<std::string> dashboard_hosts;

  std::string log_format;   // monitor
  bool json = false;        // inspect
  std::uint64_t count = 1;  // generate
  bool serve = false;       // demo
  bool monitor = false;
  bool list_faults = false;
  std::string listen = "127.0.0.1:8380";
  std::vector<std::string> faults;
};

}  // namespace unrest
