#include "specs/document/source_builder.hpp"

#include <charconv>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "specs/document/source_marks.hpp"

namespace unrest {
namespace {

// A generated file can repeat one mistake on every line.
constexpr std::size_t max_forgiven = 100;

std::optional<Json> unsigned_in_base(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
  return error == std::errc{} && stop == end ? std::optional<Json>(number) : std::nullopt;
}

// What JSON cannot hold (.inf, .nan, 1e400) is no number here, and so stays text.
std::optional<Json> core_schema_number(std::string_view text) {
  if (text.starts_with("0x")) return unsigned_in_base(text.substr(2), 16);
  if (text.starts_with("0o")) return unsigned_in_base(text.substr(2), 8);
  const bool negative = text.starts_with('-');
  const std::string_view digits = text.substr(negative || text.starts_with('+') ? 1 : 0);
  if (digits.empty() || (!is_digit(digits[0]) && digits[0] != '.')) return std::nullopt;
  if (negative) {
    if (const auto whole = parse_integer(text)) return Json(*whole);
  } else if (auto whole = unsigned_in_base(digits, 10)) {
    return whole;
  }
  const auto number = parse_number(negative ? text : digits);
  return number ? std::optional<Json>(*number) : std::nullopt;
}

std::optional<Json> core_schema_value(std::string_view text) {
  if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return Json();
  if (is_one_of(text, {"true", "True", "TRUE"})) return Json(true);
  if (is_one_of(text, {"false", "False", "FALSE"})) return Json(false);
  return core_schema_number(text);
}

}  // namespace

void TextCursor::advance_to(std::size_t offset) {
  for (offset = std::min(offset, text_.size()); offset_ < offset; ++offset_) {
    if (text_[offset_] == '\n') {
      ++line_;
      column_ = 1;
    } else if ((text_[offset_] & 0xc0) != 0x80) {
      ++column_;
    }
  }
}

std::string place_in_text(std::string_view name, std::string_view text, std::size_t offset) {
  TextCursor cursor(text);
  cursor.advance_to(offset);
  return fmt::format("{}:{}:{}", name, cursor.line(), cursor.column());
}

SourceBuilder::SourceBuilder(std::string name, std::string_view text, Reading reading)
    : source_{.name = std::move(name)}, reading_(reading), cursor_(text) {}

bool SourceBuilder::wants_key() const {
  return !open_.empty() && open_.back().value.is_object() && !open_.back().key;
}

void SourceBuilder::key(std::string name) {
  OpenValue& parent = open_.back();
  if (find_member(parent.value, name) != nullptr) {
    forgive(fmt::format("the key \"{}\" is repeated, which hides its earlier value",
                        printable(shorten(name, 80))),
            "remove or rename one of them");
  }
  add_mark(child_pointer_hash(parent.hash, name));
  parent.key = std::move(name);
}

void SourceBuilder::merge_key() {
  open_.back().key = "<<";
  open_.back().key_merges = true;
}

void SourceBuilder::scalar(Json value) {
  mark_value();
  attach(std::move(value));
}

void SourceBuilder::open(Json empty_container) {
  require_room_for(1);
  const std::uint64_t hash = mark_value();
  open_.push_back({.value = std::move(empty_container), .hash = hash});
}

Json SourceBuilder::close() {
  OpenValue closed = std::move(open_.back());
  open_.pop_back();
  for (Json& merged : closed.merged) {
    closed.value.get_ref<Json::object_t&>().merge(merged.get_ref<Json::object_t&>());
  }
  return std::move(closed.value);
}

void SourceBuilder::attach(Json value) {
  if (open_.empty()) {
    source_.root = std::move(value);
    return;
  }
  OpenValue& parent = open_.back();
  if (!parent.key) {
    parent.value.push_back(std::move(value));
  } else if (std::exchange(parent.key_merges, false)) {
    merge_later(std::move(value));
  } else {
    parent.value.get_ref<Json::object_t&>().insert_or_assign(std::move(*parent.key), std::move(value));
  }
  parent.key.reset();
}

void SourceBuilder::require_room_for(std::size_t levels) const {
  if (open_.size() + levels > max_json_depth) {
    refuse("values are nested deeper than the limit of " + counted(max_json_depth, "level"),
           "move the inner part elsewhere and refer to it");
  }
}

Json SourceBuilder::unquoted(std::string text) const {
  std::optional<Json> value = core_schema_value(text);
  if (!value || (reading_ == Reading::exact && !value->is_null() && json_text(*value) != text)) return text;
  return std::move(*value);
}

void SourceBuilder::forgive(std::string message, std::string remedy) {
  if (reading_ == Reading::exact) refuse(std::move(message), std::move(remedy));
  if (source_.problems.size() < max_forgiven) {
    source_.problems.push_back({here(), std::move(message), std::move(remedy)});
  }
}

void SourceBuilder::refuse(std::string message, std::string remedy) const {
  throw Fatal({here(), std::move(message), std::move(remedy)});
}

Source SourceBuilder::take() {
  order_marks(source_.marks);
  source_.marks.shrink_to_fit();
  return std::exchange(source_, Source{.name = source_.name});
}

// Returns the hash of the value that starts here. A member is marked at its key instead.
std::uint64_t SourceBuilder::mark_value() {
  std::uint64_t hash = root_pointer_hash;
  if (!open_.empty()) {
    const OpenValue& parent = open_.back();
    if (parent.value.is_object()) return child_pointer_hash(parent.hash, parent.key ? *parent.key : "");
    hash = child_pointer_hash(parent.hash, std::to_string(parent.value.size()));
  }
  add_mark(hash);
  return hash;
}

void SourceBuilder::add_mark(std::uint64_t hash) {
  if (source_.marks.size() == max_source_values) {
    refuse("the file holds more than the limit of " + counted(max_source_values, "value"),
           "leave out what is not needed, such as large examples");
  }
  source_.marks.push_back({hash, cursor_.line(), cursor_.column()});
}

void SourceBuilder::merge_later(Json value) {
  if (value.is_object()) {
    open_.back().merged.push_back(std::move(value));
  } else if (value.is_array()) {
    for (Json& element : value) merge_later(std::move(element));
  } else {
    forgive("what follows \"<<\" is not an object, so it cannot be merged", "write it like <<: *name");
  }
}

std::string SourceBuilder::here() const {
  return fmt::format("{}:{}:{}", source_.name, cursor_.line(), cursor_.column());
}

}  // namespace unrest
