#include "specs/schema/value_checks.hpp"

#include <cmath>
#include <unordered_map>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "specs/schema/formats.hpp"
#include "specs/schema/keywords.hpp"

namespace unrest {
namespace {

// The shortest decimal that reads back as the number, as digits and a power of ten.
std::pair<std::uint64_t, int> as_decimal(const Json& number) {
  if (number.is_number_integer()) return {static_cast<std::uint64_t>(std::fabs(exact_number(number))), 0};
  const std::string text = fmt::format("{}", std::fabs(number.get<double>()));
  const auto [mantissa, power] = cut(text, "e");
  const auto [whole, fraction] = cut(mantissa, ".");
  const auto digits = parse_integer(std::string(whole).append(fraction)).value_or(0);
  const auto exponent = parse_integer(replace_all(power, "+", "")).value_or(0);
  return {digits, static_cast<int>(exponent) - static_cast<int>(fraction.size())};
}

// In decimal, as the author meant it: 0.3 is a multiple of 0.1, though no double is.
bool is_multiple(const Json& number, double step) {
  __extension__ using Wide = unsigned __int128;
  const auto [digits, exponent] = as_decimal(number);
  const auto [step_digits, step_exponent] = as_decimal(step);
  Wide divisor = step_digits;
  for (int shift = exponent; shift < step_exponent && divisor <= digits; ++shift) divisor *= 10;
  Wide rest = digits % divisor;
  for (int shift = step_exponent; shift < exponent; ++shift) rest = rest * 10 % divisor;
  return rest == 0;
}

bool has_duplicates(const Json& array) {
  std::unordered_multimap<std::uint64_t, const Json*> seen;
  for (const Json& item : array) {
    const std::uint64_t hash = json_hash(item);
    const auto [first, last] = seen.equal_range(hash);
    if (std::any_of(first, last, [&](const auto& other) { return json_equal(*other.second, item); }))
      return true;
    seen.emplace(hash, &item);
  }
  return false;
}

class ValueCheck {
 public:
  ValueCheck(const Schema& schema, const Json& value, Role role, const Complain& complain)
      : schema_(schema), value_(value), role_(role), complain_(complain) {}

  void run() const {
    if (!check_type() || !check_choices()) return;
    if (value_.is_number()) check_number();
    if (value_.is_string()) check_string(string_of(value_));
    if (value_.is_object()) check_size(value_.size(), schema_.property_count, "Properties", "field");
    if (value_.is_array()) check_size(value_.size(), schema_.item_count, "Items", "item");
    if (value_.is_array() && schema_.unique_items && has_duplicates(value_)) {
      complain_(Fit::no, "uniqueItems", [] { return "holds an item twice"; });
    }
    if (schema_.describes && !is_well_formed_schema(value_, *schema_.describes)) {
      complain_(Fit::no, "$ref", [] { return "is not a well-formed JSON Schema"; });
    }
  }

 private:
  void is_not(Fit fit, std::string_view keyword, const std::function<std::string()>& wanted) const {
    complain_(fit, keyword, [&] { return "is " + quote_value(value_) + ", " + wanted(); });
  }

  bool check_type() const {
    if (schema_.types == 0) {
      complain_(Fit::no, "false", [] { return "is not allowed"; });
      return false;
    }
    const Types allowed = schema_.types | (schema_.nullable ? type::null : 0);
    const bool fits = (type_of(value_) & allowed) != 0;
    // Draft 4, and so OpenAPI before 3.1, calls 1.0 no integer. Later drafts and most servers do.
    const bool disputed = fits && value_.is_number_float() && (allowed & type::fraction) == 0 &&
                          schema_.scope != nullptr && schema_.scope->dialect <= Dialect::draft4;
    if (!fits || disputed) {
      is_not(fits && role_ != Role::plain ? Fit::maybe : Fit::no, "type",
             [&] { return "not " + describe_types(allowed); });
    }
    return fits;
  }

  bool check_choices() const {
    const auto equal = [&](const Json& choice) { return json_equal(choice, value_); };
    if (!schema_.choices || std::ranges::any_of(*schema_.choices, equal)) return true;
    is_not(Fit::no, "enum", [&] {
      std::vector<std::string> quoted;
      for (const Json& choice : *schema_.choices) quoted.push_back(quote_value(choice));
      return (quoted.size() == 1 ? "not " : "not one of ") + shorten(join(quoted, ", "), 80);
    });
    return false;
  }

  void check_number() const {
    const long double number = exact_number(value_);
    if (const auto& low = schema_.minimum; low && !low->admits_from_below(number)) {
      is_not(Fit::no, "minimum",
             [&] { return (low->exclusive ? "not above " : "below the minimum of ") + quote(*low); });
    }
    if (const auto& high = schema_.maximum; high && !high->admits_from_above(number)) {
      is_not(Fit::no, "maximum",
             [&] { return (high->exclusive ? "not below " : "above the maximum of ") + quote(*high); });
    }
    if (schema_.multiple_of && !is_multiple(value_, *schema_.multiple_of)) {
      is_not(Fit::no, "multipleOf",
             [&] { return fmt::format("not a multiple of {}", *schema_.multiple_of); });
    }
    const long double limit = schema_.format == "int32" ? 0x1p31L : 0x1p63L;
    if (role_ != Role::plain && is_one_of(schema_.format, {"int32", "int64"}) &&
        (number < -limit || number >= limit)) {
      is_not(format_breach(), "format", [&] { return "outside the range of " + schema_.format; });
    }
  }

  void check_string(const std::string& text) const {
    if (schema_.length.least > 0 || text.size() > schema_.length.most) {
      check_size(schema_.format == "binary" ? text.size() : count_characters(text), schema_.length, "Length",
                 "character");
    }
    if (schema_.pattern) {
      if (const auto matches = schema_.pattern->matches(text); matches != true) {
        is_not(matches ? Fit::no : Fit::maybe, "pattern", [&] {
          return (matches ? "which does not match " : "past the cost limit for matching ") +
                 shorten(schema_.pattern->source(), 60);
        });
      }
    }
    // A value that the enum lists is meant, whatever the format beside it says.
    const bool asserted = role_ != Role::plain && !schema_.format.empty() && !schema_.choices;
    const StringFormat* format = asserted ? find_format(schema_.format) : nullptr;
    if (const Conformance verdict = format != nullptr ? format->check(text) : Conformance::yes;
        verdict != Conformance::yes) {
      is_not(verdict == Conformance::no ? format_breach() : Fit::maybe, "format",
             [&] { return "not " + std::string(format->description); });
    }
  }

  void check_size(std::size_t size, SizeRange range, std::string_view of, std::string_view noun) const {
    if (range.admits(size)) return;
    const bool few = size < range.least;
    complain_(Fit::no, (few ? "min" : "max") + std::string(of), [&] {
      return fmt::format("has {}, {} than {}", counted(size, noun), few ? "fewer" : "more",
                         few ? range.least : range.most);
    });
  }

  // An API must keep to the formats that it declares, but need not enforce them.
  Fit format_breach() const { return role_ == Role::response ? Fit::no : Fit::maybe; }
  static std::string quote(const Bound& bound) { return fmt::format("{}", static_cast<double>(bound.value)); }

  const Schema& schema_;
  const Json& value_;
  Role role_;
  const Complain& complain_;
};

}  // namespace

void check_value(const Schema& schema, const Json& value, Role role, const Complain& complain) {
  ValueCheck(schema, value, role, complain).run();
}

std::string quote_value(const Json& value) {
  if (value.is_structured()) return describe_types(type_of(value));
  return json_text(value.is_string() ? Json(shorten(string_of(value), 40)) : value);
}

}  // namespace unrest
