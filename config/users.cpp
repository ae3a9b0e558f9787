#include "config/users.hpp"

#include "config/auth_file.hpp"
#include "config/request_parts.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

NamedValues read_secret_pairs(const Setting& setting) {
  NamedValues pairs;
  for (const Setting& entry : setting.members()) {
    if (!entry) entry.fail("the value is missing", "write name: value, with a space after the colon");
    pairs.emplace_back(entry.key(), entry.secret_text());
  }
  return pairs;
}

NamedValues read_cookies(const Setting& setting) {
  NamedValues cookies;
  for (const Setting& cookie : setting.members()) {
    if (!is_http_token(cookie.key())) cookie.fail("this is not a valid cookie name", "write name: value");
    cookies.emplace_back(cookie.key(), read_header_value(cookie));
    if (has(cookies.back().second, ';'))
      cookie.fail("a cookie cannot hold a semicolon", "give each cookie its own key");
  }
  return cookies;
}

// CI systems turn a secret that does not exist into an empty variable.
std::string read_credential(const Setting& setting) {
  std::string credential = read_header_value(setting);
  if (credential.empty()) setting.fail("the credential is empty", "check the variable that it comes from");
  return credential;
}

std::string read_basic(const Setting& basic) {
  if (!basic.written().is_structured()) {
    const std::string pair = read_credential(basic);
    if (!has(pair, ':')) basic.fail("basic has no colon", "write \"username:password\"");
    return "Basic " + base64_encode(pair);
  }
  basic.allow_keys({"username", "password"});
  const std::string username = basic.required("username").secret_text();
  if (has(username, ':')) basic["username"].fail("a Basic username cannot hold a colon", "check it");
  return "Basic " + base64_encode(username + ":" + basic["password"].secret_text());
}

std::string read_bearer(const Setting& bearer) {
  const std::string token = read_credential(bearer);
  return lower(token).starts_with("bearer ") ? token : "Bearer " + token;
}

void read_fixed_credentials(const Setting& setting, User& user) {
  user.headers = read_headers(setting["headers"]);
  user.query = read_secret_pairs(setting["query"]);
  user.cookies = read_cookies(setting["cookies"]);
  for (const Setting& scheme : setting["schemes"].members())
    user.schemes[scheme.key()] = read_credential(scheme);
  if (setting["api_key"].present()) user.schemes[""] = read_credential(setting["api_key"]);

  for (const Setting& given : {setting["basic"], setting["bearer"]}) {
    if (!given.present()) continue;
    if (user.headers.find("Authorization") != nullptr) {
      given.fail("the user already has an Authorization header", "keep one of basic, bearer and that header");
    }
    user.headers.add("Authorization", given.key() == "basic" ? read_basic(given) : read_bearer(given));
  }
}

void read_login_body(const Setting& body, LoginCall& call) {
  std::string content_type;
  if (body.key() == "form") {
    call.body = form_text(read_secret_pairs(body));
    content_type = "application/x-www-form-urlencoded";
  } else if (body.key() == "json") {
    if (!body.written().is_structured())
      body.fail("json must be an object or a list", "use body for ready-made text");
    call.body = json_text(body.secret_data());
    content_type = "application/json";
  } else {
    call.body = body.secret_text();
    if (parse_json(*call.body).value) content_type = "application/json";
  }
  if (!content_type.empty() && call.headers.find("Content-Type") == nullptr)
    call.headers.add("Content-Type", content_type);
}

LoginCall read_login(const Setting& login) {
  login.allow_keys({"url", "method", "headers", "json", "form", "body", "token", "token_header", "cookies"});
  LoginCall call;
  call.method = read_method(login["method"]);
  call.url = read_url_or_path(login.required("url"));
  call.headers = read_headers(login["headers"]);
  call.cookies = login["cookies"].flag();
  if (const Setting body = login.at_most_one_of({"json", "form", "body"})) read_login_body(body, call);
  const Setting token = login.at_most_one_of({"token", "token_header"});
  if (token.key() == "token") call.token_pointer = read_token_pointer(token);
  if (token.key() == "token_header") call.token_header = checked_header_name(token, token.text());
  return call;
}

OAuth2Flow read_oauth2(const Setting& oauth2) {
  oauth2.allow_keys({"token_url", "client_id", "client_secret", "username", "password", "scope"});
  OAuth2Flow flow;
  flow.token_url = read_url_or_path(oauth2.required("token_url"));
  flow.client_id = oauth2["client_id"].secret_text();
  flow.client_secret = oauth2["client_secret"].secret_text();
  if (oauth2["username"] || oauth2["password"]) {
    flow.username = oauth2.required("username").secret_text();
    flow.password = oauth2.required("password").secret_text();
  }
  if (flow.client_id.empty() && flow.username.empty()) {
    oauth2.fail("oauth2 names nobody to ask a token for", "give client_id, or username and password");
  }
  std::vector<std::string> scopes;
  for (const Setting& scope : oauth2["scope"].items()) scopes.push_back(scope.text());
  flow.scope = join(scopes, " ");
  return flow;
}

TokenPlace read_token_place(const Setting& send) {
  send.allow_keys({"header", "query", "template"});
  TokenPlace place;
  if (const Setting name = send.at_most_one_of({"header", "query"})) {
    place.in_query = name.key() == "query";
    place.name = place.in_query ? name.text() : checked_header_name(name, name.text());
    if (place.name.empty()) name.fail("the name is empty", "name the parameter that carries the token");
    if (place.in_query || !equal_ignoring_case(place.name, "Authorization")) place.text = "{token}";
  }
  if (send["template"]) place.text = read_token_template(send["template"]);
  return place;
}

void read_token_source(const Setting& setting, User& user) {
  const Setting source = setting.at_most_one_of({"login", "oauth2", "token_command"});
  if (source.key() == "login") {
    user.token_source = read_login(source);
  } else if (source.key() == "oauth2") {
    user.token_source = read_oauth2(source);
  } else if (source) {
    const std::string folder = setting.file().folder();
    const std::string command = source.secret_text();
    user.token_source = TokenCommand{command, folder.empty() ? "." : folder};
  } else if (setting["send"]) {
    setting["send"].fail("there is no token to send", "add login, oauth2 or token_command, or use headers");
  }
  user.token_place = read_token_place(setting["send"]);
}

User read_user(const Setting& setting, bool needs_name) {
  setting.allow_keys({"name", "headers", "query", "cookies", "basic", "bearer", "api_key", "schemes", "login",
                      "oauth2", "token_command", "send"});
  User user;
  user.name = needs_name || setting["name"] ? setting.required("name").text() : "default";
  read_fixed_credentials(setting, user);
  read_token_source(setting, user);
  return user;
}

}  // namespace

std::vector<User> read_users(const Setting& api) {
  std::vector<User> users;
  if (const Setting auth = api["auth"]) add_user(users, read_user(auth, false), auth);
  for (const Setting& entry : api["users"].items()) add_user(users, read_user(entry, true), entry["name"]);
  if (const Setting named = api["auth_file"]) {
    const SettingsFile& outer = api.file();
    const SettingsFile file{read_settings(named.path(), named.file_content()), outer.surroundings,
                            outer.secrets};
    add_auth_file_users(users, Setting(file));
  }
  return users;
}

}  // namespace unrest
