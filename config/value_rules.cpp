#include "config/value_rules.hpp"

#include "config/csv.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

std::vector<Json> read_listed_values(const Setting& list) {
  std::vector<Json> values;
  for (const Setting& item : list.items()) values.push_back(item.secret_data());
  if (values.empty()) list.fail("no value is given", "give at least one");
  return values;
}

std::vector<Json> read_csv_values(const Setting& rule, const std::string& name) {
  const Setting csv = rule.required("csv");
  const Setting column = rule["column"];
  const std::string content = csv.file_content();
  const CsvColumn wanted{column ? column.text() : name, static_cast<bool>(column)};
  const Result<std::vector<std::string>> cells = read_csv_column(csv.path(), content, wanted);
  if (!cells) csv.fail(cells.problem().where + ": " + cells.problem().message, cells.problem().remedy);
  return {cells->begin(), cells->end()};
}

ValueRule read_value_rule(const Setting& setting) {
  setting.allow_keys({"operation", "in", "name", "type", "value", "values", "csv", "column"});
  ValueRule rule;
  rule.operation = setting["operation"].text();
  rule.in = setting["in"].choice({"path", "query", "header", "cookie", "body"});
  rule.name = setting["name"].text();
  rule.type = setting["type"].text();
  // By presence, since null is a value too.
  rule.fixed = setting["value"].present();
  if (int{rule.fixed} + int{setting["values"].present()} + int{setting["csv"].present()} != 1) {
    setting.fail("a rule needs exactly one of value, values and csv",
                 "write it like {name: petId, value: 7}");
  }
  if (setting["column"] && !setting["csv"])
    setting["column"].fail("column needs csv", "add it, or remove column");
  if (rule.fixed) {
    rule.values.push_back(setting["value"].secret_data());
  } else {
    rule.values = setting["csv"].present() ? read_csv_values(setting, rule.name)
                                           : read_listed_values(setting["values"]);
  }
  return rule;
}

// Inputs can be called "name" and "value" too, so a rule that lacks its dash is refused and not guessed at.
bool reads_as_rule(const Json& values) {
  const auto is_rule_key = [](const auto& entry) {
    return is_one_of(entry.first, {"operation", "in", "name", "type", "value", "values", "csv", "column"});
  };
  const bool has_source = values.contains("value") || values.contains("values") || values.contains("csv");
  return has_source && values.size() > 1 && std::ranges::all_of(members_of(values), is_rule_key);
}

ValueRule read_short_rule(const Setting& entry) {
  if (entry.written().is_object()) {
    entry.fail("the short form takes a value or a list of values",
               "for more, use a list of rules: - {name: …, csv: …}");
  }
  ValueRule rule{.name = entry.key(), .fixed = !entry.written().is_array()};
  rule.values = read_listed_values(entry);
  return rule;
}

}  // namespace

std::vector<ValueRule> read_value_rules(const Setting& values) {
  if (reads_as_rule(values.written())) {
    values.fail("this could be one rule or the values of several inputs",
                "write a list of rules, each after a dash");
  }
  std::vector<ValueRule> rules;
  if (values.written().is_object()) {
    for (const Setting& entry : values.members()) rules.push_back(read_short_rule(entry));
  } else {
    for (const Setting& item : values.items()) rules.push_back(read_value_rule(item));
  }
  return rules;
}

}  // namespace unrest
