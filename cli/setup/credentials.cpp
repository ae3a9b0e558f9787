#include "cli/setup/credentials.hpp"

#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

using Schemes = std::map<std::string, SecurityScheme>;

bool is_credential(const NamedValue& header, const Schemes& schemes) {
  const auto& [name, value] = header;
  const bool declared = std::ranges::any_of(
      schemes, [&](const auto& entry) { return equal_ignoring_case(entry.second.name, header.first); });
  const bool random_looking = value.size() >= 16 && !contains_any(value, {" ", "/"}) &&
                              std::ranges::any_of(value, is_digit) && std::ranges::any_of(value, is_letter);
  return declared || looks_secret(name) || random_looking;
}

const SecurityScheme& scheme_named(const std::string& name, const Schemes& schemes, const User& user) {
  std::vector<std::string> candidates;
  for (const auto& [known, scheme] : schemes) {
    if (!name.empty() || scheme.kind == SecurityScheme::Kind::api_key) candidates.push_back(known);
  }
  if (has(candidates, name) || (name.empty() && candidates.size() == 1))
    return schemes.at(name.empty() ? candidates.front() : name);
  const std::string where = "user " + user.name;
  if (candidates.empty())
    throw Fatal({where, "the document has no security scheme for this key",
                 "give it under `headers` or `query` instead"});
  if (name.empty())
    throw Fatal({where, "the document has several API keys",
                 "give it under `schemes`, as one of " + join(candidates, ", ")});
  throw Fatal(
      {where, "the document has no security scheme named \"" + name + "\"", suggest_name(name, candidates)});
}

void place(User& user, const SecurityScheme& scheme, const std::string& value) {
  if (scheme.in == Location::header) {
    using Kind = SecurityScheme::Kind;
    user.headers.set(scheme.name, scheme.kind == Kind::basic    ? "Basic " + base64_encode(value)
                                  : scheme.kind == Kind::bearer ? "Bearer " + value
                                                                : value);
  } else {
    (scheme.in == Location::query ? user.query : user.cookies).emplace_back(scheme.name, value);
  }
}

}  // namespace

void place_credentials(ApiConfig& api, const Schemes& schemes) {
  for (User& user : api.users) {
    for (const auto& [name, value] : std::exchange(user.schemes, {}))
      place(user, scheme_named(name, schemes, user), value);
  }
  for (const NamedValue& header : std::exchange(api.headers, {})) {
    if (!is_credential(header, schemes)) {
      api.headers.add(header.first, header.second);
      continue;
    }
    for (User& user : api.users) {
      if (user.headers.find(header.first) == nullptr) user.headers.add(header.first, header.second);
    }
  }
}

void supply_parameters(const ApiConfig& config, Api& api) {
  const User& user = config.users.front();
  for (const Headers* headers : {&config.headers, &user.headers}) {
    for (const auto& [name, value] : *headers) api.supply(Location::header, name);
  }
  for (const auto& [name, value] : user.query) api.supply(Location::query, name);
  for (const auto& [name, value] : user.cookies) api.supply(Location::cookie, name);
  for (const std::string& cookie : split(user.headers.get("Cookie"), ";"))
    api.supply(Location::cookie, std::string(trim(cut(cookie, "=").first)));
  if (user.token_source.index() != 0)
    api.supply(user.token_place.in_query ? Location::query : Location::header, user.token_place.name);
}

bool has_credentials(const ApiConfig& api) {
  const User& user = api.users.front();
  return !user.headers.empty() || !user.query.empty() || !user.cookies.empty() ||
         user.token_source.index() != 0 || !api.request_cert.empty();
}

}  // namespace unrest
