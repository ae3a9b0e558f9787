#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace unrest {

// What Unrest may change. Each level includes those before it.
enum class Writes { none, own, add, all };

constexpr std::array<std::string_view, 4> writes_names = {"none", "own", "add", "all"};

constexpr std::string_view name_of(Writes writes) {
  return writes_names.at(static_cast<std::size_t>(writes));
}

constexpr std::optional<Writes> parse_writes(std::string_view name) {
  for (const Writes writes : {Writes::none, Writes::own, Writes::add, Writes::all}) {
    if (name_of(writes) == name) return writes;
  }
  return std::nullopt;
}

}  // namespace unrest
