#include "oracle/expression/functions.hpp"

#include <chrono>
#include <cmath>
#include <unordered_map>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace unrest::expression {
namespace {

using Type = Value::Type;

constexpr std::array<std::string_view, 6> type_names = {"", "bool", "number", "string", "list", "map"};
constexpr std::string_view type_letters = "?BNSLM";

Value size_of(const Arguments& given) {
  const Value& value = given[0];
  if (value.is(Type::string)) return Value::of_number(count_characters(value.text));
  return value.is(Type::list) || value.is(Type::map) ? Value::of_number(value.size()) : Value{};
}

Value matching(const Arguments& given) {
  constexpr std::size_t steps_a_match = 10;
  given.workspace.spend(steps_a_match);
  const std::optional<bool> matches =
      given.node.pattern ? given.node.pattern->matches(given[0].text) : std::nullopt;
  return matches ? Value::of_truth(*matches) : Value{};
}

// An empty separator gives the characters.
Value pieces_of(const Arguments& given) {
  const std::string_view separator = given[1].text;
  std::string_view rest = given[0].text;
  std::vector<Value> pieces;
  for (bool more = !separator.empty() || !rest.empty(); more;) {
    given.workspace.spend_on_items(1);
    const std::size_t end = separator.empty() ? first_characters(rest, 1).size() : rest.find(separator);
    pieces.push_back(Value::of_text(rest.substr(0, end)));
    more = end < rest.size();
    if (more) rest.remove_prefix(end + separator.size());
  }
  return given.workspace.keep(std::move(pieces));
}

Value replaced(const Arguments& given) {
  // Paid for beforehand, since the result can be as long as the product of the lengths.
  const std::string_view from = given[1].text;
  for (std::size_t at = 0; !from.empty() && (at = given[0].text.find(from, at)) != std::string_view::npos;
       at += from.size())
    given.workspace.spend_on_bytes(sizeof(std::string) + given[2].text.size());
  return given.workspace.keep(replace_all(given[0].text, from, given[2].text));
}

Value as_string(const Arguments& given) {
  const Value& value = given[0];
  if (value.is(Type::number)) return given.workspace.keep(number_text(value.number));
  if (value.is(Type::boolean)) return Value::of_text(value.is(true) ? "true" : "false");
  return value.is(Type::string) ? value : Value{};
}

Value as_number(const Arguments& given) {
  const Value& value = given[0];
  if (!value.is(Type::string)) return value.is(Type::number) ? value : Value{};
  if (const auto whole = parse_integer(value.text)) return Value::of_number(*whole);
  const auto number = parse_number(value.text);
  return number ? Value::of_number(*number) : Value{};
}

Value as_integer(const Arguments& given) {
  const Value value = as_number(given);
  return value.known() ? Value::of_number(std::trunc(value.number)) : value;
}

Value as_seconds(const Arguments& given) {
  const std::optional<double> seconds = seconds_in(given[0].text);
  return seconds ? Value::of_number(*seconds) : Value{};
}

Value nearness(const Arguments& given) {
  const long double tolerance = given[2].known() ? given[2].number : usual_tolerance;
  return Value::of_truth(std::abs(given[0].number - given[1].number) <= tolerance);
}

Value sum_of(const Arguments& given) {
  long double sum = 0;
  for (std::size_t index = 0; index < given[0].size(); ++index) {
    const Value item = given[0].at(index);
    if (!item.is(Type::number)) return {};
    const bool exact = is_whole(sum) && is_whole(item.number);
    sum = exact ? sum + item.number : static_cast<double>(sum) + static_cast<double>(item.number);
  }
  return Value::of_number(sum);
}

template <bool Greatest>
Value extreme_of(const Arguments& given) {
  Value best = given[0].size() > 0 ? given[0].at(0) : Value{};
  for (std::size_t index = 0; index < given[0].size(); ++index) {
    const Value item = given[0].at(index);
    given.workspace.spend_on_bytes(item.text.size());
    const std::partial_ordering found = order(item, best);
    if (found == std::partial_ordering::unordered) return {};
    if (Greatest ? std::is_gt(found) : std::is_lt(found)) best = item;
  }
  return best;
}

template <bool Descending>
Value sortedness(const Arguments& given) {
  const ItemPair pair = find_disorder(given[0], Descending, given.workspace);
  if (pair && order(given[0].at(pair->first), given[0].at(pair->second)) == std::partial_ordering::unordered)
    return {};
  return Value::of_truth(!pair);
}

Value reversed(const Arguments& given) {
  std::vector<Value> items;
  for (std::size_t index = given[0].size(); index > 0; --index) items.push_back(given[0].at(index - 1));
  return given.workspace.keep(std::move(items));
}

Value flattened(const Arguments& given) {
  std::vector<Value> items;
  for (std::size_t index = 0; index < given[0].size(); ++index) {
    const Value item = given[0].at(index);
    if (!item.is(Type::list)) {
      items.push_back(item);
      continue;
    }
    given.workspace.spend_on_items(item.size());
    for (std::size_t inner = 0; inner < item.size(); ++inner) items.push_back(item.at(inner));
  }
  return given.workspace.keep(std::move(items));
}

Value values_of(const Arguments& given) {
  std::vector<Value> items;
  for (const auto& [name, value] : members_of(*given[0].json)) items.push_back(Value::of(value));
  return given.workspace.keep(std::move(items));
}

using Given = const Arguments&;

constexpr Function function_table[] = {
    {"has", "has(x.field)", "?", [](Given given) { return Value::of_truth(given[0].known()); }, true},
    {"size", "size(x)", "K", size_of},
    {"type", "type(x)", "K",
     [](Given given) { return Value::of_text(type_names.at(static_cast<std::size_t>(given[0].type))); }},
    {"matches", "s.matches(regex)", "SS", matching, true},
    {"isFormat", "s.isFormat(name)", "SS",
     [](Given given) { return Value::of_truth(given.node.format->check(given[0].text) != Conformance::no); },
     true},
    {"contains", "s.contains(t)", "SS",
     [](Given given) { return Value::of_truth(contains(given[0].text, given[1].text)); }, true},
    {"startsWith", "s.startsWith(t)", "SS",
     [](Given given) { return Value::of_truth(given[0].text.starts_with(given[1].text)); }, true},
    {"endsWith", "s.endsWith(t)", "SS",
     [](Given given) { return Value::of_truth(given[0].text.ends_with(given[1].text)); }, true},
    {"lowerAscii", "s.lowerAscii()", "S",
     [](Given given) { return given.workspace.keep(lower(given[0].text)); }},
    {"upperAscii", "s.upperAscii()", "S",
     [](Given given) { return given.workspace.keep(upper(given[0].text)); }},
    {"trim", "s.trim()", "S", [](Given given) { return Value::of_text(trim(given[0].text)); }},
    {"split", "s.split(separator)", "SS", pieces_of},
    {"replace", "s.replace(a, b)", "SSS", replaced},
    {"string", "string(x)", "K", as_string},
    {"double", "double(x)", "K", as_number},
    {"int", "int(x)", "K", as_integer},
    {"timestamp", "timestamp(s)", "S", as_seconds},
    {"abs", "abs(x)", "N", [](Given given) { return Value::of_number(std::abs(given[0].number)); }},
    {"round", "round(x)", "N", [](Given given) { return Value::of_number(std::round(given[0].number)); }},
    {"near", "near(a, b) or near(a, b, tolerance)", "NNN", nearness, true, 2},
    {"sum", "list.sum()", "L", sum_of},
    {"min", "list.min()", "L", extreme_of<false>},
    {"max", "list.max()", "L", extreme_of<true>},
    {"isUnique", "list.isUnique()", "L",
     [](Given given) { return Value::of_truth(!find_repeat(given[0], given.workspace)); }, true},
    {"isSorted", "list.isSorted()", "L", sortedness<false>, true},
    {"isSortedDescending", "list.isSortedDescending()", "L", sortedness<true>, true},
    {"reverse", "list.reverse()", "L", reversed},
    {"flatten", "list.flatten()", "L", flattened},
    {"values", "map.values()", "M", values_of},
};

}  // namespace

std::optional<double> seconds_in(std::string_view text) {
  const auto field = [](std::string_view from, std::size_t at, std::size_t width = 2) {
    return static_cast<int>(parse_integer(from.substr(std::min(at, from.size()), width)).value_or(0));
  };
  constexpr std::size_t date_length = 10;
  if (find_format(text.size() == date_length ? "date" : "date-time")->check(text) == Conformance::no)
    return std::nullopt;
  const std::chrono::sys_days day = std::chrono::year(field(text, 0, 4)) / field(text, 5) / field(text, 8);
  const std::size_t zone_at = std::min(text.find_first_of("Zz+-", date_length), text.size());
  const std::string zone = replace_all(text.substr(zone_at), ":", "");
  const int offset = (zone.starts_with('-') ? -1 : 1) * (field(zone, 1) * 60 + field(zone, 3));
  const std::int64_t minutes =
      (std::int64_t{day.time_since_epoch().count()} * 24 + field(text, 11)) * 60 + field(text, 14) - offset;
  constexpr std::size_t seconds_at = 17;
  const std::string seconds =
      zone_at > seconds_at ? replace_all(text.substr(seconds_at, zone_at - seconds_at), ",", ".") : "0";
  return static_cast<double>(minutes * 60) + parse_number(seconds).value_or(0);
}

std::span<const Function> all_functions() {
  return function_table;
}

const Function* find_function(std::string_view name) {
  const auto* found = std::ranges::find(function_table, name, &Function::name);
  return found == std::end(function_table) ? nullptr : found;
}

Value apply(const Arguments& arguments) {
  const Function& function = *arguments.node.function;
  for (std::size_t index = 0; index < arguments.node.operands.size(); ++index) {
    const Value& value = arguments[index];
    const char wanted = function.takes[index];
    const bool fits =
        wanted == 'K' ? value.known() : wanted == type_letters[static_cast<std::size_t>(value.type)];
    if (!fits && wanted != '?') return {};
    arguments.workspace.spend_on_bytes(value.text.size());
    if (wanted == 'L') arguments.workspace.spend(value.size());
  }
  return function.apply(arguments);
}

ItemPair find_repeat(const Value& list, Workspace& workspace) {
  std::unordered_multimap<std::uint64_t, std::size_t> seen;
  for (std::size_t index = 0; index < list.size(); ++index) {
    const Value item = list.at(index);
    if (!item.known()) continue;
    const std::uint64_t hash = hash_of(item, workspace);
    for (auto [twin, end] = seen.equal_range(hash); twin != end; ++twin) {
      if (equal(item, list.at(twin->second), workspace)) return std::pair(twin->second, index);
    }
    seen.emplace(hash, index);
  }
  return std::nullopt;
}

ItemPair find_disorder(const Value& list, bool descending, Workspace& workspace) {
  std::optional<std::size_t> last;
  for (std::size_t index = 0; index < list.size(); ++index) {
    const Value item = list.at(index);
    if (!item.known()) continue;
    workspace.spend_on_bytes(item.text.size());
    if (last) {
      const std::partial_ordering found = order(list.at(*last), item);
      if (!(descending ? std::is_gteq(found) : std::is_lteq(found))) return std::pair(*last, index);
    }
    last = index;
  }
  return std::nullopt;
}

}  // namespace unrest::expression
