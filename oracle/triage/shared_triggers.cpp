#include "oracle/triage/shared_triggers.hpp"

#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/checks/error_gist.hpp"
#include "oracle/checks/error_text.hpp"

namespace unrest {
namespace {

constexpr std::string_view unreadable_body = "a body that is missing or cannot be read";
constexpr std::string_view malformed_path = "a malformed path parameter";
constexpr double greatest_chance = 0.01;
constexpr std::size_t most_ordinary_causes = 100;  // an operation

std::string_view trigger_in(const Observation& seen) {
  const Verdict& verdict = seen.verdict;
  if (has_malformed_path(verdict)) return malformed_path;
  const bool unreadable = !verdict.values.contains("body") || contains(verdict.rule, " type ") ||
                          seen.request.headers.find("Content-Type") == nullptr;
  return verdict.pointer == "/body" && unreadable ? unreadable_body : "";
}

bool is_crash(const Failure& failure) {
  return failure.check == "server_error" || failure.check == "no_answer";
}

}  // namespace

bool has_malformed_path(const Verdict& verdict) {
  return verdict.may_miss || std::ranges::any_of(member(verdict.values, "path"), [](const Json& value) {
           return value.is_string() && printable(string_of(value)) != string_of(value);
         });
}

std::optional<Failure> SharedTriggers::as_triggered(const Failure& failure, const Observation& seen) {
  const std::string_view trigger = trigger_in(seen);
  if (!is_crash(failure) || trigger.empty()) return std::nullopt;
  const Response& response = seen.response;
  const ErrorGist gist = gist_of_error(seen.operation, seen.verdict.values, response);
  // A parser has many words for one body, but what is said of an id tells more than the trigger does.
  if (trigger == malformed_path && gist.is_telling) return std::nullopt;
  Failure triggered = failure;
  triggered.cause = fmt::format("{} {}", trigger, response.status);
  triggered.message =
      failure.check == "no_answer"
          ? fmt::format("gave no complete answer to {}: {}", trigger, response.detail)
          : fmt::format("answered {} to {}{}", response.status, trigger, quoted_error(gist.text));
  return triggered;
}

// By Chernoff's bound on so many crashes at the rate of ordinary requests.
bool SharedTriggers::is_no_chance(const Tally& triggered, const Tally& ordinary) {
  const double expected = triggered.requests * (ordinary.crashes + 1) / (ordinary.requests + 2);
  return std::pow(std::numbers::e * expected / triggered.crashes, triggered.crashes) < greatest_chance;
}

void SharedTriggers::attribute(const Observation& seen, std::vector<Failure>& failures) {
  Record& record = records_[seen.operation.name];
  const std::string_view trigger = trigger_in(seen);
  Tally& tally = record.by_trigger[trigger];
  ++tally.requests;
  const auto crash = std::ranges::find_if(failures, is_crash);
  if (crash == failures.end()) return;
  ++tally.crashes;
  if (trigger.empty() && record.ordinary_causes.size() < most_ordinary_causes)
    record.ordinary_causes.insert(crash->cause);
  const Tally& ordinary = record.by_trigger[""];
  const bool crashes_anyway = ordinary.requests == 0 || record.ordinary_causes.contains(crash->cause);
  if (trigger.empty() || (crashes_anyway && !is_no_chance(tally, ordinary))) return;
  if (auto triggered = as_triggered(*crash, seen)) *crash = std::move(*triggered);
}

}  // namespace unrest
