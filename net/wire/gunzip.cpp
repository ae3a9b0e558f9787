#include "net/wire/gunzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

namespace unrest {
namespace {

constexpr std::size_t gunzip_piece = 256 << 10;

void end_inflating(z_stream* stream) {
  const std::unique_ptr<z_stream> owned(stream);
  inflateEnd(stream);
}

}  // namespace

bool is_gzip(std::string_view start) {
  return start.starts_with("\x1f\x8b");
}

Gunzip::Gunzip(std::function<std::string_view()> source)
    : source_(std::move(source)), stream_(new z_stream{}, end_inflating), buffer_(gunzip_piece, '\0') {
  if (inflateInit2(stream_.get(), MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
}

std::optional<std::string_view> Gunzip::next() {
  stream_->next_out = reinterpret_cast<Bytef*>(buffer_.data());
  stream_->avail_out = static_cast<uInt>(buffer_.size());
  while (stream_->avail_out == buffer_.size()) {
    if (stream_->avail_in == 0) {
      const std::string_view packed = source_();
      if (packed.empty() && between_members_) break;
      stream_->next_in = reinterpret_cast<const Bytef*>(packed.data());
      stream_->avail_in = static_cast<uInt>(packed.size());
    }
    const int result = inflate(stream_.get(), Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END) return std::nullopt;
    between_members_ = result == Z_STREAM_END;
    if (between_members_) inflateReset(stream_.get());
  }
  return std::string_view(buffer_).substr(0, buffer_.size() - stream_->avail_out);
}

}  // namespace unrest
