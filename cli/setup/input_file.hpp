#pragma once

#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "net/wire/gunzip.hpp"

namespace unrest {

// A file's bytes piece by piece, unpacked if it is gzipped. Throws Fatal.
class InputFile {
 public:
  explicit InputFile(std::string path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  // Of the bytes on disk, and before the first `next`.
  bool starts_with(std::string_view start) const { return unread_.starts_with(start); }
  // Lasts until the next call, and is empty at the end.
  std::string_view next();

 private:
  std::string_view next_on_disk();

  std::string path_;
  std::ifstream file_;
  std::string buffer_;
  std::string_view unread_;
  std::optional<Gunzip> gunzip_;
};

}  // namespace unrest
