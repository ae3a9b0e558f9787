#include "core/http/media_type.hpp"
#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/styles.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

constexpr std::size_t deepest_deep_object = 32;
constexpr std::size_t most_pieces_of_an_item = 8;

// One way to read the wire: as a scalar, an array or an object, all still of texts.
struct Texts {
  Json value;
  std::string doubt;
  std::vector<std::size_t> used;  // the pairs that it was read from
};

using ReadAs = std::function<std::optional<Texts>(Types structure, const Shape& shape)>;

std::string unescaped(const Field& field, std::string_view text) {
  if (field.escaping == Escaping::none) return std::string(text);
  return field.escaping == Escaping::query ? decode_query_text(text) : percent_decode(text);
}

bool is_bare_delimiter(char delimiter) {
  return has(std::string_view(",.;"), delimiter);
}

// Splits before it unescapes, as the standard says. Many servers do the reverse, hence the doubt.
// A space, tab or pipe is itself escaped, so there the reverse is the only way.
Texts read_list(const Field& field, std::string_view text, char delimiter) {
  Texts texts{Json::array()};
  const bool bare = is_bare_delimiter(delimiter);
  for (const std::string& piece : split(bare ? std::string(text) : unescaped(field, text), {&delimiter, 1})) {
    const std::string item = bare ? unescaped(field, piece) : piece;
    if (item.empty() || has(item, delimiter) || item != trim(item))
      texts.doubt = "has an item that is empty or holds its delimiter";
    if (!text.empty()) texts.value.push_back(item);
  }
  return texts;
}

Texts read_object(Texts list, bool assignments) {
  Json object = Json::object();
  const Json& items = list.value;
  if (!assignments && items.size() % 2 != 0) return list;
  for (std::size_t i = 0; i < items.size(); i += assignments ? 1 : 2) {
    const std::string& item = string_of(items[i]);
    if (assignments && std::ranges::count(item, '=') != 1) list.doubt = "has a member that is not name=value";
    const auto [name, text] =
        assignments ? cut(item, "=")
                    : std::pair<std::string_view, std::string_view>(item, string_of(items[i + 1]));
    object[std::string(name)] = text;
  }
  list.value = std::move(object);
  return list;
}

Texts read_joined(const Field& field, std::string_view text, Types structure, char delimiter,
                  bool assignments) {
  if (structure == type::scalar) return {unescaped(field, text)};
  Texts list = read_list(field, text, delimiter);
  return structure == type::array ? list : read_object(std::move(list), assignments);
}

Texts read_text(const Field& field, std::string_view text, Types structure) {
  const Serialization& form = field.form;
  if (form.style == Style::label && text.starts_with('.')) {
    return read_joined(field, text.substr(1), structure, form.explode ? '.' : form.delimiter, form.explode);
  }
  if (form.style != Style::matrix) return read_joined(field, text, structure, form.delimiter, form.explode);
  if (!form.explode || structure == type::scalar)
    return read_joined(field, cut(text, "=").second, structure, form.delimiter, false);
  Texts list = read_list(field, cut(text, ";").second, ';');
  if (structure == type::object) return read_object(std::move(list), true);
  for (Json& item : list.value) item = std::string(cut(string_of(item), "=").second);
  return list;
}

bool has_style_prefix(const Field& field, std::string_view text, Types structure) {
  if (field.form.style != Style::matrix) return field.form.style != Style::label || text.starts_with('.');
  if (field.form.explode && structure == type::object) return text.starts_with(';');
  return percent_decode(cut(text, "=").first) == ";" + std::string(field.name);
}

// deepObject spells an array as an object whose keys count up.
Json with_arrays(const Json& texts, const Shape& shape) {
  if (!texts.is_object()) return texts;
  const bool listed = (shape.likely_types() & type::object) == 0 && texts.contains("0");
  Json value = listed ? Json::array() : Json::object();
  for (std::size_t i = 0; listed && texts.contains(std::to_string(i)); ++i) {
    value.push_back(with_arrays(texts[std::to_string(i)], shape.item(i)));
  }
  for (const auto& [name, text] : members_of(listed ? value : texts))
    value[name] = with_arrays(text, shape.property(name));
  return value;
}

Texts read_deep_object(const Field& field, const Shape& shape, const NamedValues& pairs) {
  Texts texts{Json::object()};
  const std::string start = std::string(field.name) + "[";
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::string key = unescaped(field, pairs[i].first);
    if (!key.starts_with(start) || !key.ends_with(']')) continue;
    const std::vector<std::string> steps =
        split(std::string_view(key).substr(start.size(), key.size() - start.size() - 1), "][");
    if (steps.size() > 1) texts.doubt = "is nested, which deepObject leaves undefined";
    if (steps.size() > deepest_deep_object) continue;
    Json* at = &texts.value;
    for (const std::string& step : steps) {
      if (!at->is_object()) *at = Json::object();
      at = &(*at)[step];
    }
    *at = unescaped(field, pairs[i].second);
    texts.used.push_back(i);
  }
  texts.value = with_arrays(texts.value, shape);
  return texts;
}

Texts read_exploded_object(const Field& field, const NamedValues& pairs,
                           const std::set<std::string>& foreign) {
  Texts texts{Json::object()};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::string key = unescaped(field, pairs[i].first);
    if (key != field.name && foreign.contains(key)) continue;
    if (key == field.name || texts.value.contains(key)) texts.doubt = "has a member whose name is ambiguous";
    texts.value[key] = unescaped(field, pairs[i].second);
    texts.used.push_back(i);
  }
  return texts;
}

Texts read_named_pairs(const Field& field, const Shape& shape, const NamedValues& pairs, Types structure) {
  std::vector<std::size_t> used;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (unescaped(field, pairs[i].first) == field.name) used.push_back(i);
  }
  if (used.empty()) return {};
  Texts texts{Json::array()};
  if (structure == type::array && field.form.explode) {
    for (const std::size_t i : used) texts.value.push_back(unescaped(field, pairs[i].second));
    // Some servers split a lone value at its commas, and some drop an empty one.
    const Shape item = shape.item(0);
    const bool divisible = used.size() == 1 && !item.is_binary() && (item.likely_types() & type::scalar) != 0;
    if (has(texts.value, "") || (divisible && has(string_of(texts.value[0]), ',')))
      texts.doubt = "has an item that is empty or holds a comma";
  } else {
    texts = read_joined(field, pairs[used.back()].second, structure, field.form.delimiter, false);
    if (used.size() > 1) texts.doubt = "is given more than once";
  }
  texts.used = std::move(used);
  return texts;
}

// Where a delimiter cannot be escaped, "New York" in a list of cities reads as two wrong items. Whether every
// wrong item is right together with its neighbours, as a server that knows its values may take it.
bool could_be_rejoined(const Field& field, const Json& texts, const Shape& item) {
  const char delimiter = field.form.delimiter;
  const bool repeats_name = field.form.explode && field.form.style != Style::simple;
  if (!texts.is_array() || repeats_name || (field.escaping != Escaping::none && is_bare_delimiter(delimiter)))
    return false;
  // Whether the first pieces can be read as items: at all, and with each as an item of its own.
  std::vector<bool> readable(texts.size() + 1);
  readable[0] = true;
  bool readable_apart = true;
  for (std::size_t start = 0; start < texts.size(); ++start) {
    std::string text;
    for (std::size_t end = start;
         readable[start] && end < std::min(texts.size(), start + most_pieces_of_an_item); ++end) {
      if (end > start) text += delimiter;
      text += plain_text(texts[end]);
      const bool fits = fit_of(item.roots, typed(text, item), Role::request) != Fit::no;
      if (fits) readable[end + 1] = true;
      if (end == start) readable_apart = readable_apart && fits;
    }
  }
  return readable.back() && !readable_apart;
}

struct Interpretation {
  Decoded decoded;
  Fit fit = Fit::no;
  std::vector<std::size_t> used;
};

Interpretation interpret_content(const Field& field, const Shape& shape, Texts texts) {
  if (syntax_of(field.form.media_type) != Syntax::json)
    return {{typed(texts.value, shape), texts.doubt}, Fit::yes, texts.used};
  const auto parsed = parse_json(string_of(texts.value)).value;
  return {{parsed.value_or(texts.value), parsed ? texts.doubt : "is not JSON"}, Fit::yes, texts.used};
}

// Tries each structure that the schema allows, and keeps the reading that does the sender most justice.
Interpretation interpret(const Field& field, const Shape& shape, const ReadAs& read) {
  if (!field.form.media_type.empty()) {
    auto texts = read(type::scalar, shape);
    return texts ? interpret_content(field, shape, std::move(*texts)) : Interpretation{};
  }
  Interpretation best;
  for (const Shape& alternative : shape.alternatives()) {
    const Types allowed =
        alternative.likely_types() == type::null ? type::scalar : alternative.likely_types();
    for (const Types structure : {type::scalar, type::array, type::object}) {
      const bool tried = (allowed & structure) != 0 && (allowed != type::any || structure != type::object ||
                                                        field.form.style == Style::deep_object);
      auto texts = tried ? read(structure, alternative) : std::nullopt;
      if (!texts) continue;
      Json value = typed(texts->value, alternative);
      Fit fit = fit_of(shape.roots, value, Role::request);
      if (texts->value == "") texts->doubt = "is empty, which some servers take for absent";
      if (fit == Fit::no && could_be_forgiven(texts->value, alternative))
        texts->doubt = "is spelled in a way that some servers forgive";
      if (fit == Fit::no && could_be_rejoined(field, texts->value, alternative.item(0)))
        texts->doubt = "may have an item that holds its delimiter";
      if (!texts->doubt.empty()) fit = Fit::maybe;
      if (!best.decoded.value || fit < best.fit) best = {{std::move(value), texts->doubt}, fit, texts->used};
      if (fit == Fit::yes) return best;
    }
  }
  return best;
}

}  // namespace

Decoded decode_text(const Field& field, const Shape& shape, std::string_view text) {
  const ReadAs read = [&](Types structure, const Shape&) {
    Texts texts = read_text(field, text, structure);
    if (!has_style_prefix(field, text, structure)) texts.doubt = "is not in its declared style";
    return texts;
  };
  return interpret(field, shape, read).decoded;
}

Decoded decode_pairs(const Field& field, const Shape& shape, NamedValues& pairs,
                     const std::set<std::string>& foreign) {
  const ReadAs read = [&](Types structure, const Shape& alternative) {
    const bool deep = field.form.style == Style::deep_object && structure != type::scalar;
    Texts texts = deep ? read_deep_object(field, alternative, pairs)
                  : structure == type::object && field.form.explode
                      ? read_exploded_object(field, pairs, foreign)
                      : read_named_pairs(field, alternative, pairs, structure);
    return texts.used.empty() ? std::nullopt : std::optional(std::move(texts));
  };
  Interpretation best = interpret(field, shape, read);
  std::ranges::reverse(best.used);
  for (const std::size_t used : best.used) pairs.erase(pairs.begin() + static_cast<std::ptrdiff_t>(used));
  return std::move(best.decoded);
}

}  // namespace unrest
