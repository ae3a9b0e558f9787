#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"

// JSON Pointers (RFC 6901) as plain text. None of these throws.
namespace unrest {

std::string pointer_to(std::string_view parent, std::string_view name);
std::string pointer_to(std::string_view parent, std::size_t index);
std::vector<std::string> pointer_steps(std::string_view pointer);
std::string_view pointer_parent(std::string_view pointer);

const Json* find_at(const Json& root, std::string_view pointer);
Json* find_at(Json& root, std::string_view pointer);
// Both need the parent to exist, and say whether they changed anything.
bool set_at(Json& root, std::string_view pointer, Json value);
bool erase_at(Json& root, std::string_view pointer);

}  // namespace unrest
