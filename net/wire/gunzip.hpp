#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct z_stream_s;

namespace unrest {

bool is_gzip(std::string_view start);

// Undoes gzip piece by piece, in constant memory.
class Gunzip {
 public:
  // `source` gives the next piece of the packed bytes, and an empty one at their end.
  explicit Gunzip(std::function<std::string_view()> source);

  // Lasts until the next call. Empty at the end, and nothing if the bytes are damaged or cut short.
  std::optional<std::string_view> next();

 private:
  std::function<std::string_view()> source_;
  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> stream_;
  std::string buffer_;
  bool between_members_ = false;
};

}  // namespace unrest
