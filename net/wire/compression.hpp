#pragma once

#include <cstddef>

#include "core/http/message.hpp"

namespace unrest {

// Undoes the gzip and deflate codings that the response names, and sets its `trouble` if the body is
// not what it claims or is longer than `max_body`. A body in any other coding stays as it is.
void decompress_body(Response& response, std::size_t max_body);

}  // namespace unrest
