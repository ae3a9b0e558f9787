#pragma once

#include <string>
#include <string_view>

// yaml-cpp stops at some text whose meaning is clear: a "?" or the braces of /pets/{id} and ${NAME}
// inside [ ] and { }, and the \u escapes of a surrogate pair. Such characters pass through it as bytes
// that UTF-8 never uses, one for one, so that offsets stay true.
namespace unrest {

std::string disguise_for_yaml(std::string_view text);

// Also mends the lone bytes that yaml-cpp makes of the escapes \_ and \N.
std::string undisguise_scalar(std::string_view scalar, bool double_quoted);

}  // namespace unrest
