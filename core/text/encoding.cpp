#include "core/text/encoding.hpp"

#include <charconv>

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string percent_encode(std::string_view text, std::string_view keep) {
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_alphanumeric(c) || has(std::string_view("-._~"), c) || has(keep, c)) {
      result += c;
    } else {
      result += {'%', hex[byte >> 4], hex[byte & 15]};
    }
  }
  return result;
}

std::string percent_decode(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char* digits = text.data() + at + 1;
    unsigned char byte = 0;
    const bool escape = text[at] == '%' && at + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += escape ? static_cast<char>(byte) : text[at];
    if (escape) at += 2;
  }
  return result;
}

std::string base64_encode(std::string_view bytes) {
  std::string text;
  unsigned pending = 0;
  int count = 0;
  for (const char byte : bytes) {
    pending = (pending << 8) | static_cast<unsigned char>(byte);
    for (count += 8; count >= 6; count -= 6) text += base64_digits[(pending >> (count - 6)) & 63];
  }
  if (count > 0) text += base64_digits[(pending << (6 - count)) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

std::optional<std::string> base64_decode(std::string_view text) {
  std::string bytes;
  unsigned pending = 0;
  int count = 0;
  for (char c : text.substr(0, text.find_last_not_of('=') + 1)) {
    if (c == '-' || c == '_') c = c == '-' ? '+' : '/';
    const std::size_t digit = base64_digits.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    pending = (pending << 6) | static_cast<unsigned>(digit);
    count += 6;
    if (count >= 8) bytes += static_cast<char>(pending >> (count -= 8));
  }
  return count == 6 ? std::nullopt : std::optional(bytes);
}

}  // namespace unrest
