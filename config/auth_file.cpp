#include "config/auth_file.hpp"

#include "config/request_parts.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t max_users = 1000;

// A user's setting with the template's behind it, so that each value keeps its own place in the file.
struct Templated {
  Setting own;
  Setting shared;

  Templated operator[](std::string_view key) const { return {own[key], shared[key]}; }
  explicit operator bool() const { return own || shared; }
  const Setting& operator*() const { return own || !shared ? own : shared; }
  const Setting* operator->() const { return &**this; }

  Setting required(std::string_view key) const { return shared[key] ? *(*this)[key] : own.required(key); }

  // A user's choice overrides the template's, even when they use different keys.
  Setting at_most_one_of(const std::vector<std::string>& keys) const {
    const Setting chosen = own.at_most_one_of(keys);
    return chosen ? chosen : shared.at_most_one_of(keys);
  }

  void allow_keys(const std::vector<std::string>& keys) const {
    own.allow_keys(keys);
    shared.allow_keys(keys);
  }
};

Headers read_header_list(const Setting& list) {
  Headers headers;
  for (const Setting& header : list.items()) {
    header.allow_keys({"name", "value"});
    const Setting name = header.required("name");
    std::string checked_name = checked_header_name(name, name.text());
    headers.add(std::move(checked_name), read_header_value(header["value"]));
  }
  return headers;
}

std::string username_and_password_body(const Templated& login) {
  const Templated payload = login["payloadUserPwd"];
  payload.allow_keys({"username", "password", "usernameField", "passwordField"});
  NamedValues fields;
  for (const std::string field : {"username", "password"}) {
    std::string name = payload.required(field + "Field").text();
    fields.emplace_back(std::move(name), payload.required(field).secret_text());
  }
  const Setting content_type = login.required("contentType");
  const std::string type = lower(content_type.text());
  if (contains(type, "x-www-form-urlencoded")) return form_text(fields);
  if (!contains(type, "json")) {
    content_type.fail("payloadUserPwd can be sent only as JSON or as a form", "give the body as payloadRaw");
  }
  Json body;
  for (const auto& [name, value] : fields) body[name] = value;
  return json_text(body);
}

// As the first releases of the format had it.
void read_early_token(const Templated& token, LoginCall& call, TokenPlace& place) {
  call.token_pointer = read_token_pointer(token.required("extractFromField"));
  const Setting name = token.required("httpHeaderName");
  place.name = checked_header_name(name, name.text());
  const Setting prefix = *token["headerPrefix"];
  if (!is_header_value(prefix.text())) prefix.fail("the prefix holds a control character", "remove it");
  place.text = prefix.text() + "{token}";
}

void read_auth_file_token(const Templated& token, LoginCall& call, TokenPlace& place) {
  token.allow_keys({"extractFrom", "extractSelector", "sendIn", "sendName", "sendTemplate",
                    "extractFromField", "httpHeaderName", "headerPrefix"});
  if (token["extractFromField"]) return read_early_token(token, call, place);
  const Setting selector = token.required("extractSelector");
  if (token.required("extractFrom").choice({"body", "header"}) == "body") {
    call.token_pointer = read_token_pointer(selector);
  } else {
    call.token_header = checked_header_name(selector, selector.text());
  }
  const Setting name = token.required("sendName");
  place.in_query = token.required("sendIn").choice({"header", "query"}) == "query";
  place.name = place.in_query ? name.text() : checked_header_name(name, name.text());
  place.text = token["sendTemplate"] ? read_token_template(*token["sendTemplate"]) : "{token}";
}

void read_login_endpoint(const Templated& login, User& user) {
  login.allow_keys({"verb", "endpoint", "externalEndpointURL", "contentType", "headers", "payloadRaw",
                    "payloadUserPwd", "expectCookies", "token"});
  LoginCall call;
  call.method = read_method(*login["verb"]);
  const Setting endpoint = login.at_most_one_of({"endpoint", "externalEndpointURL"});
  if (!endpoint) login->fail("the login has no address", "give endpoint or externalEndpointURL");
  call.url = endpoint.key() == "endpoint" ? read_url_or_path(endpoint) : read_http_url(endpoint);
  call.from_origin = call.url.starts_with('/');
  call.headers = read_header_list(*login["headers"]);
  if (const Setting payload = login.at_most_one_of({"payloadRaw", "payloadUserPwd"})) {
    call.body = payload.key() == "payloadRaw" ? payload.secret_text() : username_and_password_body(login);
    if (login["contentType"]) call.headers.set("Content-Type", read_header_value(*login["contentType"]));
  }
  call.cookies = login["expectCookies"]->flag();
  const bool overrides_token = login.own["expectCookies"].flag() && !login.own["token"];
  if (login["token"] && !overrides_token) read_auth_file_token(login["token"], call, user.token_place);
  user.token_source = std::move(call);
}

User read_auth_file_user(const Templated& entry) {
  entry.allow_keys({"name", "fixedHeaders", "loginEndpointAuth", "createUsers", "requireMockHandling"});
  if (entry["createUsers"]) {
    entry["createUsers"]->fail(
        "createUsers is not supported, since Unrest could not remove the accounts again",
        "create an account beforehand, and give its credentials to loginEndpointAuth");
  }
  User user;
  user.name = entry.required("name").text();
  user.headers = read_header_list(*entry["fixedHeaders"]);
  if (entry["loginEndpointAuth"]) read_login_endpoint(entry["loginEndpointAuth"], user);
  return user;
}

}  // namespace

void add_auth_file_users(std::vector<User>& users, const Setting& root) {
  root.allow_keys({"auth", "authTemplate", "configs", "schemaVersion", "$schema"});
  const std::vector<Setting> entries = root["auth"].items();
  if (entries.empty()) root["auth"].fail("the auth file has no users", "list them under auth");
  for (const Setting& entry : entries) {
    add_user(users, read_auth_file_user({entry, root["authTemplate"]}), entry["name"]);
  }
}

void add_user(std::vector<User>& users, User user, const Setting& place) {
  if (user.name.empty()) place.fail("the user's name is empty", "give one");
  if (std::ranges::find(users, user.name, &User::name) != users.end()) {
    place.fail("another user has the same name", "give each a name of its own");
  }
  if (users.size() == max_users)
    place.fail("an API can have at most " + counted(max_users, "user"), "remove some");
  users.push_back(std::move(user));
}

}  // namespace unrest
