#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/exchange.hpp"

namespace unrest {

// The upper ends of the classes of latency, in milliseconds, and of an answer's size, in bytes. One more
// class holds the rest.
constexpr std::array<std::int64_t, 12> latency_bounds = {1,   2,   5,   10,   25,   50,
                                                         100, 250, 500, 1000, 2500, 10'000};
constexpr std::array<std::int64_t, 5> size_bounds = {0, 100, 1000, 10'000, 100'000};
constexpr int most_inputs_told_apart = 6;

// Counts of exchanges.
struct Flux {
  std::uint64_t requests = 0;
  std::uint64_t successes = 0;     // 2xx
  std::uint64_t refusals = 0;      // 4xx
  std::uint64_t errors = 0;        // 5xx, or no answer
  std::uint64_t unavailable = 0;   // those of the errors that were an outage, a 502 to 504, or silence
  std::uint64_t failed = 0;        // failed a check
  std::uint64_t valid = 0;         // by the document
  std::uint64_t accepted = 0;      // those of the valid that got a 2xx
  std::uint64_t microseconds = 0;  // of all answers
  std::array<std::uint64_t, latency_bounds.size() + 1> latencies{};  // answers, by class

  void count(const Exchange& exchange);
  Flux& operator+=(const Flux& more);
  // Interpolated within its class; zero without answers. `share` is 0.95 for the 95th percentile.
  Duration latency_at(double share) const;

  bool operator==(const Flux&) const = default;
};

struct Period {
  Instant start;
  Flux flux;

  bool operator==(const Period&) const = default;
};

// Traffic is summed over periods of each of these lengths, and so many of the latest are kept.
struct Resolution {
  Duration span;
  std::int64_t kept;
};
constexpr std::array<Resolution, 3> resolutions = {Resolution{std::chrono::seconds(10), 1080},  // three hours
                                                   Resolution{std::chrono::minutes(5), 2016},   // a week
                                                   Resolution{std::chrono::hours(6), 1460}};    // a year

// What tells requests apart on a feature map.
enum class Feature { operation, strategy, validity, status, latency, size, inputs };
constexpr std::array<std::string_view, 7> feature_names = {"operation", "strategy", "validity", "status",
                                                           "latency",   "size",     "inputs"};

// The exchanges that are alike in some features. The other features are at their defaults.
struct Cell {
  std::string operation;
  std::string strategy;
  int validity = 0;  // a Validity
  int status = 0;    // 0 for no answer
  int latency = 0;   // an index into the bounds above
  int size = 0;      // likewise
  int inputs = 0;    // query parameters and members of a JSON body

  std::uint64_t tests = 0;
  std::uint64_t failures = 0;
  // The tests that had a Gain of each kind.
  std::uint64_t new_coverage = 0;
  std::uint64_t new_faults = 0;
  std::uint64_t novelties = 0;

  bool operator==(const Cell&) const = default;
};

namespace event_kind {
constexpr const char* fault = "fault";        // about its id: opened, confirmed, fixed, regressed, muted…
constexpr const char* health = "health";      // healthy, degraded or down
constexpr const char* document = "document";  // changed; the text has a difference a line
constexpr const char* coverage = "coverage";  // its level; the value is the share covered
constexpr const char* alert = "alert";        // about its key: the alert's event, or undelivered
constexpr const char* log = "log";            // about a bot's name: info, warning or error
}  // namespace event_kind

struct Event {
  Instant time;
  std::string kind;
  std::string subject;
  std::string what;  // one word, as the kinds above have them
  std::string text;
  double value = 0;

  bool operator==(const Event&) const = default;
};

// What happened to an API over time. Periods and cells come in with a Batch.
class History {
 public:
  virtual ~History() = default;

  virtual Flux total(const std::string& api) = 0;  // of all time
  // `span` is a resolution's. The oldest first, and only those that had traffic.
  virtual std::vector<Period> periods(const std::string& api, Duration span, Instant since) = 0;
  // Summed over all other features, and sorted by these.
  virtual std::vector<Cell> cells(const std::string& api, const std::vector<Feature>& features) = 0;

  virtual void add_event(const std::string& api, const Event& event) = 0;
  // The latest first. An empty subject stands for any.
  virtual std::vector<Event> events(const std::string& api, const std::string& kind,
                                    const std::string& subject, std::int64_t limit) = 0;
};

int latency_class(Duration elapsed);
int size_class(std::size_t bytes);

}  // namespace unrest
