#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace unrest {

// Escapes every byte but RFC 3986's unreserved characters and those in `keep`.
std::string percent_encode(std::string_view text, std::string_view keep = "");
// A malformed escape stays as it is.
std::string percent_decode(std::string_view text);

std::string base64_encode(std::string_view bytes);
// Reads the URL-safe alphabet too; padding is optional.
std::optional<std::string> base64_decode(std::string_view text);

}  // namespace unrest
