#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/problem.hpp"

namespace unrest {

// Unpacked if it is gzipped, and up to the size limit on documents.
Result<std::string> read_file(const std::string& path);
// Makes the folder, and replaces the file only once all of it is written.
std::optional<Problem> write_file(const std::string& path, std::string_view content);
// So that a report's path is known to be bad before the run, and not after.
std::optional<Problem> check_writable(const std::string& path);

std::optional<std::string> environment_variable(const std::string& name);

}  // namespace unrest
