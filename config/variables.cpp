#include "config/variables.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

// Keeps many references to one large variable from filling the memory.
constexpr std::size_t max_filled_bytes = 16 << 20;

bool is_variable_name(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) &&
         std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '_'; });
}

Problem malformed_reference() {
  return {"", "${ does not start a reference to a variable",
          "write ${NAME} or ${NAME:-default}, or $${ for the characters themselves"};
}

Result<std::string> value_of_reference(std::string_view reference, const Surroundings& surroundings,
                                       NamedValues& used) {
  const auto [name, fallback] = cut(reference, ":-");
  if (!is_variable_name(name) || contains(fallback, "${")) return malformed_reference();
  const std::string value_name(name);
  const std::optional<std::string> value = surroundings.variable(value_name);
  if (value && !value->empty()) {
    add_once(used, {value_name, *value});
    return *value;
  }
  if (value || name != reference) return std::string(fallback);
  return Problem{"", fmt::format("the variable {} is not set", name),
                 fmt::format("export it, or give a default as in ${{{}:-value}}", name)};
}

}  // namespace

Result<std::string> fill_variables(std::string_view text, const Surroundings& surroundings,
                                   NamedValues& used) {
  std::string filled;
  for (std::size_t at = text.find("${"); at != std::string_view::npos; at = text.find("${")) {
    const std::string_view before = text.substr(0, at);
    text.remove_prefix(at + 2);
    filled += before;
    if (before.ends_with('$')) {
      filled += '{';
      continue;
    }
    if (!has(text, '}')) return malformed_reference();
    const auto [reference, rest] = cut(text, "}");
    const Result<std::string> value = value_of_reference(reference, surroundings, used);
    if (!value) return value.problem();
    filled += *value;
    text = rest;
    if (filled.size() > max_filled_bytes) {
      return Problem{"", fmt::format("the value grows past the limit of {} MiB", max_filled_bytes >> 20),
                     "shorten it"};
    }
  }
  return filled.append(text);
}

}  // namespace unrest
