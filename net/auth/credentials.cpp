#include "net/auth/credentials.hpp"

#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "net/auth/jwt.hpp"

namespace unrest {
namespace {

bool has_uuid_shape(std::string_view text) {
  return text.size() == 36 && std::ranges::count(text, '-') == 4 &&
         text.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
}

// The request's other cookies stay byte for byte, since they may be malformed on purpose.
void merge_cookies(Headers& headers, const NamedValues& cookies) {
  std::vector<std::string> merged;
  for (const auto& [header, list] : headers) {
    if (!equal_ignoring_case(header, "Cookie")) continue;
    for (const std::string& cookie : split(list, ";")) {
      const bool replaced =
          std::ranges::find(cookies, trim(cut(cookie, "=").first), &NamedValue::first) != cookies.end();
      if (!replaced && !trim(cookie).empty()) merged.emplace_back(trim(cookie));
    }
  }
  for (const auto& [name, value] : cookies) merged.push_back(join({name, value}, "="));
  headers.set("Cookie", join(merged, "; "));
}

}  // namespace

void Credentials::set_header(const std::string& name, const std::string& value) {
  if (!equal_ignoring_case(name, "Cookie")) return headers.set(name, value);
  for (const std::string& cookie : split(value, ";")) {
    const auto [key, content] = cut(trim(cookie), "=");
    if (!key.empty()) set_cookie(std::string(key), std::string(content));
  }
}

void Credentials::set_cookie(const std::string& name, const std::string& value) {
  std::erase_if(cookies, [&](const NamedValue& cookie) { return cookie.first == name; });
  cookies.emplace_back(name, value);
}

void Credentials::set_token(const TokenPlace& place, std::string_view token) {
  const std::string value = replace_all(place.text, "{token}", token);
  if (place.in_query) {
    query.emplace_back(place.name, value);
  } else {
    set_header(place.name, value);
  }
}

void Credentials::apply_to(Request& request) const {
  for (const auto& [name, value] : headers) request.headers.set(name, value);
  for (const auto& [name, value] : query) request.url = with_query(request.url, name, value);
  if (!cookies.empty()) merge_cookies(request.headers, cookies);
}

Credentials fixed_credentials(const User& user) {
  Credentials credentials{.query = user.query};
  for (const auto& [name, value] : user.headers) credentials.set_header(name, value);
  for (const auto& [name, value] : user.cookies) credentials.set_cookie(name, value);
  return credentials;
}

std::string forged_value(std::string_view value) {
  const std::string_view token = without_scheme(value);
  const std::string scheme(value.substr(0, value.size() - token.size()));
  if (equal_ignoring_case(trim(scheme), "Basic"))
    return scheme + base64_encode("unrest-nobody:wrong-password");
  if (jwt_claims(token).is_object()) return scheme + forged_jwt();
  return scheme + (has_uuid_shape(token) ? "f0e9ed00-0000-4000-8000-0000000bad00"
                                         : "unrest0forged0credential00000000");
}

Credentials forged_credentials(Credentials credentials) {
  Headers headers;
  for (const auto& [name, value] : credentials.headers) headers.add(name, forged_value(value));
  credentials.headers = std::move(headers);
  for (NamedValue& parameter : credentials.query) parameter.second = forged_value(parameter.second);
  for (NamedValue& cookie : credentials.cookies) cookie.second = forged_value(cookie.second);
  return credentials;
}

std::string_view without_scheme(std::string_view value) {
  const auto [word, rest] = cut(value, " ");
  const bool is_scheme =
      !rest.empty() && std::ranges::all_of(word, [](char c) { return is_letter(c) || c == '-'; });
  return is_scheme ? rest : value;
}

}  // namespace unrest
