#include "oracle/relations/relation.hpp"

#include <fmt/format.h>

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::string_view relation_prefix = "relation.";
constexpr std::size_t longest_evidence = 120;

constexpr RelationForm relation_table[] = {
    {"pages", "position, size", "pages neither overlap nor skip"},
    {"subset", "filter", "a filter finds only what the list has without it"},
    {"reorders", "sort", "a sort neither adds nor drops items"},
    {"ordered", "sort, value", "a sort by a field puts the items in that field's order"},
    {"agrees", "reader, field", "the list and the item's own read show the same value"},
    {"reads_back", "reader, field", "what a creation accepted is read back"},
    {"keeps", "reader, field", "a PATCH does not reset a field that it leaves out"},
};

}  // namespace

std::span<const RelationForm> relation_forms() {
  return relation_table;
}

std::string relation_expression(std::string_view name, const std::vector<std::string>& arguments) {
  std::vector<std::string> quoted;
  quoted.reserve(arguments.size());
  for (const std::string& argument : arguments) quoted.push_back(json_text(argument));
  return fmt::format("{}{}({})", relation_prefix, name, join(quoted, ", "));
}

bool is_relation_expression(std::string_view expression) {
  return trim(expression).starts_with(relation_prefix);
}

Result<std::string> read_relation(std::string_view expression) {
  auto [name, rest] = cut(cut(trim(expression), relation_prefix).second, "(");
  name = trim(name);
  const auto* form = std::ranges::find(relation_table, name, &RelationForm::name);
  if (form == std::end(relation_table)) {
    std::vector<std::string> known;
    for (const RelationForm& other : relation_table) known.emplace_back(other.name);
    return Problem{"", "there is no relation named \"" + printable(name) + "\"", suggest_name(name, known)};
  }
  const std::vector<std::string> wanted = split(form->arguments, ", ");
  const std::string inside(rest.ends_with(')') ? rest.substr(0, rest.size() - 1) : "");
  const Json given = parse_json("[" + inside + "]").value.value_or(Json());
  std::vector<std::string> arguments;
  for (const Json& argument : elements_of(given)) {
    if (argument.is_string()) arguments.push_back(string_of(argument));
  }
  if (arguments.size() == wanted.size() && given.size() == wanted.size())
    return relation_expression(name, arguments);
  return Problem{"",
                 fmt::format("relation.{} takes {} in double quotes", name, counted(wanted.size(), "name")),
                 "write it like " + relation_expression(name, wanted)};
}

std::string quote_evidence(const Json& value) {
  return shorten(json_text(value), longest_evidence);
}

}  // namespace unrest
