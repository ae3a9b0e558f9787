#include "net/wire/compression.hpp"

#define ZLIB_CONST
#include <array>
#include <memory>
#include <new>

#include <zlib.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

// zlib takes the format as part of the window size.
constexpr int gzip_format = MAX_WBITS + 16;
constexpr int zlib_format = MAX_WBITS;
constexpr int raw_deflate_format = -MAX_WBITS;
// Each costs up to a whole body's worth of work, and two are already a server's mistake.
constexpr std::size_t max_content_codings = 4;

// Stops soon after `limit`, so a result longer than that is only a beginning.
std::optional<std::string> inflated(std::string_view packed, int format, std::size_t limit) {
  z_stream stream{};
  if (inflateInit2(&stream, format) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  std::string plain;
  std::array<char, 32 << 10> buffer;
  while (plain.size() <= limit) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    const int result = inflate(&stream, Z_NO_FLUSH);
    if (result != Z_OK && result != Z_STREAM_END) return std::nullopt;
    plain.append(buffer.data(), buffer.size() - stream.avail_out);
    if (result == Z_OK) continue;
    const bool another_member =
        format == gzip_format && packed.substr(packed.size() - stream.avail_in).starts_with("\x1f\x8b");
    if (!another_member) break;
    inflateReset(&stream);
  }
  return plain;
}

std::optional<std::string> decoded(std::string_view packed, std::string_view coding, std::size_t limit) {
  if (coding != "deflate") return inflated(packed, gzip_format, limit);
  // Many servers leave out the zlib wrapper that "deflate" calls for.
  auto plain = inflated(packed, zlib_format, limit);
  return plain ? std::move(plain) : inflated(packed, raw_deflate_format, limit);
}

// The last one applied comes first.
std::vector<std::string> content_codings(const Headers& headers) {
  std::vector<std::string> codings;
  for (const auto& [name, value] : headers) {
    if (!equal_ignoring_case(name, "Content-Encoding")) continue;
    for (const std::string& coding : split(value, ",")) codings.push_back(lower(trim(coding)));
  }
  std::erase(codings, "identity");
  std::ranges::reverse(codings);
  codings.resize(std::min(codings.size(), max_content_codings));
  return codings;
}

}  // namespace

void decompress_body(Response& response, std::size_t max_body) {
  for (const std::string& coding : content_codings(response.headers)) {
    if (response.body.empty() || !is_one_of(coding, {"gzip", "x-gzip", "deflate"})) break;
    std::optional<std::string> plain = decoded(response.body, coding, max_body);
    if (!plain) {
      response.trouble = Trouble::malformed;
      response.detail = "the body is not valid " + coding;
      return;
    }
    response.body = std::move(*plain);
    if (response.body.size() > max_body) break;
  }
  if (response.body.size() > max_body) {
    response.trouble = Trouble::too_large;
    response.detail = "the body is longer than " + counted(max_body, "byte");
    response.body = std::string();
  }
}

}  // namespace unrest
