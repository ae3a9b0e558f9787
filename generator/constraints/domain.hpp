#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generator/values/maker.hpp"
#include "specs/dependencies/names.hpp"

namespace unrest {

// What an input that a rule names may hold.
struct InputDomain : DeclaredInput {
  // What it may hold besides its choices. From `integer` on, that is a range of magnitudes.
  enum class Range { none, text, integer, real, date, date_time };

  // Of the years 1 and 9999.
  static constexpr long double first_day = -719'162;
  static constexpr long double last_day = 2'932'896;

  // `content` is as for declared_input.
  static InputDomain of(const Operation& operation, const std::string& pointer,
                        std::optional<std::size_t> content = std::nullopt);

  bool is_measured() const { return range >= Range::integer; }
  bool admits(const Json& value) const;
  // The value in this input's own type, if it may hold it.
  std::optional<Json> fitted(const Json& value) const;
  // The value nearest to that magnitude; null unless it is measured.
  Json nearest(long double magnitude) const;
  // A believable value that is not blank; an object, if it is to hold other inputs.
  Json sample(ValueMaker& maker, bool as_object = false) const;
  // A value that is LIKE the pattern, with `filler` for one of its stars.
  std::optional<Json> like(std::string_view pattern, std::string_view filler, Random& random) const;

  std::string pointer;
  std::vector<Json> choices;  // its enum, or else the values that rules single out
  Range range = Range::text;
  bool range_is_guessed = false;  // it is any text to its schema, but a rule measures it
};

// Of the inputs that the rules name and of what holds them, each after its holder.
std::vector<InputDomain> domains_of(const Operation& operation,
                                    std::optional<std::size_t> content = std::nullopt);

// The parameter, body or field that holds an input; empty if it is itself a parameter or the body.
std::string holder_of(std::string_view pointer);

}  // namespace unrest
