#pragma once

#include "specs/wire/bodies.hpp"

// Bodies of named fields: URL-encoded, and multipart.
namespace unrest {

std::string encode_form(const Content& content, const Json& value);
Decoded decode_form(const Content& content, std::string_view bytes);

EncodedBody encode_multipart(const Content& content, const std::string& media_type, const Json& value);
Decoded decode_multipart(const Content& content, const std::string& boundary, std::string_view bytes);

struct FileType {
  std::string media_type;
  std::string extension;
};

// By a file's first bytes.
FileType file_type_of(std::string_view bytes);

}  // namespace unrest
