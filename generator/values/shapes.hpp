#pragma once

#include <string>
#include <string_view>

#include "core/random.hpp"
#include "core/time.hpp"

namespace unrest::lexicon {

// What a value is made for.
struct Occasion {
  Random& random;
  Day today;
  std::string_view name;
};

// Fills in a shape, such as "{word}@example.com" or "v{#}|latest". A bar separates alternatives, {###}
// is three digits, {xx} two hexadecimal ones, and any other word in braces names a row of `makers`.
std::string fill_shape(std::string_view shape, const Occasion& occasion);

// Whether the name says where in time it lies, as "start_time" does and "response_time" does not.
bool names_a_period(std::string_view name);
// A moment that suits the name. Every start lies before every end, and every expiry in the future.
Instant moment_for(const Occasion& occasion);

// Whether `word` is among the space-separated `words`.
bool lists_word(std::string_view words, std::string_view word);

}  // namespace unrest::lexicon
