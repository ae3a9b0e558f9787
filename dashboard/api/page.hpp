#pragma once

#include <optional>
#include <string_view>

#include "core/http/message.hpp"

namespace unrest::dashboard {

// One of the files that dashboard/web builds, if the path names one. They hold no data.
std::optional<Response> page_file(std::string_view path, const Request& request);

}  // namespace unrest::dashboard
