#include "oracle/miner/model/field.hpp"

#include <bit>
#include <charconv>
#include <cstring>

#include "core/text/text.hpp"
#include "oracle/expression/functions.hpp"

namespace unrest::mining {
namespace {

// A double holds every whole number below this, and prints it without an exponent.
constexpr double max_exact_whole = 1e15;
constexpr std::size_t max_decimal_digits = 15;

bool stands_for_null(std::string_view text) {
  if (text.size() == 2 || text.size() > 20) return text == "--";
  return is_one_of(text,
                   {"", "-", "--", "?", "N/A", "n/a", "null", "NULL", "nil", "None", "unknown", "Unknown",
                    "0001-01-01T00:00:00Z", "0001-01-01T00:00:00", "1970-01-01T00:00:00Z", "0000-00-00"});
}

bool is_plain_decimal(std::string_view text) {
  const auto [whole, fraction] = cut(text.substr(text.starts_with('-') ? 1 : 0), ".");
  return !whole.empty() && !text.ends_with('.') && std::ranges::all_of(whole, is_digit) &&
         std::ranges::all_of(fraction, is_digit);
}

// Eight bytes at a time: every string of every answer passes through here.
std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = text.size();
  for (; text.size() >= sizeof(hash); text.remove_prefix(sizeof(hash))) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof(word));
    hash = std::rotl((hash ^ word) * 0x9e3779b97f4a7c15, 29);
  }
  std::uint64_t rest = 0;
  for (const char c : text) rest = rest << 8 | static_cast<unsigned char>(c);
  return mix(hash, rest);
}

void read_string(Cell& cell, std::string_view text) {
  cell.text = text;
  cell.hash = hash_text(text);
  cell.blank = stands_for_null(text);
  cell.reading = Reading::text;
  if (cell.blank || (!is_digit(text[0]) && text[0] != '-')) return;
  if (text.size() <= max_decimal_digits && is_plain_decimal(text)) {
    cell.reading = Reading::decimal;
    cell.number = parse_number(text).value_or(NAN);
  } else if (const auto seconds = expression::seconds_in(text)) {
    cell.reading = Reading::moment;
    cell.number = *seconds;
  }
}

void read_number(Cell& cell, const Json& value) {
  cell.reading = Reading::number;
  cell.number = value.get<double>();
  if (std::abs(cell.number) >= max_exact_whole || std::trunc(cell.number) != cell.number) {
    cell.hash = mix(
        value.is_number_float() ? std::bit_cast<std::uint64_t>(cell.number) : value.get<std::uint64_t>(), 1);
    return;
  }
  char* const start = cell.digits.data();
  cell.text = {start,
               std::to_chars(start, start + cell.digits.size(), static_cast<std::int64_t>(cell.number)).ptr};
  cell.hash = hash_text(cell.text);
}

}  // namespace

void Cell::read(const Json& value) {
  *this = {.json = &value};
  if (value.is_string()) {
    read_string(*this, string_of(value));
  } else if (value.is_number()) {
    read_number(*this, value);
  } else if (value.is_boolean()) {
    reading = Reading::flag;
    hash = mix(value.get<bool>() ? 1 : 0, 2);
  } else if (value.is_array()) {
    reading = Reading::list;
    number = static_cast<double>(value.size());
    hash = mix(value.size(), 3);
  } else {
    reading = Reading::object;
  }
}

bool Field::is_steady() const {
  if (!has_one_type() || (holder != nullptr && holder->crowded && !declared)) return false;
  return container() == nullptr || container()->is_steady();
}

}  // namespace unrest::mining
