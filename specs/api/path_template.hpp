#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/http/message.hpp"

// Paths as documents write them: "/pets/{id}/photo.{format}".
namespace unrest {

std::vector<std::string> path_parameter_names(std::string_view path);
// Puts text, already escaped, in place of each parameter in turn, and escapes the rest.
std::string fill_path(std::string_view path, const std::vector<std::string>& values);
// The text, still escaped, that stands in `actual` for each parameter.
std::optional<std::vector<std::string>> match_path(std::string_view path, std::string_view actual);
// What stands between a parameter and the one before it, if they share a segment.
std::optional<std::string> joint_before(std::string_view path, std::size_t parameter);
// Without the parameters' names, so that "/pets/{id}" and "/pets/{petId}" compare equal.
std::string path_outline(std::string_view path);

}  // namespace unrest
