#include "specs/resources/representation.hpp"

#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_key_guesses = 3;
constexpr std::size_t longest_key = 512;

bool is_envelope_name(std::string_view name, std::string_view noun) {
  const std::string plain = singular(plain_name(name));
  return plain == noun || is_one_of(plain, {"data", "item", "result", "content", "value", "record", "entry",
                                            "payload", "embedded", "response", "element"});
}

// The field's value as the parameter would carry it, if it can.
std::optional<Json> as_key(const Json* field, const Parameter& parameter) {
  if (field == nullptr || !(field->is_string() || field->is_number())) return std::nullopt;
  const std::string text = plain_text(*field);
  if (text.empty() || text.size() > longest_key) return std::nullopt;
  const Shape shape = Shape::of(parameter.schema);
  Json value = typed(text, shape);
  return (type_of(value) & shape.types) != 0 ? std::optional(std::move(value)) : std::nullopt;
}

std::vector<std::pair<int, std::string>> rank_fields(const Json& resource, const Parameter& parameter,
                                                     std::string_view noun) {
  std::vector<std::pair<int, std::string>> ranked;
  if (!resource.is_structured()) ranked.emplace_back(100, "");
  for (const auto& [name, field] : members_of(resource)) {
    ranked.emplace_back(key_likelihood(name, parameter.name, noun), pointer_to("", name));
    // {owner} may be /owner/login, and {name} may be /metadata/name.
    const bool named = plain_name(name) == referent_of(parameter.name);
    if (!named && !is_one_of(name, {"metadata", "attributes"})) continue;
    for (const auto& [inner, value] : members_of(field)) {
      const int likelihood = key_likelihood(inner, parameter.name, plain_name(name));
      ranked.emplace_back(likelihood == 0 ? 0 : likelihood + (named ? 8 : -5),
                          pointer_to(pointer_to("", name), inner));
    }
  }
  std::erase_if(ranked, [&](const auto& entry) {
    return entry.first == 0 || !as_key(find_at(resource, entry.second), parameter);
  });
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.first; });
  return ranked;
}

}  // namespace

std::string single_resource(const Json& body, std::string_view noun) {
  if (body.is_array() && body.size() == 1) return "/0";
  if (find_member(body, "id") != nullptr && body.size() > 3) return "";
  for (const auto& [name, inner] : members_of(body)) {
    if (inner.is_object() && (body.size() == 1 || is_envelope_name(name, noun))) {
      return pointer_to("", name) + single_resource(inner, noun);
    }
  }
  return "";
}

const Json* listed_resources(const Json& body, std::string_view noun) {
  if (body.is_array()) return &body;
  const Json* unnamed = nullptr;
  for (const auto& [name, inner] : members_of(body)) {
    const Json* found = is_envelope_name(name, noun) ? listed_resources(inner, noun) : nullptr;
    if (found != nullptr) return found;
    if (unnamed == nullptr && inner.is_array() && !inner.empty() && inner[0].is_object()) unnamed = &inner;
  }
  return find_member(body, "id") == nullptr ? unnamed : nullptr;
}

std::optional<KeyGuess> read_keys(const Kind& kind, const Json& resource,
                                  const std::vector<std::string>& pointers) {
  if (pointers.empty()) return std::nullopt;
  KeyGuess guess{.pointers = pointers};
  for (std::size_t i = 0; i < pointers.size(); ++i) {
    auto value = as_key(find_at(resource, pointers[i]), *kind.keys.at(kind.first_own_key() + i));
    if (!value) return std::nullopt;
    guess.values.push_back(std::move(*value));
  }
  return guess;
}

std::vector<KeyGuess> guess_keys(const Kind& kind, const Json& resource) {
  std::vector<KeyGuess> guesses(1);
  for (std::size_t key = kind.first_own_key(); key < kind.keys.size(); ++key) {
    std::vector<KeyGuess> longer;
    for (const auto& [likelihood, pointer] : rank_fields(resource, *kind.keys[key], kind.noun)) {
      for (KeyGuess guess : guesses) {
        if (has(guess.pointers, pointer)) continue;
        guess.pointers.push_back(pointer);
        guess.values.push_back(*as_key(find_at(resource, pointer), *kind.keys[key]));
        guess.likelihood = guess.likelihood * likelihood / 100;
        if (std::ranges::find(longer, guess.values, &KeyGuess::values) == longer.end())
          longer.push_back(std::move(guess));
      }
    }
    std::ranges::stable_sort(longer, std::greater{}, &KeyGuess::likelihood);
    longer.resize(std::min(longer.size(), most_key_guesses));
    guesses = std::move(longer);
  }
  return guesses;
}

bool looks_retired(const Json& resource) {
  const auto says_gone = [](std::string_view text) {
    return contains_any(lower(text), {"delet", "remov", "archiv", "expir", "cancel", "terminat", "inactive",
                                      "closed", "revok", "trash", "disabled"});
  };
  if (resource.is_string()) return string_of(resource).size() < 20 && says_gone(string_of(resource));
  return std::ranges::any_of(members_of(resource), [&](const auto& entry) {
    const auto& [name, value] = entry;
    if (is_one_of(plain_name(name), {"status", "state", "phase"})) return looks_retired(value);
    return (value == true && says_gone(name)) || (value.is_string() && contains(lower(name), "delet")) ||
           (value == false && contains(lower(name), "active"));
  });
}

NamedValues fingerprint_of(const Json& resource) {
  NamedValues fingerprint;
  for (const auto& [name, value] : members_of(resource)) {
    const bool lasting = is_one_of(plain_name(name), {"id", "uuid", "guid", "uid", "created", "createdat",
                                                      "createdon", "creationtime", "createtime"});
    if (lasting && (value.is_string() || value.is_number()))
      fingerprint.emplace_back(pointer_to("", name), plain_text(value));
  }
  return fingerprint;
}

bool fits_fingerprint(const Json& resource, const NamedValues& fingerprint) {
  // A time just written often has digits that the database then drops.
  constexpr std::size_t to_the_minute = 16;
  return std::ranges::all_of(fingerprint, [&](const NamedValue& entry) {
    const Json* value = find_at(resource, entry.first);
    const std::size_t compared = contains(entry.first, "reat") ? to_the_minute : std::string::npos;
    return value == nullptr || plain_text(*value).substr(0, compared) == entry.second.substr(0, compared);
  });
}

}  // namespace unrest
