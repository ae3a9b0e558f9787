#include "net/auth/token_source.hpp"

#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "net/auth/credentials.hpp"
#include "net/auth/shell_command.hpp"

namespace unrest {
namespace {

constexpr const char* form_media_type = "application/x-www-form-urlencoded";

// Without user info and query, where secrets may be.
std::string describe_endpoint(const Request& request) {
  const Result<Url> url = parse_url(request.url);
  return url ? request.method + " " + url->origin() + url->path : "the token endpoint";
}

// The body is never quoted, since it may echo what we sent. OAuth's error codes are a fixed list.
Problem endpoint_refusal(const Request& request, const Response& response, const char* credentials) {
  const std::string where = describe_endpoint(request);
  if (response.trouble != Trouble::none)
    return {where, "gave no token: " + response.detail, "check the URL and that the server is up"};
  std::string message = "gave no token: it answered " + std::to_string(response.status);
  const std::string code = text_member(parse_json(response.body).value.value_or(Json()), "error");
  if (is_one_of(code, {"invalid_request", "invalid_client", "invalid_grant", "unauthorized_client",
                       "unsupported_grant_type", "invalid_scope", "access_denied"})) {
    message += " (" + code + ")";
  }
  if (response.status >= 500 || response.status == 429)
    return {where, message, "try again once the server is well"};
  if (response.absent() || response.status == 405 || !response.refused())
    return {where, message, "check the method and the URL"};
  return {where, message, std::string("check ") + credentials};
}

Problem missing_token(const Request& request, const Response& response, const LoginCall& call) {
  const std::string answered = "answered " + std::to_string(response.status) + " with no token";
  const std::string place = call.token_pointer.empty() ? call.token_header : call.token_pointer;
  return {describe_endpoint(request), answered + (place.empty() ? " or cookie" : " at " + place),
          "say where in the answer the token is"};
}

Request oauth_request(std::string url, const OAuth2Flow& flow, NamedValues form, bool client_in_header) {
  Request request{.method = "POST",
                  .url = std::move(url),
                  .headers = {{"Content-Type", form_media_type}, {"Accept", "application/json"}}};
  if (client_in_header) {
    // Both halves are escaped first (RFC 6749 section 2.3.1).
    const std::string pair = percent_encode(flow.client_id) + ":" + percent_encode(flow.client_secret);
    request.headers.add("Authorization", "Basic " + base64_encode(pair));
  } else {
    form.emplace_back("client_id", flow.client_id);
    form.emplace_back("client_secret", flow.client_secret);
  }
  std::vector<std::string> fields;
  for (const auto& [name, value] : form) {
    if (!value.empty()) fields.push_back(name + "=" + percent_encode(value));
  }
  request.body = join(fields, "&");
  return request;
}

NamedValues grant_form(const OAuth2Flow& flow) {
  if (flow.username.empty()) return {{"grant_type", "client_credentials"}, {"scope", flow.scope}};
  return {{"grant_type", "password"},
          {"username", flow.username},
          {"password", flow.password},
          {"scope", flow.scope}};
}

NamedValues refresh_form(const std::string& refresh_token) {
  return {{"grant_type", "refresh_token"}, {"refresh_token", refresh_token}};
}

// Some hand out "Bearer abc", which must not become "Bearer Bearer abc".
std::string bare_token(std::string_view token, const TokenPlace& place) {
  token = trim(token);
  const std::string_view prefix = cut(place.text, "{token}").first;
  if (prefix.ends_with(' ') && equal_ignoring_case(token.substr(0, prefix.size()), prefix))
    token.remove_prefix(prefix.size());
  return std::string(token);
}

}  // namespace

Task<Result<Grant>> TokenSource::obtain(std::string refresh_token) {
  Result<Grant> grant = co_await start(std::move(refresh_token));
  if (!grant) co_return grant;
  grant->token = bare_token(grant->token, user_.token_place);
  if (grant->empty() || !is_header_value(grant->token)) {
    co_return Problem{"", "the token is blank or holds control characters", "check what its source gives"};
  }
  co_return grant;
}

Task<Result<Grant>> TokenSource::start(std::string refresh_token) {
  if (const auto* call = std::get_if<LoginCall>(&user_.token_source)) return log_in(*call);
  if (const auto* flow = std::get_if<OAuth2Flow>(&user_.token_source))
    return run_flow(*flow, std::move(refresh_token));
  return run_command(std::get<TokenCommand>(user_.token_source));
}

Task<Result<Grant>> TokenSource::log_in(const LoginCall& call) {
  Request request{.method = call.method, .url = endpoint(call.url, call.from_origin), .body = call.body};
  // A gateway's key is needed to reach the login too, but is not for other origins.
  Credentials credentials = same_origin(request.url, base_url_) ? fixed_credentials(user_) : Credentials();
  for (const auto& [name, value] : call.headers) credentials.set_header(name, value);
  credentials.apply_to(request);
  if (request.body && request.headers.find("Content-Type") == nullptr) {
    request.headers.add("Content-Type",
                        parse_json(*request.body).value ? "application/json" : form_media_type);
  }
  const Response response = co_await transport_.send(request);
  // A form login usually sets its cookie on a redirect.
  const bool answered = response.trouble == Trouble::none && response.status >= 200 && response.status < 400;
  Grant grant = answered ? grant_in_login_answer(call, response, clock_.now()) : Grant();
  if (!grant.empty()) co_return grant;
  if (answered && response.succeeded()) co_return missing_token(request, response, call);
  co_return endpoint_refusal(request, response, "the login's credentials and body");
}

Task<Result<Grant>> TokenSource::run_flow(const OAuth2Flow& flow, std::string refresh_token) {
  if (!refresh_token.empty()) {
    const NamedValues form = refresh_form(refresh_token);
    Result<Grant> refreshed = co_await request_token(flow, form);
    if (refreshed && refreshed->refresh_token.empty()) refreshed->refresh_token = refresh_token;
    if (refreshed) co_return refreshed;
  }
  const NamedValues form = grant_form(flow);
  Result<Grant> grant = co_await request_token(flow, form);
  co_return grant;
}

Task<Result<Grant>> TokenSource::request_token(const OAuth2Flow& flow, NamedValues form) {
  const std::string url = endpoint(flow.token_url, false);
  bool in_header = client_in_header_.value_or(!flow.client_secret.empty());
  Request request = oauth_request(url, flow, form, in_header);
  Response response = co_await transport_.send(request);
  if (!client_in_header_ && !flow.client_id.empty() && (response.status == 400 || response.status == 401)) {
    in_header = !in_header;
    request = oauth_request(url, flow, form, in_header);
    Response second = co_await transport_.send(request);
    // A 400 tells more than a 401, which only says that this was not the way to name the client.
    if (second.status != 401) response = std::move(second);
  }
  if (response.trouble != Trouble::none || !response.succeeded()) {
    co_return endpoint_refusal(request, response,
                               "the client's id and secret, the scope, and any username and password");
  }
  client_in_header_ = in_header;
  Grant grant = grant_in_json(parse_json(response.body).value.value_or(Json()));
  if (!grant.empty()) co_return grant;
  co_return Problem{describe_endpoint(request),
                    "answered " + std::to_string(response.status) + " with no access_token",
                    "check that this is the token URL"};
}

Task<Result<Grant>> TokenSource::run_command(const TokenCommand& command) {
  Task<Result<std::string>> running = run_shell_command(command, clock_);
  const Result<std::string> output = co_await running;
  if (!output) co_return output.problem();
  Grant grant = grant_in_output(*output);
  if (!grant.empty()) co_return grant;
  co_return Problem{"the token command", "printed no token",
                    "make it print the token last, or JSON with an access_token"};
}

std::string TokenSource::endpoint(const std::string& url, bool from_origin) const {
  if (is_http_url(url)) return url;
  const Result<Url> base = parse_url(base_url_);
  std::string start = from_origin && base ? base->origin() : base_url_;
  while (start.ends_with('/')) start.pop_back();
  return start + (url.starts_with('/') ? "" : "/") + url;
}

}  // namespace unrest
