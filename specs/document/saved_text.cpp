#include "specs/document/saved_text.hpp"

#include <optional>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "specs/document/code_units.hpp"

namespace unrest {
namespace {

using namespace std::string_view_literals;

// Enough of a file's start to tell its encoding, and whether it is text at all.
constexpr std::size_t sniffed_bytes = 4096;
constexpr char32_t byte_order_mark = 0xfeff;

struct BinaryFormat {
  std::string_view magic, what, remedy;
};

constexpr BinaryFormat binary_formats[] = {
    {"\x1f\x8b", "compressed with gzip", "unpack it first, with gunzip"},
    {"\xfd\x37zXZ", "compressed with xz", "unpack it first, with unxz"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it first, with unzstd"},
    {"PK\x03\x04", "a zip archive or an Office file", "unpack it, or save it as plain text"},
    {"\xd0\xcf\x11\xe0", "an Office file", "save it as plain text"},
    {"{\\rtf", "rich text (RTF)", "save it as plain text"},
    {"%PDF-", "a PDF", "give the text file that it was made from"},
    {"\x89PNG", "a PNG image", "check the path or URL"},
    {"SQLite format 3", "an SQLite database", "check the path or URL"},
};

struct WideEncoding {
  std::size_t width;
  bool big_endian;

  char32_t unit(std::string_view bytes, std::size_t at) const {
    char32_t value = 0;
    for (std::size_t i = 0; i < width; ++i) {
      value = value << 8 | static_cast<unsigned char>(bytes[at + (big_endian ? i : width - 1 - i)]);
    }
    return value;
  }
};

// UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
constexpr WideEncoding wide_encodings[] = {{4, false}, {4, true}, {2, false}, {2, true}};

std::optional<WideEncoding> wide_encoding_of(std::string_view bytes) {
  for (const WideEncoding& encoding : wide_encodings) {
    if (bytes.size() >= encoding.width && encoding.unit(bytes, 0) == byte_order_mark) return encoding;
  }
  // Without a mark, the right reading is the one that finds mostly ASCII.
  for (const WideEncoding& encoding : wide_encodings) {
    const std::size_t units = std::min(bytes.size(), sniffed_bytes) / encoding.width;
    std::size_t ascii = 0;
    for (std::size_t i = 0; i < units; ++i) {
      const char32_t unit = encoding.unit(bytes, i * encoding.width);
      if (unit >= '\t' && unit < 0x7f) ++ascii;
    }
    if (ascii > 1 && ascii * 2 > units) return encoding;
  }
  return std::nullopt;
}

std::string narrowed(std::string_view bytes, WideEncoding encoding) {
  std::string text;
  text.reserve(bytes.size() / encoding.width);
  for (std::size_t at = 0; at + encoding.width <= bytes.size(); at += encoding.width) {
    char32_t character = encoding.unit(bytes, at);
    if (encoding.width == 2 && at + 4 <= bytes.size()) {
      if (const auto joined = join_surrogates(character, encoding.unit(bytes, at + 2))) {
        character = *joined;
        at += 2;
      }
    }
    append_code_unit(text, character);
  }
  return text;
}

char32_t from_windows_1252(char byte) {
  constexpr std::u16string_view from_0x80 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
  const auto code = static_cast<unsigned char>(byte);
  return code < 0xa0 ? from_0x80[code - 0x80U] : code;
}

bool is_stray_control(char32_t c) {
  return (c < ' ' && c != '\t' && c != '\n' && c != '\r') || (c >= 0x7f && c < 0xa0);
}

bool looks_binary(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, sniffed_bytes);
  const auto controls = std::ranges::count_if(
      start, [](unsigned char c) { return c < ' ' && c != '\x1b' && is_stray_control(c); });
  // Random bytes hold one control character in nine.
  return controls > 4 && static_cast<std::size_t>(controls) * 16 > start.size();
}

Problem dropped_control(const std::string& name, std::string_view before, char32_t control) {
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return {fmt::format("{}:{}:{}", name, std::ranges::count(before, '\n') + 1, count_characters(line) + 1),
          fmt::format("control characters were ignored, of which U+{:04X} is the first",
                      static_cast<unsigned>(control)),
          "remove them"};
}

// Of the "[1;32m" that follows an escape character in output that was captured from a terminal.
std::size_t colour_code_length(std::string_view text) {
  if (!text.starts_with('[')) return 0;
  const std::size_t end = text.find_first_not_of("0123456789;", 1);
  return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 0;
}

// Text copied from a chat or a README comes between lines of ```. Line numbers stay as they are.
void remove_markdown_fence(std::string& text) {
  const std::string_view fenced = trim(text);
  if (!fenced.starts_with("```") || !fenced.ends_with("\n```")) return;
  const std::size_t opening = text.find("```");
  text.resize(text.rfind("```"));
  text.erase(opening, text.find('\n', opening) - opening);
}

// Bytes that are not UTF-8 are Windows-1252 one by one, since pasting mixes the two in one file.
SavedText cleaned(const std::string& name, std::string_view bytes) {
  const auto needs_care = [](unsigned char c) { return c >= 0x7f || (c < ' ' && c != '\n' && c != '\t'); };
  SavedText saved;
  saved.text.reserve(bytes.size());
  while (true) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if(bytes, needs_care) - bytes.begin());
    saved.text += bytes.substr(0, plain);
    if (plain == bytes.size()) return saved;
    std::size_t next = plain;
    const auto decoded = next_character(bytes, next);
    const char32_t character = decoded ? *decoded : from_windows_1252(bytes[plain]);
    bytes.remove_prefix(next);
    if (character == '\r') {
      // "\r\r\n" is one line end that was converted twice.
      if (!bytes.starts_with('\n') && !bytes.starts_with("\r\n")) saved.text += '\n';
    } else if (is_stray_control(character)) {
      if (character == U'\x1b') bytes.remove_prefix(colour_code_length(bytes));
      if (saved.problems.empty()) saved.problems.push_back(dropped_control(name, saved.text, character));
    } else if (character != byte_order_mark) {
      append_character(saved.text, character);
    }
  }
}

}  // namespace

Result<SavedText> decode_saved_text(const std::string& name, std::string_view bytes) {
  for (const BinaryFormat& format : binary_formats) {
    if (bytes.starts_with(format.magic)) {
      return Problem{name, fmt::format("the file is {}", format.what), std::string(format.remedy)};
    }
  }
  std::string narrow;
  if (const auto encoding = wide_encoding_of(bytes)) bytes = narrow = narrowed(bytes, *encoding);
  // Padding, and the end-of-file mark of DOS.
  bytes = bytes.substr(0, bytes.find_last_not_of("\0\x1a"sv) + 1);
  if (looks_binary(bytes)) return Problem{name, "the file is binary data, not text", "check the path or URL"};
  SavedText saved = cleaned(name, bytes);
  remove_markdown_fence(saved.text);
  return saved;
}

}  // namespace unrest
