#pragma once

#include <string>

#include "specs/api/operation.hpp"
#include "specs/wire/styles.hpp"

namespace unrest {

struct EncodedBody {
  std::string content_type;  // never a range; with a boundary where one is needed
  std::string bytes;
};

EncodedBody encode_body(const Content& content, const Json& value);

// Without a value, the bytes are not of the type that they claim, unless there is a doubt.
Decoded decode_body(const Content& content, std::string_view content_type, std::string_view bytes);

}  // namespace unrest
