#include "core/json/pointer.hpp"

#include "core/text/text.hpp"

namespace unrest {
namespace {

const Json* step_into(const Json& parent, const std::string& step) {
  if (!parent.is_array()) return find_member(parent, step);
  const auto index = static_cast<std::size_t>(parse_integer(step).value_or(-1));
  return index < parent.size() ? &parent[index] : nullptr;
}

}  // namespace

std::string pointer_to(std::string_view parent, std::string_view name) {
  std::string pointer(parent);
  pointer += '/';
  for (const char c : name) {
    if (c == '~' || c == '/') {
      pointer += c == '~' ? "~0" : "~1";
    } else {
      pointer += c;
    }
  }
  return pointer;
}

std::string pointer_to(std::string_view parent, std::size_t index) {
  return pointer_to(parent, std::to_string(index));
}

std::vector<std::string> pointer_steps(std::string_view pointer) {
  if (pointer.empty()) return {};
  std::vector<std::string> steps = split(pointer.substr(pointer.starts_with('/') ? 1 : 0), "/");
  for (std::string& step : steps) {
    if (has(step, '~')) step = replace_all(replace_all(step, "~1", "/"), "~0", "~");
  }
  return steps;
}

std::string_view pointer_parent(std::string_view pointer) {
  return has(pointer, '/') ? pointer.substr(0, pointer.rfind('/')) : "";
}

const Json* find_at(const Json& root, std::string_view pointer) {
  const Json* at = &root;
  for (const std::string& step : pointer_steps(pointer)) {
    if (at != nullptr) at = step_into(*at, step);
  }
  return at;
}

Json* find_at(Json& root, std::string_view pointer) {
  return const_cast<Json*>(find_at(std::as_const(root), pointer));
}

bool set_at(Json& root, std::string_view pointer, Json value) {
  if (Json* existing = find_at(root, pointer)) {
    *existing = std::move(value);
    return true;
  }
  Json* parent = find_at(root, pointer_parent(pointer));
  if (parent == nullptr || !parent->is_object()) return false;
  (*parent)[pointer_steps(pointer).back()] = std::move(value);
  return true;
}

bool erase_at(Json& root, std::string_view pointer) {
  if (pointer.empty() || find_at(root, pointer) == nullptr) return false;
  Json& parent = *find_at(root, pointer_parent(pointer));
  const std::string last = pointer_steps(pointer).back();
  if (parent.is_object()) {
    parent.erase(last);
  } else {
    parent.erase(static_cast<std::size_t>(parse_integer(last).value_or(0)));
  }
  return true;
}

}  // namespace unrest
