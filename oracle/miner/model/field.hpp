#pragma once

#include <array>
#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/miner/model/distinct.hpp"
#include "oracle/miner/model/roles.hpp"
#include "specs/schema/shape.hpp"

namespace unrest::mining {

// How a value reads. A `decimal` and a `moment` are strings.
enum class Reading { none, flag, number, decimal, moment, text, list, object };

// A field's value in the row at hand.
struct Cell {
  const Json* json = nullptr;  // null when it is absent or null
  Reading reading = Reading::none;
  std::string_view text;     // of a string or a whole number
  double number = NAN;       // also a decimal's value, a moment's seconds and a list's size
  std::uint64_t hash = 0;    // the same for 12 and "12"
  std::uint64_t entity = 0;  // of an object with an id
  bool blank = false;        // a stand-in for null, such as "N/A"
  bool asked = false;        // the request held the same value
  bool familiar = false;     // the field has had it before
  std::array<char, 24> digits{};

  void read(const Json& value);
  bool real() const { return json != nullptr && !blank; }
};

enum class Source { input, body, header };

struct Field;

// What is seen together: the top of a call, or one element of a list with all that lies around it.
struct Scope {
  Scope* parent = nullptr;
  Field* list = nullptr;  // or map, in the parent
  Field* element = nullptr;
  std::size_t index = 0;
  std::string variable;  // that stands for the element
};

// One place in an operation's requests or answers. Nested objects share their holder's scope.
struct Field {
  std::size_t index = 0;
  std::string name;  // an element goes by its list's
  Words words;
  Roles roles = 0;
  Source source = Source::body;
  std::string expression;  // "item.price"
  std::string path;        // "response.items[].price"
  std::string pointer;     // of an input, in a request's values
  Scope* scope = nullptr;
  Field* holder = nullptr;  // the object that it is a member of
  std::map<std::string, Field*, std::less<>> members;
  Scope* elements = nullptr;
  std::size_t depth = 0;

  Shape shape;
  std::vector<std::string> declared_members;  // sorted
  bool declared = true;
  bool identified = false;  // it is an object that has had an id
  bool crowded = false;     // it has had so many undeclared members that their names must be data

  Cell cell;
  // Its values in the elements of the list at hand, with a null `json` where one lacks it.
  struct Entry {
    const Json* json = nullptr;
    double number = NAN;
    std::uint64_t hash = 0;
  };
  std::vector<Entry> column;

  Types types = 0;                  // that it has had, with all numbers as one
  Reading reading = Reading::none;  // `text` once strings of two sorts were seen
  std::uint64_t occurrences = 0;
  std::uint64_t blanks = 0;  // of those
  std::vector<std::string> stand_ins;
  std::string first_text;
  Distinct values;
  Recent recent;
  std::size_t written_values = 0;  // those of `values` that we had written, whole or in part
  std::size_t copied_values = 0;   // whole

  bool is(Roles any) const { return (roles & any) != 0; }
  bool is_input() const { return source == Source::input; }
  bool has_one_type() const { return types == type::number || (types & (types - 1)) == 0; }
  bool is_string() const { return types == type::string; }
  bool is_scalar() const { return (types & ~type::scalar) == 0; }
  bool is_amount() const { return reading == Reading::number || reading == Reading::decimal; }
  bool is_measurable() const { return is_amount() || reading == Reading::moment || reading == Reading::list; }
  bool is_element() const { return scope->element == this; }
  // The object or list that it lies in.
  const Field* container() const { return is_element() ? scope->list : holder; }
  // Whether it, or anything that it lies in, has one of the roles.
  bool lies_in(Roles any) const { return is(any) || (container() != nullptr && container()->lies_in(any)); }
  // False if an expression could not rely on its type, or on the way to it.
  bool is_steady() const;
};

}  // namespace unrest::mining
