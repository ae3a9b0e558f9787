#include <fmt/format.h>

#include "core/http/media_type.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/values/lexicon.hpp"
#include "generator/values/shapes.hpp"

namespace unrest {
namespace lexicon {
namespace {

using namespace std::string_literals;

constexpr std::string_view any_bytes_type = "application/octet-stream";

std::string little_endian(std::size_t number, std::size_t width) {
  std::string bytes;
  for (; bytes.size() < width; number >>= 8) bytes += static_cast<char>(number & 0xff);
  return bytes;
}

std::string big_endian(std::size_t number, std::size_t width) {
  const std::string bytes = little_endian(number, width);
  return {bytes.rbegin(), bytes.rend()};
}

std::uint32_t crc32_of(std::string_view bytes) {
  std::uint32_t crc = 0xffffffff;
  for (const char byte : bytes) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0xedb88320 : 0);
  }
  return ~crc;
}

// One block, not compressed, and its Adler-32 sum.
std::string zlib_stream(const std::string& bytes) {
  std::size_t sum = 1;
  std::size_t sum_of_sums = 0;
  for (const char byte : bytes) {
    sum = (sum + static_cast<unsigned char>(byte)) % 65'521;
    sum_of_sums = (sum_of_sums + sum) % 65'521;
  }
  return "\x78\x01\x01" + little_endian(bytes.size(), 2) + little_endian(~bytes.size(), 2) + bytes +
         big_endian(sum_of_sums, 2) + big_endian(sum, 2);
}

std::string png_chunk(const std::string& type, const std::string& data) {
  return big_endian(data.size(), 4) + type + data + big_endian(crc32_of(type + data), 4);
}

// A grey square.
std::string png_file() {
  constexpr std::size_t side = 8;
  std::string rows;
  for (std::size_t row = 0; row < side; ++row) rows += '\0' + std::string(3 * side, '\x80');
  const std::string eight_bit_rgb = "\x08\x02\0\0\0"s;
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", big_endian(side, 4) + big_endian(side, 4) + eight_bit_rgb) +
         png_chunk("IDAT", zlib_stream(rows)) + png_chunk("IEND", "");
}

std::string jpeg_segment(char marker, const std::string& data) {
  return "\xff"s + marker + big_endian(data.size() + 2, 2) + data;
}

// One grey block of 8 by 8. Each Huffman table has a single one-bit code, so the scan is two bits.
std::string jpeg_file() {
  const std::string one_code = '\x01' + std::string(16, '\0');
  return "\xff\xd8" + jpeg_segment('\xe0', "JFIF\0\x01\x01\0\0\x01\0\x01\0\0"s) +
         jpeg_segment('\xdb', '\0' + std::string(64, '\x01')) +
         jpeg_segment('\xc0', "\x08\0\x08\0\x08\x01\x01\x11\0"s) + jpeg_segment('\xc4', '\0' + one_code) +
         jpeg_segment('\xc4', '\x10' + one_code) + jpeg_segment('\xda', "\x01\x01\0\0\x3f\0"s) +
         "\x3f\xff\xd9";
}

// One grey pixel.
std::string gif_file() {
  const std::string screen = "\x01\0\x01\0\x80\0\0"s;
  const std::string colours = "\x80\x80\x80\xff\xff\xff";
  const std::string image = ",\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0"s;
  return "GIF89a" + screen + colours + image + ";";
}

// One empty page.
std::string pdf_file() {
  constexpr std::string_view objects[] = {
      "/Type /Catalog /Pages 2 0 R",
      "/Type /Pages /Kids [3 0 R] /Count 1",
      "/Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Resources << >>",
  };
  std::string body = "%PDF-1.4\n";
  std::string offsets = "0000000000 65535 f \n";
  int number = 1;
  for (const std::string_view object : objects) {
    offsets += fmt::format("{:010} 00000 n \n", body.size());
    body += fmt::format("{} 0 obj\n<< {} >>\nendobj\n", number++, object);
  }
  return fmt::format("{0}xref\n0 {1}\n{2}trailer\n<< /Size {1} /Root 1 0 R >>\nstartxref\n{3}\n%%EOF\n", body,
                     number, offsets, body.size());
}

std::string text_file() {
  return "A sample file.\n";
}

// One text file, stored as it is and dated 1 January 1980.
std::string zip_file() {
  const std::string name = "sample.txt";
  const std::string content = text_file();
  const std::string version = little_endian(10, 2);
  const std::string facts = version + std::string(6, '\0') + little_endian(0x21, 2) +
                            little_endian(crc32_of(content), 4) + little_endian(content.size(), 4) +
                            little_endian(content.size(), 4) + little_endian(name.size(), 2) +
                            little_endian(0, 2);
  const std::string entry = "PK\x03\x04" + facts + name + content;
  const std::string directory = "PK\x01\x02" + version + facts + std::string(14, '\0') + name;
  return entry + directory + "PK\x05\x06\0\0\0\0\x01\0\x01\0"s + little_endian(directory.size(), 4) +
         little_endian(entry.size(), 4) + little_endian(0, 2);
}

std::string svg_file() {
  return R"(<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect width="8" height="8"/></svg>)";
}

std::string csv_file() {
  return "name,count\r\nmaple,1\r\nwillow,2\r\n";
}

std::string json_file() {
  return R"({"name":"maple"})";
}

std::string xml_file() {
  return R"(<?xml version="1.0" encoding="UTF-8"?><sample><name>maple</name></sample>)";
}

std::string binary_file() {
  return "\0\x01\x02\x03sample\xfd\xfe\xff"s;
}

struct FileKind {
  std::string_view media_type;
  std::string_view words;  // in a field's name or a media type that suggest it
  std::string (*make)();
};

// Of those that fit a range such as image/*, the first is its default.
constexpr FileKind file_kinds[] = {
    {any_bytes_type, "", binary_file},
    {"image/png", "png image img avatar photo picture logo icon thumbnail banner screenshot", png_file},
    {"image/jpeg", "jpeg jpg", jpeg_file},
    {"image/gif", "gif", gif_file},
    {"image/svg+xml", "svg", svg_file},
    {"application/pdf", "pdf document invoice receipt resume contract", pdf_file},
    {"application/zip", "zip archive bundle", zip_file},
    {"text/plain", "txt text log readme", text_file},
    {"text/csv", "csv spreadsheet", csv_file},
    {"application/json", "json", json_file},
    {"application/xml", "xml", xml_file},
};

// The last word decides, so "logo_svg" is no PNG.
const FileKind* kind_suggested_by(std::string_view name, std::string_view range) {
  const FileKind* suggested = nullptr;
  for (const std::string& word : words_of(name)) {
    for (const FileKind& kind : file_kinds) {
      if (lists_word(kind.words, singular(word)) && media_fit(range, kind.media_type) > 0) suggested = &kind;
    }
  }
  return suggested;
}

const FileKind* kind_within(std::string_view range, std::string_view name) {
  if (const FileKind* suggested = kind_suggested_by(name, range)) return suggested;
  for (const FileKind& kind : file_kinds) {
    if (media_fit(range, kind.media_type) > 0) return &kind;
  }
  return nullptr;
}

}  // namespace
}  // namespace lexicon

SampleFile sample_file(std::string_view media_type, std::string_view name) {
  using namespace lexicon;
  // An encoding object may list several types.
  const std::vector<std::string> choices = split(trim(media_type).empty() ? "*/*" : media_type, ",");
  for (const std::string& choice : choices) {
    const std::string wanted = media_essence(choice);
    if (wanted == any_bytes_type) return {wanted, kind_within("*/*", name)->make()};
    if (const FileKind* kind = kind_within(wanted, name))
      return {std::string(kind->media_type), kind->make()};
  }
  // A type that we cannot build gets the nearest content: "image/jpg" a JPEG, "application/ld+json" JSON.
  const std::string wanted = media_essence(choices.front());
  const FileKind* nearest = kind_suggested_by(wanted, "*/*");
  return {contains(wanted, "*") ? std::string(any_bytes_type) : wanted,
          nearest ? nearest->make() : binary_file()};
}

}  // namespace unrest
