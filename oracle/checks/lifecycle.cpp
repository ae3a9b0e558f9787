#include "oracle/checks/lifecycle.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/relations/likeness.hpp"
#include "specs/resources/representation.hpp"
#include "specs/schema/value_checks.hpp"

namespace unrest {
namespace {

Failure lifecycle_failure(std::string check, Severity severity, const Change& change, std::string message) {
  return {std::move(check),
          severity,
          change.writer.name,
          std::move(message),
          {change.writer.name, change.reader.name}};
}

// Whether storing the value might turn it into the old one.
bool may_be_rounded(const Json& sent, const Json& old) {
  return sent.is_structured() ||
         (sent.is_number_float() && old.is_number() && std::fabs(exact_number(sent) - exact_number(old)) < 1);
}

// The names of the fields that the write would change, and that can be read back.
std::vector<std::string> changed_fields(const Change& change) {
  std::vector<std::string> names;
  for (const auto& [name, value] : members_of(change.sent)) {
    const Json* old = find_member(change.before, name);
    if (old != nullptr && change.after.contains(name) && !value.is_null() && !json_equal(*old, value) &&
        !is_volatile(name))
      names.push_back(name);
  }
  return names;
}

}  // namespace

Failure created_not_found(const Operation& creator, const Operation& reader, int status) {
  return {"created_not_found",
          Severity::error,
          creator.name,
          fmt::format("what {} had just created was not found: {} answered {}", creator.name, reader.name,
                      status),
          {creator.name, reader.name}};
}

std::optional<Failure> judge_deletion(const Change& change) {
  const bool unchanged = !change.after.empty() && json_equal(change.before, change.after);
  if (change.status == 202 || !unchanged || looks_retired(change.after)) return std::nullopt;
  return lifecycle_failure("readable_after_delete", Severity::error, change,
                           fmt::format("{} answered {}, but {} still serves the resource, unchanged",
                                       change.writer.name, change.status, change.reader.name));
}

std::optional<Failure> judge_update(const Change& change) {
  if (change.status == 202) return std::nullopt;
  const std::vector<std::string> names = changed_fields(change);
  const auto kept_old = [&](const std::string& name) {
    return json_equal(change.after[name], change.before[name]);
  };
  const auto describe = [&](const std::string& name) {
    return fmt::format("{} accepted {} for {}, but {} still shows {}", change.writer.name,
                       quote_value(change.sent[name]), name, change.reader.name,
                       quote_value(change.after[name]));
  };
  // Servers round, trim and ignore fields, so only one that the write's own answer confirmed is certain.
  for (const std::string& name : names) {
    if (kept_old(name) && json_equal(member(change.answered, name), change.sent[name]) &&
        !may_be_rounded(change.sent[name], change.before[name])) {
      return lifecycle_failure("update_not_visible", Severity::error, change, describe(name));
    }
  }
  const auto plain_text_field = std::ranges::find_if(names, [&](const std::string& name) {
    const Json& value = change.sent[name];
    return value.is_string() && std::ranges::count_if(string_of(value), is_letter) >= 6 &&
           !equal_ignoring_case(trim(string_of(value)), plain_text(change.before[name]));
  });
  if (plain_text_field == names.end() || !std::ranges::all_of(names, kept_old)) return std::nullopt;
  return lifecycle_failure("update_not_visible", Severity::warning, change, describe(*plain_text_field));
}

std::optional<Failure> judge_refused_update(const Change& change) {
  for (const std::string& name : changed_fields(change)) {
    if (!json_equal(change.after[name], change.sent[name])) continue;
    return lifecycle_failure(
        "refused_write_changed", Severity::error, change,
        fmt::format("{} answered {}, but {} changed from {} to {}", change.writer.name, change.status, name,
                    quote_value(change.before[name]), quote_value(change.after[name])));
  }
  return std::nullopt;
}

std::optional<Failure> judge_repeated_put(const Change& change) {
  for (const auto& [name, sent] : members_of(change.sent)) {
    const Json& once = member(change.before, name);
    const Json& twice = member(change.after, name);
    // The parts of an array or object may get new ids each time; only their number is telling.
    const bool differs = once.is_structured() ? once.size() != twice.size() : !json_equal(once, twice);
    if (!differs || once.is_null() || is_volatile(name)) continue;
    return lifecycle_failure(
        "put_not_idempotent", Severity::error, change,
        fmt::format("sending the same {} again changed {} from {} to {}", change.writer.name, name,
                    shorten(json_text(once), 60), shorten(json_text(twice), 60)));
  }
  return std::nullopt;
}

}  // namespace unrest
