#include "bots/redactor.hpp"

#include <algorithm>

#include "core/http/url.hpp"
#include "core/marker.hpp"
#include "core/random.hpp"
#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_values_remembered = 200'000;
// Anything shorter turns up by chance in other fields, and is taken out only under its name.
constexpr std::size_t shortest_telling_value = 5;

}  // namespace

Redactor::Redactor(const std::vector<std::string>& names) {
  for (const std::string& name : names) names_.insert(plain_name(name));
}

bool Redactor::is_named(std::string_view name) const {
  return names_.contains(plain_name(name));
}

bool Redactor::is_known(std::string_view value) const {
  const std::uint64_t hash = stable_hash(value);
  return hashes_.contains(hash) || older_hashes_.contains(hash);
}

void Redactor::collect(const Json& value, bool named, std::vector<std::string>& found) const {
  if (named && (value.is_string() || value.is_number())) found.push_back(plain_text(value));
  for (const Json& item : elements_of(value)) collect(item, named, found);
  for (const auto& [name, inner] : members_of(value)) collect(inner, named || is_named(name), found);
}

// Says whether it changed anything.
bool Redactor::scrub(Json& value, Values which) const {
  if (!value.is_structured()) {
    const bool known = (value.is_string() || value.is_number()) && is_known(plain_text(value));
    if (known) value = mask;
    return known;
  }
  bool changed = false;
  for (const auto& entry : value.items()) {
    const bool named = which == Values::named_too && value.is_object() && is_named(entry.key());
    if (named) entry.value() = mask;
    changed = named || scrub(entry.value(), which) || changed;
  }
  return changed;
}

std::string Redactor::scrub_pairs(std::string_view pairs, Values which) const {
  std::vector<std::string> scrubbed = split(pairs, "&");
  for (std::string& pair : scrubbed) {
    const auto [name, value] = cut(pair, "=");
    if ((which == Values::named_too && is_named(decode_query_text(name))) ||
        is_known(decode_query_text(value)))
      pair = std::string(name) + "=" + mask;
  }
  return join(scrubbed, "&");
}

std::string Redactor::scrub_body(const std::string& body, Values which) const {
  if (ParsedJson parsed = parse_json(body); parsed.value)
    return scrub(*parsed.value, which) ? json_text(*parsed.value) : body;
  if (which == Values::known) return scrub_pairs(body, which);
  // In a format that is not taken apart here, nobody can say where the field ends.
  std::string letters = lower(body);
  std::erase_if(letters, [](char c) { return c == '_' || c == '-'; });
  return std::ranges::any_of(names_, [&](const std::string& name) { return contains(letters, name); }) ? mask
                                                                                                       : body;
}

Headers Redactor::scrub_headers(const Headers& headers, Values which) const {
  Headers scrubbed;
  for (const auto& [name, value] : headers) {
    const bool hidden = (which == Values::named_too && is_named(name)) || is_known(value);
    scrubbed.add(name, hidden ? mask : has(value, '/') ? scrub_request({.url = value}, which).url : value);
  }
  return scrubbed;
}

Request Redactor::scrub_request(Request request, Values which) const {
  const auto [path, query] = cut(request.url, "?");
  std::vector<std::string> segments = split(path, "/");
  for (std::string& segment : segments) {
    if (is_known(percent_decode(segment))) segment = mask;
  }
  request.url = join(segments, "/") + (has(request.url, '?') ? "?" + scrub_pairs(query, which) : "");
  request.headers = scrub_headers(request.headers, which);
  if (request.body) request.body = scrub_body(*request.body, which);
  return request;
}

// A message quotes values whole or cut short, so one that names a field loses all that it quotes.
std::string Redactor::scrub_message(std::string message, const std::vector<std::string>& values) const {
  for (const std::string& value : values) {
    if (value.size() >= shortest_telling_value) message = replace_all(message, value, mask);
  }
  const std::string letters = plain_name(message);
  const bool names_one =
      std::ranges::any_of(names_, [&](const std::string& name) { return contains(letters, name); });
  std::vector<std::string> pieces = split(message, "\"");
  for (std::size_t quoted = 1; quoted < pieces.size(); quoted += 2) {
    if (is_known(pieces[quoted]) || (names_one && !is_named(pieces[quoted]))) pieces[quoted] = mask;
  }
  std::vector<std::string> words = split(join(pieces, "\""), " ");
  for (std::string& word : words) {
    const std::size_t start = std::min(word.find_first_not_of("'([{"), word.size());
    const std::string bare = word.substr(start, word.find_last_not_of("')]},.:;") + 1 - start);
    if (is_known(bare)) word = replace_all(word, bare, mask);
  }
  return join(words, " ");
}

void Redactor::apply(Exchange& exchange) {
  if (names_.empty()) return;
  Response& response = exchange.response;
  std::vector<std::string> values;
  collect(parse_json(response.body).value.value_or(nullptr), false, values);
  for (const auto& [name, value] : response.headers) {
    if (is_named(name)) values.push_back(value);
  }
  if (hashes_.size() > most_values_remembered) older_hashes_ = std::exchange(hashes_, {});
  for (const std::string& value : values) {
    const bool is_echo =
        shows_any_marker(value) || (exchange.request.body && contains(*exchange.request.body, value));
    if (value.size() >= shortest_telling_value && !is_echo) hashes_.insert(stable_hash(value));
  }

  // An error may quote what was asked for.
  collect(parse_json(exchange.request.body.value_or("")).value.value_or(nullptr), false, values);
  for (const auto& [name, value] : split_query(cut(exchange.request.url, "?").second)) {
    if (is_named(decode_query_text(name))) values.push_back(decode_query_text(value));
  }

  exchange.request = scrub_request(std::move(exchange.request), Values::named_too);
  response.headers = scrub_headers(response.headers, Values::named_too);
  response.body = scrub_body(response.body, Values::named_too);
  // A sentence may quote a value, as a greeting or an error does.
  for (const std::string& value : values) {
    if (value.size() >= shortest_telling_value && !parse_number(value) && contains(response.body, value))
      response.body = replace_all(response.body, value, mask);
  }
  for (Failure& failure : exchange.failures)
    failure.message = scrub_message(std::move(failure.message), values);
  for (Note& note : exchange.notes) note.message = scrub_message(std::move(note.message), values);
  for (std::vector<Step>* steps : {&exchange.steps, &exchange.fuller_steps}) {
    for (Step& step : *steps) {
      step.request = apply_to_step(std::move(step.request));
      for (Capture& capture : step.captures) capture.value = scrub_message(std::move(capture.value), values);
    }
  }
}

std::string Redactor::apply_to_text(std::string text) const {
  return names_.empty() ? text : scrub_message(std::move(text), {});
}

Request Redactor::apply_to_step(Request request) const {
  return names_.empty() ? request : scrub_request(std::move(request), Values::known);
}

}  // namespace unrest
