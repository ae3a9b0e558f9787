#include "core/secrets.hpp"

#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// Anything shorter turns up by chance in ordinary text, and is masked only as a whole value.
constexpr std::size_t shortest_in_text = 4;
constexpr std::size_t longest_quoted = 2000;

}  // namespace

void Secrets::add(std::string_view variable, std::string_view value) {
  if (value.empty()) return;
  const std::string in_json = replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\"");
  const std::string in_url = percent_encode(value);
  for (const std::string& text : {std::string(value), in_json, replace_all(in_json, "/", "\\/"), in_url,
                                  replace_all(in_url, "%20", "+")}) {
    if (std::ranges::find(spellings_, text, &Spelling::text) != spellings_.end()) continue;
    const auto place =
        std::ranges::find_if(spellings_, [&](const Spelling& s) { return s.text.size() < text.size(); });
    spellings_.insert(place, {text, "${" + std::string(variable) + "}"});
    if (has(variables_, variable)) continue;
    variables_.emplace_back(variable);
    first_values_.emplace_back(value);
  }
}

void Secrets::add_credential(std::string_view name, std::string_view value) {
  const auto [scheme, token] = cut(value, " ");
  // "Bearer ${SHOP_TOKEN}" says more than "${AUTHORIZATION}" does.
  if (!token.empty() && std::ranges::find(spellings_, token, &Spelling::text) != spellings_.end()) return;
  const std::string variable = "UNREST_" + variable_name(name);
  add(variable, value);
  if (equal_ignoring_case(name, "Cookie")) {
    for (const std::string& cookie : split(value, ";")) {
      const auto [key, content] = cut(cookie, "=");
      add(variable + "_" + variable_name(key), trim(content));
    }
    return;
  }
  add(variable + "_TOKEN", trim(token));
  if (equal_ignoring_case(scheme, "Basic")) {
    add(variable + "_PASSWORD", cut(base64_decode(token).value_or(""), ":").second);
  }
}

std::string Secrets::mask(std::string_view text) const {
  // A message may quote only the start of a value.
  std::vector<std::string> pieces = split(text, "…");
  for (std::string& piece : pieces)
    piece = &piece == &pieces.back() ? mask_whole(piece) : mask_start(mask_whole(piece));
  return join(pieces, "…");
}

std::string Secrets::mask_start(std::string text) const {
  for (std::size_t length = std::min(text.size(), longest_quoted); length >= shortest_in_text; --length) {
    const std::string_view end = std::string_view(text).substr(text.size() - length);
    const auto cut_short = std::ranges::find_if(
        spellings_, [&](const Spelling& spelling) { return spelling.text.starts_with(end); });
    if (cut_short != spellings_.end())
      return text.replace(text.size() - length, length, cut_short->reference);
  }
  return text;
}

std::string Secrets::mask_whole(std::string_view text) const {
  std::vector<const Spelling*> present;
  for (const Spelling& spelling : spellings_) {
    if (spelling.text == text) return spelling.reference;
    if (spelling.text.size() >= shortest_in_text && contains(text, spelling.text))
      present.push_back(&spelling);
  }
  if (present.empty()) return std::string(text);
  // One pass, so that a secret is never looked for inside a reference.
  std::string masked;
  while (!text.empty()) {
    const auto found =
        std::ranges::find_if(present, [&](const Spelling* s) { return text.starts_with(s->text); });
    masked += found == present.end() ? text.substr(0, 1) : (*found)->reference;
    text.remove_prefix(found == present.end() ? 1 : (*found)->text.size());
  }
  return masked;
}

std::string Secrets::reveal(std::string_view text, bool in_url) const {
  std::string revealed(text);
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    revealed = replace_all(revealed, "${" + variables_[i] + "}",
                           in_url ? percent_encode(first_values_[i]) : first_values_[i]);
  }
  return revealed;
}

Request Secrets::mask(const Request& request) const {
  Request masked{.method = request.method, .url = mask_whole(request.url)};
  for (const auto& [name, value] : request.headers) masked.headers.add(name, mask_whole(value));
  if (request.body) masked.body = mask_whole(*request.body);
  return masked;
}

bool looks_secret(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const bool by_word = std::ranges::any_of(words, [](const std::string& word) {
    return is_one_of(word, {"auth", "key", "pass", "pwd", "pat", "jwt", "sid", "sig", "otp", "dsn"});
  });
  return by_word ||
         contains_any(plain_name(name), {"authoriz", "authentic", "apikey", "token", "secret", "passw",
                                         "cookie", "session", "signature", "credential", "bearer"});
}

std::string variable_name(std::string_view name) {
  return upper(join(words_of(name), "_"));
}

}  // namespace unrest
