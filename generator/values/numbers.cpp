#include "generator/values/numbers.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

// The least and greatest numbers of a shape, both included.
std::pair<long double, long double> number_range(const Shape& shape, bool whole) {
  const long double limit = shape.format == "int32" ? 0x1p31L : whole ? 0x1p63L : 1e300L;
  long double low = shape.format.starts_with("uint") ? 0 : -limit;
  long double high = limit - 1;
  const long double span =
      shape.minimum && shape.maximum ? shape.maximum->value - shape.minimum->value : limit;
  // Far from zero, a double cannot tell a hundredth.
  const auto gap = [&](long double bound) {
    return whole ? 1 : std::min(std::max(0.01L, std::fabs(bound) * 1e-15L), span / 4);
  };
  if (const auto& bound = shape.minimum) {
    low = std::max(low, whole ? std::floor(bound->value) : bound->value);
    if (!bound->admits_from_below(low)) low += gap(low);
  }
  if (const auto& bound = shape.maximum) {
    high = std::min(high, whole ? std::ceil(bound->value) : bound->value);
    if (!bound->admits_from_above(high)) high -= gap(high);
  }
  return {low, std::max(low, high)};
}

}  // namespace

Json json_number(long double number) {
  if (number != std::floor(number) || number < -0x1p63L || number >= 0x1p64L)
    return static_cast<double>(number);
  return number < 0x1p63L ? Json(static_cast<std::int64_t>(number))
                          : Json(static_cast<std::uint64_t>(number));
}

Json nearest_number(const Shape& shape, bool whole, long double wish) {
  const auto [low, high] = number_range(shape, whole);
  const long double number = std::clamp(whole ? std::round(wish) : wish, low, high);
  if (!shape.multiple_of) return json_number(number);

  // Twelve digits, so that 3 times 0.1 is 0.3.
  const auto tidy = [](long double product) -> long double {
    const bool exact = std::fabs(product) >= 1e11L;
    return exact ? std::round(product)
                 : parse_number(fmt::format("{:.12g}", static_cast<double>(product))).value_or(0);
  };
  const long double nearest = std::round(number / *shape.multiple_of);
  for (int away = 0; away < 200; ++away) {
    const int steps = away % 2 == 0 ? away / 2 : -(away + 1) / 2;
    const long double multiple = tidy((nearest + steps) * *shape.multiple_of);
    if (multiple >= low && multiple <= high && (!whole || multiple == std::floor(multiple)))
      return json_number(multiple);
  }
  return json_number(number);
}

std::optional<Json> far_out_number(const Shape& shape, Random& random) {
  // Below 2^31, since servers hold more ids in 32 bits than their documents admit.
  const auto [low, high] = number_range(shape, true);
  const long double top = low < 1e9L ? std::min(high, 2e9L) : high;
  const long double bottom = std::max(low, top / 2);
  if (top - bottom < 400'000) return std::nullopt;
  return nearest_number(shape, true, bottom + (top - bottom) * random.fraction());
}

}  // namespace unrest
