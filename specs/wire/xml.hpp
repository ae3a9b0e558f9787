#pragma once

#include "specs/wire/styles.hpp"

// XML bodies, by the rules of OpenAPI's `xml` object.
namespace unrest {

std::string encode_xml(const Shape& shape, const Json& value);
Decoded decode_xml(const Shape& shape, std::string_view bytes);

// Why the bytes are not well-formed XML, or nothing if they are.
std::string xml_error(std::string_view bytes);

}  // namespace unrest
