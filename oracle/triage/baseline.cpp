#include "oracle/triage/baseline.hpp"

#include <fmt/format.h>

#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/checks/check.hpp"
#include "specs/document/source.hpp"
#include "specs/schema/formats.hpp"

namespace unrest {
namespace {

constexpr std::int64_t baseline_format = 1;
constexpr std::string_view to_begin_again = "mend it, or delete the file to have it written anew";

void require_baseline_format(const Source& source) {
  const auto format = parse_number(plain_text(member(source.root, "format")));
  if (format > baseline_format)
    throw Fatal(
        {source.where("/format"), fmt::format("this baseline is of format {}", *format), "upgrade Unrest"});
  // A report has `format` and `faults` too, and must not be written over.
  if (format != baseline_format || !member(source.root, "faults").is_array() || source.root.size() != 2) {
    throw Fatal({source.name, "this is not a baseline, which holds just `format: 1` and a list of `faults`",
                 "name one, or a file that does not exist yet"});
  }
}

Waiver read_baseline_entry(const Source& source, const std::string& pointer) {
  static const std::vector<std::string> keys = {"id", "check", "operation", "reason", "expires"};
  const Json& entry = *find_at(source.root, pointer);
  const auto fail = [&](const std::string& key, const std::string& message, std::string_view remedy) {
    throw Fatal({source.where(pointer_to(pointer, key)), message, std::string(remedy)});
  };
  for (const auto& [key, value] : members_of(entry)) {
    if (!has(keys, key)) fail(key, "unknown key \"" + shorten(key, 40) + "\"", suggest_name(key, keys));
    if (value.is_structured()) fail(key, key + " is not text", to_begin_again);
  }
  const auto text = [&](std::string_view key) {
    return member(entry, key).is_null() ? "" : std::string(trim(plain_text(member(entry, key))));
  };
  Waiver waiver{lower(text("id")), text("check"),   {text("operation")},
                text("reason"),    text("expires"), source.where(pointer)};
  if (!is_fault_id(waiver.id))
    fail("id", "the entry has no fault id, which is eight hex digits", to_begin_again);
  if (!waiver.expires.empty() && find_format("date")->check(waiver.expires) != Conformance::yes)
    fail("expires", "expires is not a date", "write it like 2031-04-09");
  return waiver;
}

// One cause that shows in many operations is known only if it is known in each. The operations of a check
// that takes several exchanges are parts of one story, and any of them names it.
const Waiver* rule_for(const Fault& fault, const std::vector<Waiver>& rules, Day today) {
  const auto check = std::ranges::find(all_checks(), fault.check, &Check::name);
  const bool one_story = check != all_checks().end() && check->judge == nullptr;
  const Waiver* found = nullptr;
  for (const std::string& operation : fault.operations) {
    const auto rule = std::ranges::find_if(rules, [&](const Waiver& given) {
      return !has_expired(given, today) && (given.id.empty() || given.id == fault.id) &&
             (given.check.empty() || given.check == fault.check) &&
             (given.operations.empty() || has(given.operations, operation));
    });
    if (rule == rules.end() && !one_story) return nullptr;
    if (rule != rules.end() && found == nullptr) found = &*rule;
  }
  return found;
}

}  // namespace

Result<BaselineEntries> read_baseline(const std::string& name, std::string_view bytes) {
  try {
    const Source source = *read_source(name, bytes, Reading::exact);
    require_baseline_format(source);
    BaselineEntries baseline;
    for (std::size_t index = 0; index < member(source.root, "faults").size(); ++index)
      baseline.push_back(read_baseline_entry(source, pointer_to("/faults", index)));
    return baseline;
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
}

std::string write_baseline(BaselineEntries baseline) {
  std::ranges::stable_sort(baseline, {}, [](const Waiver& entry) {
    return std::tie(entry.operations.front(), entry.check, entry.id);
  });
  std::vector<std::string> lines;
  for (const Waiver& entry : baseline) {
    std::vector<std::string> members;
    for (const auto& [key, text] : NamedValues{{"id", entry.id},
                                               {"check", entry.check},
                                               {"operation", entry.operations.front()},
                                               {"reason", entry.reason},
                                               {"expires", entry.expires}}) {
      if (!text.empty()) members.push_back(json_text(key) + ": " + json_text(text));
    }
    lines.push_back("\n    {" + join(members, ", ") + "}");
  }
  return fmt::format("{{\n  \"format\": {},\n  \"faults\": [{}\n  ]\n}}\n", baseline_format,
                     join(lines, ","));
}

std::size_t add_to_baseline(BaselineEntries& baseline, const std::vector<Fault>& faults) {
  const std::size_t before = baseline.size();
  for (const Fault& fault : faults) {
    if (std::ranges::find(baseline, fault.id, &Waiver::id) == baseline.end())
      baseline.push_back({fault.id, fault.check, {std::ranges::min(fault.operations)}});
  }
  return baseline.size() - before;
}

bool has_expired(const Waiver& waiver, Day today) {
  return !waiver.expires.empty() && waiver.expires < format_date(today);
}

std::optional<std::string> excuse_for(const Fault& fault, const BaselineEntries& baseline,
                                      const std::vector<Waiver>& rules, Day today) {
  const auto worded = [](const std::string& how, const Waiver& waiver) {
    return how + (waiver.expires.empty() ? "" : " until " + waiver.expires) +
           (waiver.reason.empty() ? "" : ": " + waiver.reason);
  };
  if (const Waiver* rule = rule_for(fault, rules, today)) return worded("ignored", *rule);
  const auto entry = std::ranges::find(baseline, fault.id, &Waiver::id);
  if (entry == baseline.end() || has_expired(*entry, today)) return std::nullopt;
  return worded("in the baseline", *entry);
}

}  // namespace unrest
