#include "net/auth/account.hpp"

#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "net/auth/credentials.hpp"
#include "net/auth/jwt.hpp"

namespace unrest {
namespace {

// A login also sets cookies such as lang=en, and masking those would garble reports.
constexpr std::size_t shortest_unnamed_secret = 16;

// The strings and numbers at any depth, each under its member's name.
void collect_json_fields(const Json& value, const std::string& name, NamedValues& fields) {
  if (value.is_string() || value.is_number()) fields.emplace_back(name, plain_text(value));
  for (const auto& [key, inner] : members_of(value)) collect_json_fields(inner, key, fields);
  for (const Json& item : elements_of(value)) collect_json_fields(item, name, fields);
}

void collect_form_fields(std::string_view form, NamedValues& fields) {
  for (const auto& [name, value] : split_query(form))
    fields.emplace_back(decode_query_text(name), decode_query_text(value));
}

// What the user tells the source of its tokens, but for headers.
NamedValues source_fields(const User& user) {
  NamedValues fields;
  if (const auto* flow = std::get_if<OAuth2Flow>(&user.token_source)) {
    fields = {{"client_id", flow->client_id},
              {"client_secret", flow->client_secret},
              {"username", flow->username},
              {"password", flow->password}};
    collect_form_fields(cut(flow->token_url, "?").second, fields);
  } else if (const auto* call = std::get_if<LoginCall>(&user.token_source)) {
    const std::string body = call->body.value_or("");
    const ParsedJson json = parse_json(body);
    if (json.value) collect_json_fields(*json.value, "", fields);
    if (!json.value) collect_form_fields(body, fields);
    collect_form_fields(cut(call->url, "?").second, fields);
  }
  return fields;
}

// So that each user's secrets stand under variables of their own.
std::string qualified_name(const User& user, const std::string& name) {
  return user.name.empty() || user.name == "default" ? name : user.name + "_" + name;
}

bool names_an_account(std::string_view field) {
  const std::string name = plain_name(field);
  return is_one_of(name, {"sub", "id", "uid", "oid", "upn", "name", "nameid", "uniquename", "clientid",
                          "identifier", "identity"}) ||
         contains_any(name, {"user", "mail", "login", "account", "phone", "nameidentifier"});
}

void add_account_fields(const NamedValues& fields, std::vector<std::string>& names) {
  for (const auto& [field, value] : fields) {
    if (names_an_account(field) && !looks_secret(field)) add_once(names, value);
  }
}

void add_credential_names(std::string_view credential, std::vector<std::string>& names) {
  const std::string_view token = without_scheme(credential);
  add_once(names, std::string(token));
  if (equal_ignoring_case(cut(credential, " ").first, "Basic")) {
    add_once(names, std::string(cut(base64_decode(token).value_or(""), ":").first));
  }
  NamedValues claims;
  collect_json_fields(jwt_claims(token), "", claims);
  add_account_fields(claims, names);
}

}  // namespace

void register_user_secrets(const User& user, Secrets& secrets) {
  const auto add = [&](const std::string& name, const std::string& value) {
    secrets.add_credential(qualified_name(user, name), value);
  };
  const Credentials fixed = fixed_credentials(user);
  for (const auto& [name, value] : fixed.headers) add(name, value);
  for (const auto& [name, value] : fixed.query) add(name, value);
  for (const auto& [name, value] : fixed.cookies) add("cookie_" + name, value);
  for (const auto& [name, value] : source_fields(user)) {
    if (looks_secret(name)) add(name, value);
  }
  // The token endpoint gets these as Basic credentials.
  if (const auto* flow = std::get_if<OAuth2Flow>(&user.token_source);
      flow != nullptr && !flow->client_secret.empty())
    add("client", base64_encode(percent_encode(flow->client_id) + ":" + percent_encode(flow->client_secret)));
  if (const auto* call = std::get_if<LoginCall>(&user.token_source)) {
    for (const auto& [name, value] : call->headers) {
      if (looks_secret(name)) add("login_" + name, value);
    }
  }
}

void register_grant_secrets(const User& user, const Grant& grant, Secrets& secrets) {
  const auto add = [&](const std::string& name, const std::string& value) {
    secrets.add_credential(qualified_name(user, name), value);
  };
  add("token", grant.token);
  add("refresh_token", grant.refresh_token);
  for (const auto& [name, value] : grant.cookies) {
    const bool may_be_the_session =
        looks_secret(name) || value.size() >= shortest_unnamed_secret || grant.cookies.size() == 1;
    if (may_be_the_session) add("cookie_" + name, value);
  }
}

std::vector<std::string> account_names(const User& user, const Grant& grant) {
  std::vector<std::string> names;
  add_account_fields(source_fields(user), names);
  const Credentials fixed = fixed_credentials(user);
  for (const auto& [name, value] : fixed.headers) add_credential_names(value, names);
  for (const NamedValues* pairs : {&fixed.query, &fixed.cookies, &grant.cookies}) {
    for (const auto& [name, value] : *pairs) add_credential_names(value, names);
  }
  if (const auto* call = std::get_if<LoginCall>(&user.token_source))
    add_credential_names(call->headers.get("Authorization"), names);
  add_credential_names(grant.token, names);
  add_credential_names(grant.refresh_token, names);
  std::erase(names, "");
  return names;
}

}  // namespace unrest
