#include "specs/api/servers.hpp"

#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {

std::vector<std::string> read_servers(const Node& parent) {
  std::vector<std::string> urls;
  for (const Node& server : parent["servers"].elements()) {
    std::string url(trim((server.value->is_string() ? server : server["url"]).text()));
    for (const auto& [name, variable] : server["variables"].members()) {
      url = replace_all(url, "{" + name + "}", variable["default"].text());
    }
    urls.push_back(std::move(url));
  }
  return urls;
}

std::vector<std::string> read_swagger_servers(const Node& root) {
  const std::string host = root["host"].text();
  const std::string base = root["basePath"].text();
  const std::string path = base.starts_with('/') ? base : "/" + base;
  if (host.empty()) return {path};
  if (is_http_url(host)) return {host + path};
  const auto& schemes = elements_of(*root["schemes"].value);
  return {(has(schemes, "https") && !has(schemes, "http") ? "https://" : "http://") + host + path};
}

std::string server_path(std::string_view server) {
  const bool has_host = contains(server, "//");
  const std::string_view rest = has_host ? cut(server, "//").second : server;
  std::string path(has_host ? cut(rest, "/").second : rest);
  if (!path.starts_with('/')) path.insert(0, "/");
  path.erase(path.find_last_not_of('/') + 1);
  return percent_encode(path, "/!$&'()*+,;=:@%");
}

Result<std::string> default_base_url(const std::string& document, const std::vector<std::string>& servers) {
  if (const auto served = parse_url(document)) {
    std::vector<std::string> urls;
    for (const std::string& server : servers)
      urls.push_back(resolve_reference(document, server.empty() ? "/" : server));
    const auto same =
        std::ranges::find_if(urls, [&](const std::string& url) { return same_origin(url, document); });
    return served->origin() + (urls.empty() ? "" : server_path(same != urls.end() ? *same : urls.front()));
  }
  for (const std::string& server : servers) {
    if (const auto url = parse_url(server); url && url->is_loopback())
      return url->origin() + server_path(server);
  }
  const std::string first = servers.empty() ? "" : servers.front();
  return Problem{document,
                 is_http_url(first)
                     ? "the document names " + first + ", which is never contacted unless you ask"
                     : "the document does not say which server to test",
                 "pass --url, or set url in unrest.yaml, as in http://127.0.0.1:8080" + server_path(first)};
}

std::string operation_base_url(const std::string& base_url, const std::vector<std::string>& servers,
                               const Operation& operation) {
  const std::string usual = servers.empty() ? "" : server_path(servers.front());
  if (operation.server.empty() || !base_url.ends_with(usual)) return base_url;
  const std::string own = server_path(operation.server);
  return base_url.ends_with(own) && usual.empty() ? base_url
                                                  : base_url.substr(0, base_url.size() - usual.size()) + own;
}

}  // namespace unrest
