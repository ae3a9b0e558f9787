#include "oracle/expression/value.hpp"

#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "core/random.hpp"

namespace unrest::expression {

using Type = Value::Type;

Value Value::of(const Json& json) {
  Value value;
  if (json.is_string()) value = of_text(string_of(json));
  if (json.is_number()) value = of_number(exact_number(json));
  if (json.is_boolean()) value = of_truth(json.get<bool>());
  if (json.is_structured()) value.type = json.is_array() ? Type::list : Type::map;
  value.json = &json;
  return value;
}

Value Value::of_number(long double number) {
  return std::isfinite(number) ? Value{.number = number, .type = Type::number} : Value{};
}

Value Workspace::keep(std::string text) {
  spend_on_items(1);
  spend_on_bytes(text.size());
  return Value::of_text(*texts_.emplace_back(std::make_unique<std::string>(std::move(text))));
}

Value Workspace::keep(std::vector<Value> items) {
  spend_on_items(items.size() + 1);
  lists_.push_back(std::make_unique<std::vector<Value>>(std::move(items)));
  return {.items = lists_.back().get(), .type = Type::list};
}

bool equal(const Value& left, const Value& right, Workspace& workspace) {
  workspace.spend(1);
  if (left.type != right.type) return false;
  if (left.is(Type::map)) {
    return std::ranges::equal(
        members_of(*left.json), members_of(*right.json), [&](const auto& a, const auto& b) {
          return a.first == b.first && equal(Value::of(a.second), Value::of(b.second), workspace);
        });
  }
  if (left.is(Type::list)) {
    if (left.size() != right.size()) return false;
    for (std::size_t index = 0; index < left.size(); ++index) {
      if (!equal(left.at(index), right.at(index), workspace)) return false;
    }
    return true;
  }
  workspace.spend_on_bytes(std::min(left.text.size(), right.text.size()));
  return left.number == right.number && left.text == right.text;
}

std::partial_ordering order(const Value& left, const Value& right) {
  if (left.type != right.type) return std::partial_ordering::unordered;
  if (left.is(Type::string)) return left.text <=> right.text;
  if (left.is(Type::number) || left.is(Type::boolean)) return left.number <=> right.number;
  return std::partial_ordering::unordered;
}

std::uint64_t hash_of(const Value& value, Workspace& workspace) {
  workspace.spend(1);
  workspace.spend_on_bytes(value.text.size());
  std::uint64_t hash =
      stable_hash(value.text) ^ std::bit_cast<std::uint64_t>(static_cast<double>(value.number) + 0.0);
  const auto mix = [&](const Value& part) { hash = Random(hash ^ hash_of(part, workspace)).bits(); };
  for (std::size_t index = 0; value.is(Type::list) && index < value.size(); ++index) mix(value.at(index));
  if (value.is(Type::map)) {
    for (const auto& [name, held] : members_of(*value.json)) mix(Value::of(held));
  }
  return hash;
}

bool is_whole(long double number) {
  return std::trunc(number) == number && std::abs(number) < 0x1p64L;
}

std::string number_text(long double number) {
  if (!is_whole(number)) return fmt::format("{}", static_cast<double>(number));
  return (number < 0 ? "-" : "") + std::to_string(static_cast<std::uint64_t>(std::abs(number)));
}

}  // namespace unrest::expression
