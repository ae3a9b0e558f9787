#include "core/http/media_type.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "specs/wire/styles.hpp"

namespace unrest {
namespace {

std::string escaped(const Field& field, std::string_view text) {
  if (field.escaping == Escaping::none) return std::string(text);
  if (!field.form.allow_reserved || field.escaping == Escaping::path) return percent_encode(text);
  // Those that would end or change the value are escaped all the same.
  return percent_encode(text,
                        field.escaping == Escaping::query ? ":/?@!$'()*,;=" : ":/?@!$'()*=#&+[]<>^`{|}");
}

std::string delimiter_of(const Field& field) {
  return field.form.delimiter == ',' ? "," : escaped(field, std::string(1, field.form.delimiter));
}

// A comma or a full stop may stand for itself, but not in a list that it delimits.
std::string escaped_item(const Field& field, std::string_view text) {
  std::string item = escaped(field, text);
  if (field.escaping == Escaping::none) return item;
  if (!field.form.explode) return replace_all(item, ",", "%2C");
  return field.form.style == Style::label ? replace_all(item, ".", "%2E") : item;
}

// The escaped items of an array, or members of an object with `between` after each key.
std::vector<std::string> pieces_of(const Field& field, const Json& value, std::string_view between) {
  if (!field.form.media_type.empty()) {
    return {escaped(
        field, syntax_of(field.form.media_type) == Syntax::json ? json_text(value) : scalar_text(value))};
  }
  if (!value.is_structured()) return {escaped(field, scalar_text(value))};
  std::vector<std::string> pieces;
  for (auto item = value.begin(); item != value.end(); ++item) {
    const std::string key = value.is_object() ? escaped_item(field, item.key()).append(between) : "";
    pieces.push_back(key + escaped_item(field, scalar_text(*item)));
  }
  return pieces;
}

void add_deep_pairs(const Field& field, const std::string& name, const Json& value, NamedValues& pairs) {
  if (!value.is_structured()) {
    pairs.emplace_back(field.escaping == Escaping::none ? name : percent_encode(name),
                       escaped(field, scalar_text(value)));
    return;
  }
  for (const auto& item : value.items())
    add_deep_pairs(field, name + "[" + item.key() + "]", item.value(), pairs);
}

}  // namespace

std::string scalar_text(const Json& value) {
  return value.is_null() ? "" : plain_text(value);
}

std::string encode_text(const Field& field, const Json& value) {
  const Serialization& form = field.form;
  const std::string delimiter = delimiter_of(field);
  const std::vector<std::string> pieces = pieces_of(field, value, form.explode ? "=" : delimiter);
  if (form.style == Style::label) return "." + join(pieces, form.explode ? "." : delimiter);
  if (form.style != Style::matrix) return join(pieces, delimiter);

  const std::string start = ";" + escaped(field, field.name);
  if (form.explode && value.is_object() && !value.empty()) return ";" + join(pieces, ";");
  const std::string joined = join(pieces, form.explode ? start + "=" : delimiter);
  return joined.empty() ? start : start + "=" + joined;
}

NamedValues encode_pairs(const Field& field, const Json& value) {
  const Serialization& form = field.form;
  // Brackets, as in "tags[]", are escaped like everything else; every server undoes that.
  const std::string name =
      field.escaping == Escaping::none ? std::string(field.name) : percent_encode(field.name);
  NamedValues pairs;
  if (!form.media_type.empty() || !value.is_structured() || (!form.explode && form.style == Style::form)) {
    pairs.emplace_back(name, join(pieces_of(field, value, delimiter_of(field)), delimiter_of(field)));
  } else if (form.style == Style::deep_object) {
    add_deep_pairs(field, std::string(field.name), value, pairs);
  } else if (value.is_array()) {
    for (std::string& piece : pieces_of(field, value, "")) pairs.emplace_back(name, std::move(piece));
  } else {
    for (const auto& [key, item] : members_of(value)) {
      pairs.emplace_back(field.escaping == Escaping::none ? key : percent_encode(key),
                         escaped(field, scalar_text(item)));
    }
  }
  return pairs;
}

}  // namespace unrest
