#pragma once

#include "specs/schema/validate.hpp"
#include "specs/wire/styles.hpp"

// XML bodies, by the rules of OpenAPI's `xml` object.
namespace unrest {

std::string encode_xml(const Shape& shape, const Json& value);
Decoded decode_xml(const Shape& shape, std::string_view bytes);

// Holds each value that stands where the document puts it to its type, enum and bounds. Documents describe
// XML's structure too loosely for anything that is missing or elsewhere to be a fault.
Validation validate_xml_answer(const Shape& shape, std::string_view bytes);

// Why the bytes are not well-formed XML, or nothing if they are.
std::string xml_error(std::string_view bytes);

}  // namespace unrest
