#include "specs/api/path_template.hpp"

#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

struct PathPieces {
  std::vector<std::string> literals;  // one before each parameter, and one after the last
  std::vector<std::string> names;
};

PathPieces split_path(std::string_view path) {
  PathPieces pieces;
  for (;;) {
    const auto [literal, rest] = cut(path, "{");
    if (!has(rest, '}')) break;
    pieces.literals.emplace_back(literal);
    pieces.names.emplace_back(cut(rest, "}").first);
    path = cut(rest, "}").second;
  }
  pieces.literals.emplace_back(path);
  return pieces;
}

std::string escape_literal(std::string_view literal) {
  return percent_encode(literal, "/!$&'()*+,;=:@%");
}

// Some documents tell two operations on one path apart by a query or a fragment.
std::string_view without_suffix(std::string_view path) {
  return path.substr(0, path.find_first_of("?#"));
}

}  // namespace

std::vector<std::string> path_parameter_names(std::string_view path) {
  return split_path(without_suffix(path)).names;
}

std::string fill_path(std::string_view path, const std::vector<std::string>& values) {
  const PathPieces pieces = split_path(without_suffix(path));
  std::string filled = escape_literal(pieces.literals[0]);
  for (std::size_t i = 0; i < pieces.names.size(); ++i)
    filled += values.at(i) + escape_literal(pieces.literals[i + 1]);
  return filled;
}

std::optional<std::vector<std::string>> match_path(std::string_view path, std::string_view actual) {
  const PathPieces pieces = split_path(without_suffix(path));
  const std::string start = escape_literal(pieces.literals[0]);
  if (!actual.starts_with(start)) return std::nullopt;
  actual.remove_prefix(start.size());
  std::vector<std::string> values;
  for (std::size_t i = 1; i < pieces.literals.size(); ++i) {
    const std::string literal = escape_literal(pieces.literals[i]);
    const bool last = i + 1 == pieces.literals.size();
    const std::size_t end = last ? actual.rfind(literal) : actual.find(literal);
    if (end == std::string_view::npos || has(actual.substr(0, end), '/')) return std::nullopt;
    values.emplace_back(actual.substr(0, end));
    actual.remove_prefix(end + literal.size());
  }
  return actual.empty() ? std::optional(values) : std::nullopt;
}

std::optional<std::string> joint_before(std::string_view path, std::size_t parameter) {
  const std::string literal = split_path(without_suffix(path)).literals.at(parameter);
  if (parameter == 0 || has(literal, '/')) return std::nullopt;
  return escape_literal(literal);
}

std::string path_outline(std::string_view path) {
  return join(split_path(without_suffix(path)).literals, "{}");
}

}  // namespace unrest
