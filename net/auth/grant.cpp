#include "net/auth/grant.hpp"

#include <map>

#include "core/http/date.hpp"
#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// As many as a browser must keep for one site (RFC 6265).
constexpr std::size_t max_login_cookies = 50;

// A string or number under the name however it is spelled, at the top or else one level down.
const Json* find_usual_member(const Json& body, std::string_view name, bool look_inside = true) {
  for (const auto& [key, value] : members_of(body)) {
    const bool usable = value.is_number() || (value.is_string() && !string_of(value).empty());
    if (usable && plain_name(key) == name) return &value;
  }
  if (!look_inside) return nullptr;
  for (const auto& [key, value] : members_of(body)) {
    if (const Json* found = find_usual_member(value, name, false)) return found;
  }
  return nullptr;
}

std::string usual_text(const Json& body, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const Json* found = find_usual_member(body, name);
    if (found != nullptr && found->is_string()) return string_of(*found);
  }
  return "";
}

std::string cookie_attribute(std::string_view attributes, std::string_view name) {
  std::string found;
  for (const std::string& attribute : split(attributes, ";")) {
    const auto [key, value] = cut(attribute, "=");
    if (equal_ignoring_case(trim(key), name)) found = trim(value);
  }
  return found;
}

// With its name, what tells a cookie from others (RFC 6265 section 5.3).
std::string cookie_scope(std::string_view attributes) {
  std::string domain = lower(cookie_attribute(attributes, "Domain"));
  if (domain.starts_with('.')) domain.erase(0, 1);
  return domain + cookie_attribute(attributes, "Path");
}

// Max-Age overrules Expires (RFC 6265 section 5.3).
bool has_expired(std::string_view attributes, Instant now) {
  if (const auto age = parse_integer(cookie_attribute(attributes, "Max-Age"))) return *age <= 0;
  return parse_http_date(cookie_attribute(attributes, "Expires")).value_or(Instant::max()) <= now;
}

NamedValues cookies_set_by(const Response& response, Instant now) {
  const Instant server_time = parse_http_date(response.headers.get("Date")).value_or(now);
  NamedValues cookies;
  std::map<std::string, std::string> scopes;
  for (const auto& [header, line] : response.headers) {
    if (!equal_ignoring_case(header, "Set-Cookie")) continue;
    const auto [pair, attributes] = cut(line, ";");
    const std::string name(trim(cut(pair, "=").first));
    const std::string_view value = trim(cut(pair, "=").second);
    const bool withdrawn = value.empty() || has_expired(attributes, server_time);
    // A login often clears an old session's namesake under another path or domain.
    if (withdrawn && scopes[name] != cookie_scope(attributes)) continue;
    scopes[name] = cookie_scope(attributes);
    std::erase_if(cookies, [&](const NamedValue& cookie) { return cookie.first == name; });
    if (!name.empty() && !withdrawn && cookies.size() < max_login_cookies) cookies.emplace_back(name, value);
  }
  return cookies;
}

}  // namespace

Grant grant_in_json(const Json& body) {
  Grant grant{.token = usual_text(body, {"accesstoken", "token", "jwt", "authtoken", "jwttoken",
                                         "bearertoken", "sessiontoken", "idtoken", "access"}),
              .refresh_token = usual_text(body, {"refreshtoken"})};
  if (const Json* seconds = find_usual_member(body, "expiresin"))
    grant.seconds_left = parse_number(plain_text(*seconds));
  return grant;
}

Grant grant_in_login_answer(const LoginCall& call, const Response& response, Instant now) {
  const Json body = parse_json(response.body).value.value_or(Json());
  Grant grant = grant_in_json(body);
  if (!call.token_pointer.empty()) {
    const Json* found = find_at(body, call.token_pointer);
    grant.token = found != nullptr && (found->is_string() || found->is_number()) ? plain_text(*found) : "";
  } else if (!call.token_header.empty()) {
    grant.token = response.headers.get(call.token_header);
  } else if (grant.token.empty()) {
    grant.token = body.is_string() ? string_of(body) : response.headers.get("Authorization");
  }
  // Cookies must not hide that the token is missing from where it was said to be.
  if (grant.token.empty() && !(call.token_pointer.empty() && call.token_header.empty())) return {};
  if (call.cookies || grant.token.empty()) grant.cookies = cookies_set_by(response, now);
  return grant;
}

Grant grant_in_output(std::string_view output) {
  output = trim(output);
  const std::string_view last_line = trim(output.substr(output.rfind('\n') + 1));
  for (const std::string_view text : {output, last_line}) {
    const ParsedJson parsed = parse_json(text);
    if (parsed.value && parsed.value->is_string()) return {.token = string_of(*parsed.value)};
    if (parsed.value && parsed.value->is_structured()) return grant_in_json(*parsed.value);
  }
  return {.token = std::string(last_line)};
}

}  // namespace unrest
