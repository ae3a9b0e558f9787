#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "generator/values/awkward.hpp"
#include "generator/values/lexicon.hpp"
#include "generator/values/maker.hpp"
#include "generator/values/numbers.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/formats.hpp"
#include "specs/schema/validate.hpp"

// The part of ValueMaker that makes strings.
namespace unrest {
namespace {

constexpr std::size_t longest_text_made = 1 << 20;

bool text_fits(const Shape& shape, const std::string& text) {
  if (!shape.length.admits(shape.is_binary() ? text.size() : count_characters(text))) return false;
  const StringFormat* format = find_format(shape.format);
  return (format == nullptr || format->check(text) == Conformance::yes) &&
         std::ranges::all_of(shape.patterns,
                             [&](const Pattern* pattern) { return pattern->matches(text) == true; });
}

std::optional<std::string> text_from_patterns(const Shape& shape, Random& random, SizeRange length) {
  std::optional<std::string> fallback;
  for (std::size_t attempt = 0; attempt < 6 * shape.patterns.size(); ++attempt) {
    const auto text =
        shape.patterns[attempt % shape.patterns.size()]->generate(random, length.least, length.most);
    if (!text) break;
    std::string reserved = with_reserved_hosts(*text);
    if (text_fits(shape, reserved) && length.admits(count_characters(reserved))) return reserved;
    if (reserved == *text) fallback = text;
  }
  return fallback;
}

// An address of that length, for where the usual ones are too long.
std::string short_address(std::string_view format, std::size_t length, Random& random) {
  const std::string start = contains_any(format, {"uri", "url", "iri"}) ? "http://" : "";
  const std::string end = contains(format, "email") ? "@a.test" : ".test";
  return start + random.text(length - std::min(length, start.size() + end.size())) + end;
}

}  // namespace

std::optional<std::string> ValueMaker::marked(std::string text, const Shape& shape) {
  if (marker_.empty()) return std::nullopt;
  if (has(text, '@')) {
    text = marker_ + text.substr(text.rfind('@'));
  } else if (shape.format.ends_with("hostname")) {
    text = marker_ + ".example.com";
  } else {
    text = has(text, ' ') ? text + " " + marker_ : marker_;
  }
  if (text.size() < shape.length.least && shape.length.least < longest_text_made)
    text += random_.text(shape.length.least - text.size());
  if (text_fits(shape, text)) return text;
  return std::nullopt;
}

std::string ValueMaker::believable_text(const Shape& shape, std::string_view name) {
  if (shape.is_binary()) {
    const auto typed = std::ranges::find_if(
        shape.parts, [](const Schema* part) { return !part->content_media_type.empty(); });
    return sample_file(typed != shape.parts.end() ? (*typed)->content_media_type : "", name).bytes;
  }
  const std::string prose = lower(shape.description.substr(0, 400));
  if ((shape.format.empty() && contains(prose, "base64")) || shape.format == "byte") {
    const bool picture = contains_any(lower(name) + prose, {"image", "avatar", "photo", "picture", "logo"});
    return base64_encode(picture ? sample_file("image/png", name).bytes
                                 : plain_word(random_) + " " + plain_word(random_));
  }
  auto text = text_in_format(shape.format, random_, today_, name);
  if (!text && !shape.description.empty() && random_.chance(0.6)) {
    const std::vector<std::string> quoted = values_in_prose(shape.description);
    if (!quoted.empty() && !is_handle_name(name)) return with_reserved_hosts(random_.pick(quoted));
  }
  if (!text) text = text_for_name(name, random_, today_);
  // Whatever a server may keep unique differs from request to request.
  const bool personal =
      text && (has(*text, '@') || (has(*text, ' ') && is_handle_name(name) && !contains(lower(name), "key")));
  if (personal || (!text && (is_handle_name(name) || is_id_name(name) || random_.chance(0.3)))) {
    if (auto unique = marked(text.value_or(""), shape)) return *unique;
  }
  return text ? *text : plain_word(random_);
}

std::string ValueMaker::make_text(const Shape& shape, std::string_view name) {
  if (random_.chance(fill_.wild) && !shape.is_binary()) {
    constexpr std::string_view alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -_";
    std::string text = random_.chance(0.5)
                           ? std::string(random_.pick(awkward_texts))
                           : random_.text(random_.below(random_.chance(0.8) ? 16 : 150), alphabet);
    if (text_fits(shape, text)) return text;
  }
  std::string text = believable_text(shape, name);
  if (text_fits(shape, text)) return text;
  if (!shape.patterns.empty()) {
    for (const std::string& variant : {upper(text), lower(text), replace_all(text, " ", "")}) {
      if (text_fits(shape, variant)) return variant;
    }
    const SizeRange length{std::max<std::size_t>(shape.length.least, shape.length.most > 0 ? 1 : 0),
                           shape.length.most};
    if (auto matching = text_from_patterns(shape, random_, length)) return *matching;
    for (const Json* example : shape.examples) {
      if (const auto usable = usable_example(*example, shape); usable && usable->is_string())
        return string_of(*usable);
    }
    return text_from_patterns(shape, random_, shape.length).value_or(text);
  }
  const std::size_t length =
      std::max(shape.length.least, std::min(count_characters(text), shape.length.most));
  // Base64 comes in fours.
  for (const std::size_t size : {length, length / 4 * 4, (length + 3) / 4 * 4}) {
    if (auto sized = shape.length.admits(size) ? make_text_of_length(shape, name, size) : std::nullopt)
      return *sized;
  }
  return random_.text(std::min(length, longest_text_made));
}

std::optional<std::string> ValueMaker::make_text_of_length(const Shape& shape, std::string_view name,
                                                           std::size_t length) {
  if (length > longest_text_made) return std::nullopt;
  // The length may be out of bounds on purpose; all else must hold.
  Shape sized = shape;
  sized.length = {length, length};
  const std::string usual = believable_text(shape, name);
  const std::string filler =
      (marker_ + random_.text(length)).substr(0, length > usual.size() ? length - usual.size() : 0);
  const std::string plain = length >= marker_.size() ? (marker_ + std::string(length, 'a')).substr(0, length)
                                                     : random_.text(length);
  const bool structured = find_format(shape.format) != nullptr;
  for (const std::string& text : {structured ? filler + usual : plain, usual + filler,
                                  usual + "/" + filler.substr(filler.empty() ? 0 : 1), plain,
                                  structured ? short_address(shape.format, length, random_) : plain}) {
    if (text_fits(sized, text) && with_reserved_hosts(text) == text) return text;
  }
  const auto matching = text_from_patterns(sized, random_, sized.length);
  return matching && text_fits(sized, *matching) ? matching : std::nullopt;
}

std::optional<Json> ValueMaker::make_unique(const Shape& shape, std::string_view name) {
  constexpr std::size_t shortest_unique = 6;
  if (shape.choices) return std::nullopt;
  if ((shape.likely_types() & type::string) == 0) {
    return (shape.types & type::integer) != 0 ? far_out_number(shape, random_) : std::nullopt;
  }
  std::string usual = believable_text(shape, name);
  if (auto text = marked(has(usual, '@') ? usual : "", shape)) return *text;
  if (shape.format == "uuid" && text_fits(shape, usual)) return usual;
  const std::size_t length = std::max(shape.length.least, std::min<std::size_t>(12, shape.length.most));
  if (length < shortest_unique || length > longest_text_made) return std::nullopt;
  for (const std::string& text : {random_.text(length), "9" + random_.text(length - 1, "0123456789"),
                                  text_in_format("uuid", random_, today_).value_or("")}) {
    if (text_fits(shape, text)) return text;
  }
  // A pattern may leave little to chance, so see that it gives different texts.
  std::vector<std::string> texts;
  for (int i = 0; i < 12; ++i) {
    const auto text = text_from_patterns(shape, random_,
                                         {std::max(shortest_unique, shape.length.least), shape.length.most});
    if (!text || has(texts, *text)) return std::nullopt;
    texts.push_back(*text);
  }
  return texts.back();
}

}  // namespace unrest
