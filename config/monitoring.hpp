#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/cron.hpp"
#include "core/http/message.hpp"
#include "core/writes.hpp"

// The settings that only `monitor` reads.
namespace unrest {

// The bots that every API has besides its testers. Each is named for its kind.
constexpr std::array<std::string_view, 4> servant_kinds = {"collector", "miner", "coverage", "reporter"};

// One tester. With neither `every` nor `cron`, each round follows the last at once.
struct BotConfig {
  std::string name;
  std::string where;
  std::string mode = "positive";
  std::vector<std::string> strategies;
  std::vector<std::string> include;  // within the API's own
  std::vector<std::string> exclude;
  std::optional<Writes> writes;  // at most the API's
  std::optional<std::size_t> workers;
  std::optional<std::size_t> max_requests;  // of one round, as the next is
  std::optional<Duration> max_time;
  std::optional<Duration> every;
  std::optional<Cron> cron;
  std::vector<std::string> command;  // of a bot in another language
  std::uint64_t fingerprint = 0;     // of all these

  bool is_scheduled() const { return every || cron; }
};

// A time in which nothing is sent to an API: once, or at each start that `cron` names.
struct MaintenanceWindow {
  std::optional<Cron> cron;
  Instant start;
  Duration length{};
};

// Past its first limit an API is degraded, and past the second down.
struct Objective {
  std::optional<double> degraded;
  std::optional<double> down;
};

struct Objectives {
  Objective availability;  // the least share, from 0 to 1
  Objective latency;       // the most seconds at the 95th percentile
  Duration window = std::chrono::minutes(5);
  Duration certificate = std::chrono::days(14);  // the least that is left of it

  bool has_limits() const {
    return availability.degraded || availability.down || latency.degraded || latency.down;
  }
};

struct ApiMonitoring {
  std::vector<BotConfig> bots;  // at least one
  std::optional<std::size_t> daily_quota;
  std::vector<MaintenanceWindow> maintenance;
  Objectives objectives;
  NamedValues reports;  // format and path
  std::optional<Duration> spec_refresh;
  std::uint64_t fingerprint = 0;  // of all the API's settings but its bots
};

struct MailConfig {
  enum class Security { starttls, tls, none };

  std::string host;
  std::uint16_t port = 0;
  Security security = Security::starttls;
  std::string username;
  std::string password;
  std::string from;
  std::vector<std::string> to;
};

struct AlertChannel {
  enum class Kind { webhook, slack, email };

  Kind kind = Kind::webhook;
  std::string name;  // "webhook 1": its URL may be a secret
  std::string url;
  Headers headers;
  MailConfig mail;
  std::string ca_file;
  std::vector<std::string> apis;  // empty for all
};

struct DashboardConfig {
  bool enabled = true;
  std::string listen = "127.0.0.1:8377";
  std::string token;
  std::vector<std::string> hosts;

  bool operator==(const DashboardConfig&) const = default;
};

struct Monitoring {
  DashboardConfig dashboard;
  std::vector<AlertChannel> alerts;
  Duration keep_exchanges = std::chrono::hours(24);
  std::uint64_t most_exchange_bytes = 1'000'000'000;  // shared equally by the APIs
  Duration heartbeat_timeout = std::chrono::seconds(20);
  std::string timezone;           // empty for the machine's
  std::uint64_t fingerprint = 0;  // of what the reporters read here
};

}  // namespace unrest
