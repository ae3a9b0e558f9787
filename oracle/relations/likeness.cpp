#include "oracle/relations/likeness.hpp"

#include <cmath>
#include <limits>

#include "core/http/url.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// From here up, a column may saturate or lose digits.
constexpr long double largest_safe_number = 32767;
constexpr long double float_precision = 1e-6;

// Text that no server has a reason to escape, render or transliterate.
bool is_tame_text(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char c) { return is_alphanumeric(c) || contains(" .,-_:/@", {&c, 1}); });
}

std::string letters_and_digits(std::string_view text) {
  std::string kept = lower(text);
  std::erase_if(kept, [](char c) { return !is_alphanumeric(c); });
  return kept;
}

bool are_alike_texts(const std::string& left, const std::string& right) {
  if (!is_tame_text(left) || !is_tame_text(right)) return true;
  const std::string one = letters_and_digits(left);
  const std::string other = letters_and_digits(right);
  if (contains(one, other) || contains(other, one)) return true;
  const auto first = parse_number(left);
  const auto second = parse_number(right);
  if (first && second) return are_alike(*first, *second);
  // A summary may link to another size of a picture, or to another host.
  return is_http_url(left) && is_http_url(right);
}

bool are_alike_numbers(const Json& left, const Json& right) {
  const long double gap = std::fabs(exact_number(left) - exact_number(right));
  const long double larger = std::max(std::fabs(exact_number(left)), std::fabs(exact_number(right)));
  const bool rounded = gap < 1 || (larger > largest_safe_number && gap / larger < float_precision);
  return rounded || larger > std::numeric_limits<std::int32_t>::max();
}

// A summary may show only some of the elements, and a server may add its own.
bool is_part_of(const Json& some, const Json& all) {
  return std::ranges::all_of(some, [&](const Json& element) {
    return std::ranges::any_of(all, [&](const Json& other) { return are_alike(element, other); });
  });
}

}  // namespace

bool is_volatile(std::string_view name) {
  return contains_any(plain_name(name),
                      {"updated", "modified", "changed", "edited", "version", "revision", "etag", "serial",
                       "last", "time", "expire", "token", "secret", "passw", "hash"});
}

bool is_state_name(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() &&
         is_one_of(words.back(), {"state", "status", "phase", "stage", "visibility", "type", "kind"});
}

bool is_unset(const Json& value) {
  if (value.is_string()) return trim(string_of(value)).empty() || string_of(value).starts_with("0001-01-01");
  return value.empty() || value == false || value == 0;
}

bool looks_dated(const Json& value) {
  constexpr std::string_view mask = "0000-00-00";
  return value.is_string() &&
         std::ranges::equal(string_of(value).substr(0, mask.size()), mask,
                            [](char c, char wanted) { return wanted == '0' ? is_digit(c) : c == wanted; });
}

bool is_flat(const Json& value) {
  return !value.is_object() && std::ranges::none_of(elements_of(value), &Json::is_structured);
}

bool are_alike(const Json& left, const Json& right) {
  if (left.is_number() && right.is_number()) return are_alike_numbers(left, right);
  if (left.type() != right.type() || left == right) return true;
  if (looks_dated(left) && looks_dated(right)) return true;
  if (left.is_string()) return are_alike_texts(string_of(left), string_of(right));
  return left.is_array() && (is_part_of(left, right) || is_part_of(right, left));
}

}  // namespace unrest
