#include "cli/setup/files.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "cli/setup/input_file.hpp"
#include "core/text/text.hpp"
#include "specs/document/source.hpp"

namespace unrest {
namespace {

namespace fs = std::filesystem;

Problem cannot_write(const std::string& path, const std::string& reason) {
  return {path, "cannot write the file: " + lower(reason), "give a path in a folder that you can write to"};
}

// A device, a pipe or a link is written through, since renaming would replace it.
std::string staging_path(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(path, error);
  if (fs::path(path).has_parent_path()) fs::create_directories(fs::path(path).parent_path(), error);
  return fs::exists(status) && !fs::is_regular_file(status) ? path : path + ".part";
}

}  // namespace

Result<std::string> read_file(const std::string& path) {
  const Problem too_large{
      path, "the file is past the size limit of " + std::to_string(max_document_bytes >> 20) + " MiB",
      "split it, or leave out what is not needed"};
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error && size > max_document_bytes) return too_large;
  std::string content;
  content.reserve(error ? 0 : size);
  try {
    InputFile file(path);
    for (std::string_view piece = file.next(); !piece.empty(); piece = file.next()) {
      content += piece;
      if (content.size() > max_document_bytes) return too_large;
    }
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
  return content;
}

std::optional<Problem> check_writable(const std::string& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) return cannot_write(path, "it is a folder");
  const std::string staging = staging_path(path);
  if (staging == path) return std::nullopt;
  if (!std::ofstream(staging)) return cannot_write(path, std::strerror(errno));
  fs::remove(staging, error);
  return std::nullopt;
}

std::optional<Problem> write_file(const std::string& path, std::string_view content) {
  const std::string staging = staging_path(path);
  std::ofstream file(staging, std::ios::binary);
  (file << content).flush();
  if (!file) return cannot_write(path, std::strerror(errno));
  std::error_code error;
  if (staging != path) fs::rename(staging, path, error);
  return error ? std::optional(cannot_write(path, error.message())) : std::nullopt;
}

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace unrest
