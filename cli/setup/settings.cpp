#include "cli/setup/settings.hpp"

#include <filesystem>
#include <random>

#include "cli/setup/files.hpp"
#include "cli/terminal/terminal.hpp"
#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::string_view usual_config = "unrest.yaml";
constexpr std::string_view usual_store = ".unrest/unrest.db";

bool is_same_document(const std::string& left, const std::string& right) {
  std::error_code error;
  return left == right || std::filesystem::equivalent(left, right, error);
}

ApiConfig choose_api(const Config& config, const Options& options, const std::string& file) {
  std::vector<std::string> names;
  for (const ApiConfig& api : config.apis) {
    const bool meant = options.api.empty()
                           ? config.apis.size() == 1 || api.name == options.spec ||
                                 (!options.spec.empty() && is_same_document(api.spec, options.spec))
                           : api.name == options.api;
    if (meant) return api;
    names.push_back(api.name);
  }
  if (!options.api.empty())
    throw Fatal({file, "there is no API named \"" + options.api + "\"", suggest_name(options.api, names)});
  if (names.empty()) return {};
  throw Fatal(
      {file, "the file has several APIs", "pass --api with one of " + shorten(join(names, ", "), 200)});
}

// A file that nobody asked for must not lend its credentials to another API, nor be ignored in silence.
std::string config_file_for(const Options& options) {
  std::string usual(usual_config);
  if (!options.config.empty() || options.ignore_config || !std::filesystem::exists(usual))
    return options.config;
  if (options.spec.empty() || !options.api.empty()) return usual;
  const Config config = *read_config(usual, {read_file, environment_variable});
  const bool meant = std::ranges::any_of(config.apis, [&](const ApiConfig& api) {
    const bool same_target = options.url.empty() || api.url.empty() || same_origin(api.url, options.url);
    return same_target && (api.name == options.spec || is_same_document(api.spec, options.spec));
  });
  if (!meant)
    print_problem(
        {usual, "it is not used, since it names another document or URL", "pass --config to use it"},
        "warning");
  return meant ? usual : "";
}

void lay_over(std::string& setting, const std::string& flag) {
  if (!flag.empty()) setting = flag;
}

void add_basic(User& user, const std::string& credentials) {
  user.headers.set("Authorization", "Basic " + base64_encode(credentials));
}

void read_headers(const Options& options, ApiConfig& api) {
  for (const std::string& header : options.headers) {
    const auto [name, value] = cut(header, ":");
    // The header is not shown, since it may be a secret.
    if (!has(header, ':') || !is_http_token(trim(name)) || !is_header_value(trim(value))) {
      throw Fatal({"--header", "a header needs a name, a colon and a value on one line",
                   "write it as -H 'Name: value'"});
    }
    if (is_one_of(lower(trim(value)), {"", "bearer", "token", "basic"}))
      print_problem({"--header", std::string(trim(name)) + " has no value", "is its variable set?"},
                    "warning");
    api.headers.set(std::string(trim(name)), std::string(trim(value)));
    for (User& user : api.users) user.headers.remove(trim(name));
  }
}

void read_users(const Options& options, ApiConfig& api) {
  if (!options.auth_file.empty())
    api.users = *read_auth_file(options.auth_file, {read_file, environment_variable});
  if (!options.auth_user.empty()) {
    std::vector<std::string> names;
    for (const User& user : api.users) names.push_back(user.name);
    if (!has(names, options.auth_user))
      throw Fatal({"--auth-wfc-user", "there is no user named \"" + options.auth_user + "\"",
                   suggest_name(options.auth_user, names)});
    std::erase_if(api.users, [&](const User& user) { return user.name != options.auth_user; });
  }
  if (api.users.empty()) api.users.push_back({.name = "default"});
  if (options.auth.empty()) return;
  if (!has(options.auth, ':'))
    throw Fatal({"--auth", "the password is missing", "write it as USER:PASSWORD"});
  add_basic(api.users.front(), options.auth);
}

// Moves a password out of a URL, which is shown and stored, and registers any key in its query.
void take_credentials(std::string& text, const std::string& where, Settings& settings) {
  const auto url = parse_url(text);
  if (!url) throw Fatal({where, url.problem().message, url.problem().remedy});
  if (!url->user_info.empty()) add_basic(settings.api.users.front(), percent_decode(url->user_info));
  for (const auto& [name, value] : split_query(url->query)) {
    if (looks_secret(name)) settings.secrets.add_credential(name, decode_query_text(value));
  }
  text = url->origin() + percent_encode(url->path, "/!$&'()*+,;=:@%") +
         (url->query.empty() ? "" : "?" + url->query);
}

std::string proxy_variable(const std::string& name) {
  return environment_variable(lower(name)).value_or(environment_variable(name).value_or(""));
}

// A proxy's error page may quote the header that it was sent, or the password in it.
void register_proxy_secrets(const std::string& proxy, Secrets& secrets) {
  const auto url = parse_url(contains(proxy, "://") ? proxy : "http://" + proxy);
  if (!url || url->user_info.empty()) return;
  const std::string_view password = cut(url->user_info, ":").second;
  secrets.add("UNREST_PROXY_PASSWORD", password);
  secrets.add("UNREST_PROXY_PASSWORD", percent_decode(password));
  secrets.add("UNREST_PROXY_CREDENTIALS", base64_encode(percent_decode(url->user_info)));
}

void read_limits(const Options& options, ApiConfig& api) {
  if (!options.writes.empty()) {
    api.writes = parse_writes(lower(options.writes));
    if (!api.writes)
      throw Fatal({"--writes", "\"" + options.writes + "\" is not a level", "use none, own, add or all"});
  }
  if (!options.rate_limit.empty()) {
    api.rate_limit = parse_rate(options.rate_limit);
    if (!api.rate_limit)
      throw Fatal({"--rate-limit", "\"" + options.rate_limit + "\" is not a rate",
                   "write 20/s, 100/m, 1000/h or none"});
  }
  if (const auto timeout = duration_flag("--request-timeout", options.request_timeout))
    api.request_timeout = timeout;
  if (const auto limit = duration_flag("--max-response-time", options.max_response_time))
    api.max_response_time = limit;
}

Settings settings_from(const Config& config, ApiConfig chosen) {
  Settings settings{.api = std::move(chosen), .store = std::string(usual_store)};
  lay_over(settings.store, config.store);
  for (const auto& [variable, value] : config.secrets) {
    settings.secrets.add(variable, value);
    const auto holds_it = [&value = value](const ValueRule& rule) {
      return contains(json_text(rule.values), value);
    };
    if (std::ranges::any_of(settings.api.values, holds_it)) settings.supplied.add(variable, value);
  }
  return settings;
}

Settings with_flags(Settings settings, const Options& options) {
  ApiConfig& api = settings.api;
  if (options.spec != api.name) lay_over(api.spec, options.spec);
  lay_over(settings.store, options.store);
  if (!options.oracles.empty()) api.oracles = options.oracles;
  lay_over(api.url, options.url);
  lay_over(api.tls_verify, options.tls_verify);
  lay_over(api.request_cert, options.request_cert);
  lay_over(api.request_cert_key, options.request_cert_key);
  lay_over(api.proxy, options.proxy);
  if (!options.checks.empty()) api.checks = options.checks;
  for (const auto& [list, more] :
       {std::pair(&api.overlays, &options.overlays), std::pair(&api.allow_writes, &options.allow_writes),
        std::pair(&api.exclude_checks, &options.exclude_checks)}) {
    list->insert(list->end(), more->begin(), more->end());
  }
  read_limits(options, api);
  read_users(options, api);
  read_headers(options, api);

  if (is_http_url(api.spec)) take_credentials(api.spec, "SPEC", settings);
  if (!api.url.empty()) take_credentials(api.url, "--url", settings);
  if (has(api.url, '?'))
    throw Fatal({"--url", "a base URL cannot have a query",
                 "give a key as auth: {query: {NAME: VALUE}} in unrest.yaml"});
  api.url.erase(api.url.find_last_not_of('/') + 1);
  settings.connection = connection_for(api);
  register_proxy_secrets(settings.connection.http_proxy, settings.secrets);
  register_proxy_secrets(settings.connection.https_proxy, settings.secrets);
  return settings;
}

}  // namespace

ConnectionOptions connection_for(const ApiConfig& api) {
  ConnectionOptions connection{.certificate_file = api.request_cert,
                               .key_file = api.request_cert_key,
                               .http_proxy = api.proxy,
                               .https_proxy = api.proxy};
  connection.timeout = api.request_timeout.value_or(connection.timeout);
  connection.verify_tls = !is_one_of(lower(api.tls_verify), {"false", "no", "off", "0"});
  if (connection.verify_tls && !is_one_of(lower(api.tls_verify), {"", "true", "yes", "on", "1"}))
    connection.ca_file = api.tls_verify;
  if (api.proxy.empty()) {
    connection.http_proxy = proxy_variable("HTTP_PROXY");
    connection.https_proxy = proxy_variable("HTTPS_PROXY");
    connection.no_proxy = proxy_variable("NO_PROXY");
  }
  return connection;
}

CurlOptions curl_options(const Settings& settings) {
  const ConnectionOptions& connection = settings.connection;
  CurlOptions options{settings.secrets.variables()};
  if (!connection.verify_tls) options.flags.emplace_back("--insecure");
  for (const auto& [flag, value] : NamedValues{{"--cacert", connection.ca_file},
                                               {"--cert", connection.certificate_file},
                                               {"--key", connection.key_file},
                                               {"--proxy", settings.secrets.mask(settings.api.proxy)}}) {
    if (!value.empty()) options.flags.insert(options.flags.end(), {flag, value});
  }
  return options;
}

Settings read_settings(const Options& options) {
  const std::string file = config_file_for(options);
  const Config config = file.empty() ? Config() : *read_config(file, {read_file, environment_variable});
  return with_flags(settings_from(config, file.empty() ? ApiConfig() : choose_api(config, options, file)),
                    options);
}

Settings configured_settings(const Config& config, const std::string& api) {
  return with_flags(settings_from(config, choose_api(config, {.api = api}, "")), {});
}

std::string store_location(const Options& options) {
  if (!options.store.empty()) return options.store;
  const std::string file = config_file_for(options);
  const std::string configured =
      file.empty() ? "" : read_config(file, {read_file, environment_variable})->store;
  return configured.empty() ? std::string(usual_store) : configured;
}

DashboardConfig dashboard_config(const Options& options) {
  const std::string file = options.store.empty() ? config_file_for(options) : options.config;
  return file.empty() ? DashboardConfig()
                      : read_config(file, {read_file, environment_variable})->monitoring.dashboard;
}

std::optional<Duration> duration_flag(const std::string& flag, const std::string& text) {
  if (text.empty()) return std::nullopt;
  const auto duration = parse_duration(text);
  if (!duration || *duration <= Duration::zero())
    throw Fatal({flag, "\"" + text + "\" is not a time", "write 90, 90s, 500ms or 5m"});
  return duration;
}

Mode mode_flag(const std::string& text, Mode usual) {
  const std::vector<std::string> names = {"positive", "negative", "all"};
  const auto found = std::ranges::find(names, lower(text));
  if (!text.empty() && found == names.end())
    throw Fatal({"--mode", "\"" + text + "\" is not a mode", suggest_name(text, names)});
  return text.empty() ? usual : static_cast<Mode>(found - names.begin());
}

std::uint64_t seed_or_random(const Options& options) {
  return options.seed ? *options.seed : std::random_device()() % 1'000'000'000;
}

}  // namespace unrest
