#include "config/ignore_rules.hpp"

#include "core/text/text.hpp"
#include "specs/schema/formats.hpp"

namespace unrest {
namespace {

Waiver read_ignore_rule(const Setting& setting) {
  if (!setting.written().is_object())
    setting.fail("expected a rule here", "write it like {id: 9f3c21ab, reason: why it may stay}");
  setting.allow_keys({"id", "check", "operation", "reason", "expires"});
  const auto text = [&](std::string_view key) { return std::string(trim(setting[key].text())); };
  Waiver rule{lower(text("id")), text("check"), {}, text("reason"), text("expires"), setting.where()};
  for (const Setting& operation : setting["operation"].items())
    rule.operations.emplace_back(trim(operation.text()));
  // An empty condition would widen the rule in silence.
  for (const char* key : {"id", "check", "operation"}) {
    const std::vector<Setting> given = setting[key].items();
    if (setting[key].present() && (given.empty() || trim(given.front().text()).empty()))
      setting[key].fail(std::string(key) + " is empty", "give it a value, or remove it");
  }
  if (rule.id.empty() && rule.check.empty() && rule.operations.empty())
    setting.fail("the rule would ignore every fault", "give id, check or operation");
  if (!rule.id.empty() && !is_fault_id(rule.id))
    setting["id"].fail("id is not a fault's id", "copy its eight hex digits from a report");
  if (rule.reason.empty()) setting.fail("the rule has no reason", "add reason: why the fault may stay");
  if (setting["expires"] && find_format("date")->check(rule.expires) != Conformance::yes)
    setting["expires"].fail("expires is not a date", "write it like 2031-04-09");
  return rule;
}

}  // namespace

std::vector<Waiver> read_ignore_rules(const Setting& ignore) {
  std::vector<Waiver> rules;
  for (const Setting& item : ignore.items()) rules.push_back(read_ignore_rule(item));
  return rules;
}

}  // namespace unrest
