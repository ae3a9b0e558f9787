#include "cli/setup/input_file.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "core/problem.hpp"
#include "core/text/text.hpp"

namespace unrest {

InputFile::InputFile(std::string path) : path_(std::move(path)), buffer_(64 << 10, '\0') {
  std::error_code error;
  if (std::filesystem::is_directory(path_, error))
    throw Fatal({path_, "this is a folder", "name the file in it"});
  file_.open(path_, std::ios::binary);
  if (!file_) throw Fatal({path_, "cannot read the file: " + lower(std::strerror(errno)), "check the path"});
  unread_ = next_on_disk();
  if (is_gzip(unread_)) gunzip_.emplace([this] { return next_on_disk(); });
}

std::string_view InputFile::next_on_disk() {
  if (!unread_.empty()) return std::exchange(unread_, {});
  file_.read(buffer_.data(), std::ssize(buffer_));
  if (file_.bad()) throw Fatal({path_, "cannot read the file: " + lower(std::strerror(errno))});
  return std::string_view(buffer_).substr(0, static_cast<std::size_t>(file_.gcount()));
}

std::string_view InputFile::next() {
  const std::optional<std::string_view> piece = gunzip_ ? gunzip_->next() : next_on_disk();
  if (!piece) throw Fatal({path_, "the gzip data is damaged or incomplete", "copy or pack the file again"});
  return *piece;
}

}  // namespace unrest
