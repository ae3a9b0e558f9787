#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/steering.hpp"
#include "store/store.hpp"

// The snapshots that more than one folder reads. One that was never saved loads as its default.
namespace unrest {

namespace snapshot_name {
constexpr const char* document = "document";
constexpr const char* health = "health";
constexpr const char* rules = "rules";
constexpr const char* steering = "steering";
}  // namespace snapshot_name

enum class Grade { unknown, healthy, degraded, down };
constexpr std::array<std::string_view, 4> grade_names = {"unknown", "healthy", "degraded", "down"};

constexpr std::string_view name_of(Grade grade) {
  return grade_names.at(static_cast<std::size_t>(grade));
}

// How an API is doing, by its reporter.
struct Health {
  Grade grade = Grade::unknown;
  std::string reason;  // unless healthy
  Instant since;
  std::optional<Instant> certificate_expiry;

  bool operator==(const Health&) const = default;
};

Health load_health(Store& store, const std::string& api);
void save_health(Store& store, const std::string& api, const Health& health);

Steering load_steering(Store& store, const std::string& api);
void save_steering(Store& store, const std::string& api, const Steering& steering);

// What an API's testers have learned, by operation.
std::vector<LearnedRule> load_rules(Store& store, const std::string& api);
void save_rules(Store& store, const std::string& api, const std::vector<LearnedRule>& rules);

// The document as it was last fetched: the location and bytes of its root, and then of each overlay and file
// that it refers to. Locations have their secrets masked.
NamedValues load_document_files(Store& store, const std::string& api);
void save_document_files(Store& store, const std::string& api, const NamedValues& files);

}  // namespace unrest
