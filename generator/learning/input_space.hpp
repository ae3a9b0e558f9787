#pragma once

#include <bitset>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "specs/api/operation.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {

// What a learner sees of an input's value. Of a `free` one it sees only whether it was sent.
enum class Scale { free, choice, whole, real, date, date_time };

struct Variable {
  std::string pointer;
  std::string name;
  Shape shape;
  Scale scale = Scale::free;
  bool required = false;              // whenever its parent is sent
  std::optional<std::size_t> parent;  // the object that it is a field of
  std::vector<Json> choices;
  bool open = false;  // its choices are our guesses, and any other text is allowed too

  bool is_numeric() const { return scale >= Scale::whole; }
  bool is_time() const { return scale >= Scale::date; }
  double per_day() const { return scale == Scale::date ? 1 : 86'400; }
  double cell_of(const Json& value) const;
  // The nearest number that its schema allows.
  double clamp(double number) const;
};

// A request as one number for each variable: a choice's index, a number, a date in days or a time in seconds,
// and 0 for a free value. So it holds none of the user's text.
using Point = std::vector<double>;

constexpr double unsent = std::numeric_limits<double>::quiet_NaN();
constexpr double unlisted_choice = -1;
inline bool is_sent(double cell) {
  return !std::isnan(cell);
}

inline bool same_cell(double left, double right) {
  return left == right || (!is_sent(left) && !is_sent(right));
}

// A numeric variable, or the sum or difference of two.
struct Measure {
  std::size_t first = 0;
  std::size_t second = 0;
  int sign = 0;  // of the second; 0 where there is none

  // `unsent` unless all that it takes were sent.
  double at(const Point& point) const { return point[first] + (sign == 0 ? 0 : sign * point[second]); }
  bool operator==(const Measure&) const = default;
};

// The inputs of an operation that rules may tie together: its parameters but those in the path, and the
// fields of its body down to the second level.
class InputSpace {
 public:
  static constexpr std::size_t most_variables = 96;
  static constexpr std::size_t most_choices = 32;  // a longer enum counts as free text
  static constexpr std::size_t most_related = 10;  // numeric variables that are measured in pairs

  // The values at `fixed` pointers are the user's, and are not looked at.
  explicit InputSpace(const Operation& operation, const std::vector<std::string>& fixed = {});

  std::size_t size() const { return variables_.size(); }
  const Variable& operator[](std::size_t index) const { return variables_[index]; }
  const std::vector<Measure>& measures() const { return measures_; }
  // Whether there is room for a rule between two of its variables.
  bool can_have_rules() const;
  // Above 0 where their names share words, or the description of one names the other. Rules mostly join such
  // inputs.
  double kinship(std::size_t left, std::size_t right) const { return kinship_[left * size() + right]; }
  // Changes when points of this space would mean something else.
  std::uint64_t fingerprint() const;

  Point read(const Json& values) const;
  // What stands in a request for that cell; nothing where any value does.
  std::optional<Json> value_of(std::size_t index, double cell) const;

 private:
  void add(std::string pointer, std::string name, const Shape& shape, bool required,
           std::optional<std::size_t> parent = {});
  void add_fields(const std::string& pointer, const Shape& shape, std::optional<std::size_t> parent);
  void guess_choices();
  void list_measures();
  void find_kin();

  std::vector<Variable> variables_;  // parents first
  std::vector<float> kinship_;
  std::vector<Measure> measures_;
};

using VariableSet = std::bitset<InputSpace::most_variables>;

}  // namespace unrest
