#include "bots/miner/discretion.hpp"

#include "core/http/url.hpp"
#include "core/marker.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/expression/predicate.hpp"
#include "oracle/expression/syntax.hpp"

namespace unrest {
namespace {

// Only a value that recurs can get into an oracle, and such a one shows early.
constexpr std::size_t calls_searched = 20;
constexpr std::size_t items_searched = 200;
constexpr std::size_t shortest_token = 8;
constexpr std::size_t most_shunned = 10'000;

bool shows_mask(std::string_view text) {
  const std::string_view name = cut(cut(text, "${").second, "}").first;
  return !name.empty() && std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '_'; });
}

// Plain, as the names of fields are compared.
std::vector<std::string> names_in_expression(std::string text) {
  std::ranges::replace_if(text, [](char c) { return contains(".,()[]'\"!", std::string_view(&c, 1)); }, ' ');
  std::vector<std::string> names = split(text, " ");
  for (std::string& name : names) name = plain_name(name);
  std::erase(names, "");
  return names;
}

// Fields named "key" or "session" also hold words and links, which are worth mining.
bool may_be_secret(std::string_view name, std::string_view value) {
  if (value.size() < shortest_token || is_http_url(value) || value.starts_with("${") || !looks_secret(name))
    return false;
  return contains_any(lower(name), {"passw", "secret", "token"}) || std::ranges::any_of(value, is_digit);
}

// As in sort_key=name.
bool is_plain_word(std::string_view name, std::string_view value) {
  return value.size() < 2 * shortest_token &&
         std::ranges::none_of(
             value, [](char c) { return is_digit(c) || is_upper(c); }) &&
         !contains_any(lower(name), {"pass", "secret", "token", "api"});
}

void find_in_cookies(std::string_view header, Secrets& secrets) {
  for (const std::string& cookie : split(header, ";")) {
    const auto [name, value] = cut(trim(cookie), "=");
    if (value.size() >= shortest_token) secrets.add("UNREST_COOKIE_" + variable_name(name), value);
  }
}

}  // namespace

void find_secrets(const Request& request, Secrets& secrets) {
  find_secrets(request.headers, secrets);
  const bool form = contains(request.headers.get("Content-Type"), "urlencoded");
  for (const std::string& pairs :
       {std::string(cut(request.url, "?").second), form ? request.body.value_or("") : ""}) {
    for (const auto& [name, value] : split_query(pairs)) {
      if (looks_secret(name) && !is_plain_word(name, value))
        secrets.add_credential(name, decode_query_text(value));
    }
  }
}

void find_secrets(const Headers& headers, Secrets& secrets) {
  for (const auto& [name, value] : headers) {
    if (equal_ignoring_case(name, "Cookie")) {
      secrets.add("UNREST_COOKIE", value);
      find_in_cookies(value, secrets);
    } else if (equal_ignoring_case(name, "Set-Cookie")) {
      find_in_cookies(cut(value, ";").first, secrets);
    } else if (looks_secret(name) && !lower(name).starts_with("access-control-")) {
      secrets.add_credential(name, value);
    }
  }
}

void find_secrets(const Json& value, Secrets& secrets) {
  for (const auto& [name, held] : members_of(value)) {
    const auto note = [&, &name = name](const Json& text) {
      if (text.is_string() && may_be_secret(name, string_of(text)))
        secrets.add("UNREST_" + variable_name(name), string_of(text));
    };
    note(held);
    for (const Json& item : elements_of(held)) note(item);
    find_secrets(held, secrets);
  }
  const Json::array_t& items = elements_of(value);
  for (std::size_t index = 0; index < std::min(items.size(), items_searched); ++index)
    find_secrets(items[index], secrets);
}

void mask_for_keeping(Request& request, Headers& headers, std::string& body, const Secrets& given,
                      const Json* parsed) {
  Secrets issued;
  find_secrets(request, issued);
  if (request.body) find_secrets(parse_json(*request.body).value.value_or(nullptr), issued);
  find_secrets(headers, issued);
  if (parsed != nullptr) {
    find_secrets(*parsed, issued);
  } else if (!body.empty()) {
    find_secrets(parse_json(body).value.value_or(nullptr), issued);
  }
  for (const Secrets* secrets : {&given, &std::as_const(issued)}) {
    if (secrets->variables().empty()) continue;
    request = secrets->mask(request);
    for (const auto& [name, value] : std::exchange(headers, {})) headers.add(name, secrets->mask(value));
    body = secrets->mask(body);
  }
}

void Discretion::shun(std::string_view name) {
  if (shunned_.size() < most_shunned) shunned_.insert(plain_name(name));
}

void Discretion::shun_masked(const Json& value, const std::string& name) {
  if (value.is_string() && shows_mask(string_of(value))) shun(name);
  for (const Json& item : elements_of(value)) shun_masked(item, name);
  for (const auto& [key, inner] : members_of(value)) shun_masked(inner, key);
}

void Discretion::notice(const Request& request, const Call& call) {
  Noticed& noticed = by_operation_[call.operation->name];
  if (++noticed.calls[call.status] > calls_searched) return;
  find_secrets(request, noticed.secrets);
  Headers headers;
  for (const auto& [name, value] : members_of(call.headers)) headers.add(name, plain_text(value));
  find_secrets(headers, noticed.secrets);
  for (const Json* part : {&call.request, &call.response}) find_secrets(*part, noticed.secrets);
}

std::string Discretion::mask(const std::string& operation, std::string_view text) const {
  const auto noticed = by_operation_.find(operation);
  return noticed == by_operation_.end() ? given_.mask(text) : noticed->second.secrets.mask(given_.mask(text));
}

bool Discretion::gives_away(const Oracle& oracle) const {
  const Result<Predicate> predicate = Predicate::parse(oracle.expression);
  // One that is past the language's limits could not be read back.
  if (!predicate || shows_any_marker(oracle.expression) || contains(oracle.expression, "${")) return true;
  if (!shunned_.empty() &&
      std::ranges::any_of(names_in_expression(oracle.expression),
                          [&](const std::string& name) { return shunned_.contains(name); }))
    return true;
  const auto reveals = [&](const Json& literal) {
    if (!literal.is_string() && !literal.is_number()) return false;
    // In a regular expression it is escaped, and of a prefix only its start is there.
    const std::string text = plain_text(literal);
    const std::string bare = replace_all(text, "\\", "") + "…";
    return mask(oracle.operation, text) != text || mask(oracle.operation, bare) != bare;
  };
  return any_node(predicate->tree(), [&](const expression::Node& node) {
    return reveals(node.literal) || std::ranges::any_of(elements_of(node.literal), reveals);
  });
}

std::vector<Oracle> Discretion::screen(std::vector<Oracle> oracles) const {
  std::erase_if(oracles, [&](const Oracle& oracle) { return gives_away(oracle); });
  return oracles;
}

std::vector<Note> Discretion::screen(std::vector<Note> notes) const {
  for (Note& note : notes) note.message = mask(note.operation, note.message);
  return notes;
}

}  // namespace unrest
