#pragma once

#include <string>
#include <string_view>

#include "specs/document/source.hpp"

namespace unrest {

struct OpenApiSource {
  Source source;
  int version = 0;  // 20, 30, 31 or 32
};

// Anything else is named for what it is (an HTML page, a Postman collection, RAML…), with what to do.
Result<OpenApiSource> read_openapi_source(std::string name, std::string_view bytes);

}  // namespace unrest
