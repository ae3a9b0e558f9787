#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "specs/document/source.hpp"

namespace unrest {

// Bounds the memory that a file of tiny values can take. The largest public documents have under a million.
constexpr std::size_t max_source_values = 8'000'000;

// Turns offsets into lines and columns, which count characters. Going forward costs only the distance.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : text_(text) {}

  void advance_to(std::size_t offset);  // never moves back
  std::uint32_t line() const { return line_; }
  std::uint32_t column() const { return column_; }

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t column_ = 1;
};

// "name:line:column"
std::string place_in_text(std::string_view name, std::string_view text, std::size_t offset);

// Assembles a Source from what a parser meets, in the order of the text. It throws Fatal past a limit.
class SourceBuilder {
 public:
  SourceBuilder(std::string name, std::string_view text, Reading reading);

  // Each key and each value starts with this.
  void move_to(std::size_t offset) { cursor_.advance_to(offset); }

  bool wants_key() const;
  void key(std::string name);
  // YAML's "<<": the next value is an object, or a list of them, whose members fill in for absent ones.
  void merge_key();

  void scalar(Json value);
  // A container is opened, filled and closed, and what `close` returns is then attached.
  void open(Json empty_container);
  Json close();
  void attach(Json value);
  void require_room_for(std::size_t levels) const;

  // The value of an unquoted scalar, by YAML 1.2's core schema, of which JSON's literals are a part.
  Json unquoted(std::string text) const;

  void forgive(std::string message, std::string remedy);
  [[noreturn]] void refuse(std::string message, std::string remedy) const;

  // Hands over the finished value, and starts afresh for the text that follows it.
  Source take();

 private:
  struct OpenValue {
    Json value;
    std::uint64_t hash;
    std::optional<std::string> key;  // whose value comes next
    bool key_merges = false;
    std::vector<Json> merged;
  };

  std::uint64_t mark_value();
  void add_mark(std::uint64_t hash);
  void merge_later(Json value);
  std::string here() const;

  Source source_;
  Reading reading_;
  TextCursor cursor_;
  std::vector<OpenValue> open_;
};

}  // namespace unrest
