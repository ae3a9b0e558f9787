#include "cli/syntax/flags.hpp"

#include <fmt/format.h>

#include "core/problem.hpp"
#include "core/text/text.hpp"

namespace unrest {

std::uint64_t number_for_flag(const std::string& names, const std::string& given, std::int64_t least,
                              std::int64_t most) {
  const auto parsed = parse_integer(given);
  if (!parsed || *parsed < least || *parsed > most) {
    const std::string range =
        most == INT64_MAX ? fmt::format("from {} up", least) : fmt::format("from {} to {}", least, most);
    throw Fatal(
        {names.substr(names.find("--")), "\"" + given + "\" will not do", "give a whole number " + range});
  }
  return static_cast<std::uint64_t>(*parsed);
}

Flags& Flags::group(std::string name) {
  group_ = std::move(name);
  return *this;
}

Flags& Flags::each(const std::string& names, const std::string& kind, const std::string& help,
                   const std::function<void(const std::string&)>& take) {
  declared_.push_back({names, Flag::Takes::value, kind, help, group_, take});
  return *this;
}

Flags& Flags::text(const std::string& names, const std::string& kind, std::string& value,
                   const std::string& help) {
  return each(names, kind, help, [&value](const std::string& given) { value = given; });
}

Flags& Flags::texts(const std::string& names, const std::string& kind, std::vector<std::string>& values,
                    const std::string& help) {
  return each(names, kind, help, [&values](const std::string& given) { values.push_back(given); });
}

Flags& Flags::rest(const std::string& name, std::vector<std::string>& values, const std::string& help) {
  texts(name, "", values, help);
  declared_.back().takes = Flag::Takes::rest;
  return *this;
}

Flags& Flags::list(const std::string& names, std::vector<std::string>& values, const std::string& help) {
  return each(names, "LIST", help, [&values](const std::string& given) {
    for (const std::string& value : split(given, ",")) values.emplace_back(trim(value));
  });
}

Flags& Flags::flag(const std::string& names, bool& value, const std::string& help) {
  each(names, "", help, [&value](const std::string& /*given*/) { value = true; });
  declared_.back().takes = Flag::Takes::nothing;
  return *this;
}

}  // namespace unrest
