#include "cli/setup/document.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "bots/stored_document.hpp"
#include "cli/setup/files.hpp"
#include "cli/setup/selection.hpp"
#include "core/http/trouble.hpp"
#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "net/auth/identity.hpp"
#include "specs/document/overlay.hpp"

namespace unrest {
namespace {

constexpr int most_redirects = 5;
constexpr Duration usual_download_timeout = std::chrono::seconds(60);
constexpr Duration pause_between_fetches = std::chrono::milliseconds(250);

std::string host_of(const std::string& url) {
  const auto parsed = parse_url(url);
  return parsed ? parsed->host : "";
}

std::map<std::string, std::uint32_t> lines_under_paths(const Source& source) {
  std::map<std::string, std::uint32_t> lines;
  const auto note = [&](const std::string& name, const std::string& pointer) {
    if (const SourceMark* mark = source.mark_at(pointer)) lines[name] = mark->line;
  };
  for (const auto& [path, item] : members_of(member(source.root, "paths"))) {
    const std::string pointer = pointer_to("/paths", path);
    note(path, pointer);
    for (const auto& [method, operation] : members_of(item))
      note(upper(method) + " " + path, pointer_to(pointer, method));
  }
  return lines;
}

void add_configured_rules(Api& api, const std::vector<OperationRules>& configured) {
  for (const auto& [operation, where, rules] : configured) {
    const std::string name = *operations_named(api, {operation}, where).begin();
    const Heading& heading = *std::ranges::find(api.headings(), name, &Heading::name);
    for (const RuleText& rule : rules) api.add_rule(heading.index, rule);
  }
}

}  // namespace

Document::Document(const Options& options, Settings& settings, EventLoop& loop)
    : settings_(settings),
      loop_(loop),
      reference_hosts_(options.reference_hosts),
      location_(settings.api.spec) {
  if (location_.empty())
    throw Fatal({"", "no document was given", "name an OpenAPI file or URL, or pass --config"});
  std::string bytes = *fetch_root(duration_flag("--wait-for-schema", options.wait_for_schema));
  OpenApiSource document = *read_openapi_source(settings.secrets.mask(location_), bytes);
  lines_ = lines_under_paths(document.source);
  files_.emplace_back(document.source.name, std::move(bytes));
  for (const std::string& name : settings.api.overlays) {
    const Source overlay = *read_source(
        name, *keep(std::string(overlay_mark) + name, is_http_url(name) ? download(name) : read_file(name)));
    if (const auto problem = apply_overlay(overlay, document.source)) throw Fatal(*problem);
  }
  api_ = std::make_unique<Api>(std::move(document),
                               [this](const std::string& uri) { return keep(uri, fetch_reference(uri)); });
  add_configured_rules(*api_, settings.api.dependencies);
}

Document::Document(const NamedValues& files, Settings& settings, EventLoop& loop)
    : settings_(settings), loop_(loop) {
  OpenApiSource document = *stored_source(files);
  lines_ = lines_under_paths(document.source);
  api_ = std::make_unique<Api>(std::move(document), fetch_among(files));
  add_configured_rules(*api_, settings.api.dependencies);
}

Result<std::string> Document::keep(const std::string& location, Result<std::string> bytes) {
  if (bytes) files_.emplace_back(settings_.secrets.mask(location), *bytes);
  return bytes;
}

std::uint32_t Document::line_of(const std::string& operation) const {
  auto found = lines_.find(operation);
  if (found == lines_.end()) found = lines_.find(std::string(cut(operation, " ").second));
  return found != lines_.end() ? found->second : 0;
}

Result<std::string> Document::fetch_root(std::optional<Duration> patience) {
  const Instant deadline = loop_.now() + patience.value_or(Duration::zero());
  for (;;) {
    auto bytes = is_http_url(location_) ? download(location_, &location_) : read_file(location_);
    if (bytes || turned_away_ || loop_.now() >= deadline) {
      const bool meant_url = !bytes && !is_http_url(location_) &&
                             (location_.starts_with("localhost") || contains(cut(location_, "/").first, ":"));
      return meant_url
                 ? Problem{location_, "there is no such file", "a URL must start with http:// or https://"}
                 : bytes;
    }
    loop_.run(loop_.sleep(pause_between_fetches));
  }
}

// A document is not trusted to say whom to call, nor, from the network, which files to read.
Result<std::string> Document::fetch_reference(const std::string& uri) {
  const auto root = parse_url(location_);
  if (const auto url = parse_url(uri)) {
    const bool local = url->is_loopback() && (!root || root->is_loopback());
    if (local || same_origin(uri, location_) || is_target(uri) || has(reference_hosts_, url->host))
      return download(uri);
    return Problem{"", url->host + " is named only in the document, and is not contacted",
                   "pass --allow-ref-host " + url->host};
  }
  const std::string path = percent_decode(uri.starts_with("file://") ? uri.substr(7) : uri);
  if (root || has(cut(path, "/").first, ':'))
    return Problem{"", uri + " is not a place that this document may refer to", "use a relative path"};
  std::error_code error;
  if (std::filesystem::is_other(path, error)) return Problem{path, "this is not a regular file"};
  return read_file(path);
}

bool Document::is_target(const std::string& url) const {
  return same_origin(url, settings_.api.url.empty() ? settings_.api.spec : settings_.api.url);
}

Response Document::request(const std::string& url, bool log_in) {
  if (client_ == nullptr) {
    ConnectionOptions connection = settings_.connection;
    connection.max_body = max_document_bytes;
    connection.timeout = settings_.api.request_timeout.value_or(usual_download_timeout);
    client_ = std::make_unique<HttpClient>(loop_, connection);
  }
  Request request{"GET", url, {{"Accept", "application/json, application/yaml;q=0.9, */*;q=0.5"}}};
  if (is_target(url)) {
    for (const auto& [name, value] : settings_.api.headers) {
      if (!equal_ignoring_case(name, "Accept")) request.headers.set(name, value);
    }
    Secrets unused;
    Identity identity(settings_.api.users.front(),
                      settings_.api.url.empty() ? parse_url(url)->origin() : settings_.api.url, *client_,
                      loop_, unused);
    if (const auto problem = log_in ? loop_.run(identity.prepare()) : std::nullopt) throw Fatal(*problem);
    identity.sign(request);
  }
  return loop_.run(client_->send(std::move(request)));
}

Result<std::string> Document::download(std::string url, std::string* ended_at) {
  for (int redirects = 0;; ++redirects) {
    Response response = request(url, false);
    const bool shut = response.status == 401 || response.status == 403;
    if (shut && settings_.api.users.front().token_source.index() != 0) response = request(url, true);
    turned_away_ = response.status == 401 || response.status == 403;
    const std::string shown = settings_.secrets.mask(url);
    if (response.trouble != Trouble::none) {
      return Problem{
          shown, "cannot fetch the document: " + response.detail,
          remedy_for_trouble(
              response, "check the URL, and that the server is running; --wait-for-schema waits for it")};
    }
    if (response.succeeded()) {
      if (ended_at != nullptr) *ended_at = url;
      return std::move(response.body);
    }
    const std::string location = response.headers.get("Location");
    if (response.status / 100 != 3 || location.empty()) {
      const char* remedy = !shut ? "check the URL"
                           : is_target(url)
                               ? "pass credentials with -H or --auth"
                               : "credentials go only to --url's origin, so save it to a file first";
      return Problem{shown, fmt::format("the server answered {}", response.status), remedy};
    }
    const std::string next = resolve_reference(url, location);
    if (redirects == most_redirects || host_of(next) != host_of(url)) {
      return Problem{shown, "it redirects to " + std::string(cut(next, "?").first),
                     "give that URL if it is the document's, or pass credentials if it is a login page"};
    }
    url = next;
  }
}

}  // namespace unrest
