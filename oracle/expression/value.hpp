#pragma once

#include <compare>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"

namespace unrest::expression {

// A view of a piece of the call, of a literal, or of something in a Workspace.
struct Value {
  enum class Type { unknown, boolean, number, string, list, map };

  static Value of(const Json& json);
  static Value of_truth(bool truth) { return {.number = truth ? 1.0L : 0.0L, .type = Type::boolean}; }
  static Value of_number(long double number);  // unknown unless it is finite
  static Value of_text(std::string_view text) { return {.text = text, .type = Type::string}; }

  bool is(Type wanted) const { return type == wanted; }
  bool is(bool truth) const { return type == Type::boolean && (number != 0) == truth; }
  bool known() const { return type != Type::unknown; }

  // Of a list.
  std::size_t size() const { return items != nullptr ? items->size() : json->size(); }
  Value at(std::size_t index) const { return items != nullptr ? (*items)[index] : of((*json)[index]); }

  long double number = 0;  // holds every 64-bit integer exactly
  std::string_view text;
  const Json* json = nullptr;                 // where it lies, unless it was computed
  const std::vector<Value>* items = nullptr;  // of a computed list
  Type type = Type::unknown;
};

struct TooCostly : std::exception {};

// Owns what one evaluation computes, and counts its work, which bounds its time and memory alike.
class Workspace {
 public:
  static constexpr std::size_t most_steps = 10'000'000;

  // These throw TooCostly.
  void spend(std::size_t steps) {
    spent_ += steps;
    if (spent_ > most_steps) throw TooCostly();
  }
  void spend_on_bytes(std::size_t bytes) { spend(bytes / bytes_a_step); }
  void spend_on_items(std::size_t items) { spend(items * sizeof(Value) / bytes_a_step); }

  Value keep(std::string text);
  Value keep(std::vector<Value> items);

 private:
  static constexpr std::size_t bytes_a_step = 16;

  std::size_t spent_ = 0;
  std::vector<std::unique_ptr<std::string>> texts_;
  std::vector<std::unique_ptr<std::vector<Value>>> lists_;
};

// Inside a list or a map, null is a value like any other.
bool equal(const Value& left, const Value& right, Workspace& workspace);
// Only two numbers, two strings or two booleans have an order.
std::partial_ordering order(const Value& left, const Value& right);
std::uint64_t hash_of(const Value& value, Workspace& workspace);

bool is_whole(long double number);
std::string number_text(long double number);

}  // namespace unrest::expression
