#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/problem.hpp"

// These never quote the text, which may hold a secret.
namespace unrest {

struct YamlError {
  std::string_view reason;  // in yaml-cpp's words
  std::size_t offset;
  std::size_t last_value_offset;  // where the last thing that was understood starts
};

// Says what the author probably did, and where: often some lines before the parser noticed.
Problem explain_yaml_error(const std::string& name, std::string_view text, const YamlError& error);

// A problem if a quote opens at `offset` and is never closed.
std::optional<Problem> find_unclosed_quote(const std::string& name, std::string_view text,
                                           std::size_t offset);

}  // namespace unrest
