#include "core/http/url.hpp"

#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// Each part keeps its delimiter, so that an absent one differs from an empty one.
struct UriParts {
  std::string_view scheme, authority, path, query, fragment;
};

UriParts split_uri(std::string_view text) {
  const auto take = [&](std::size_t end) {
    const std::string_view part = text.substr(0, end);
    text.remove_prefix(part.size());
    return part;
  };
  UriParts parts;
  const std::size_t colon = text.find_first_of(":/?#");
  if (colon != nowhere && colon > 0 && text[colon] == ':') parts.scheme = take(colon + 1);
  if (text.starts_with("//")) parts.authority = take(text.find_first_of("/?#", 2));
  parts.path = take(text.find_first_of("?#"));
  parts.query = take(text.find('#'));
  parts.fragment = text;
  return parts;
}

// A relative path keeps the ".." that lead out of it.
std::string without_dot_segments(std::string_view path) {
  const std::vector<std::string> segments = split(path, "/");
  const std::size_t root = path.starts_with('/') ? 1 : 0;
  std::vector<std::string> kept;
  for (const std::string& segment : segments) {
    if (segment == ".." && kept.size() > root && kept.back() != "..") {
      kept.pop_back();
    } else if (segment != "." && (segment != ".." || root == 0)) {
      kept.push_back(segment);
    }
  }
  if (is_one_of(segments.back(), {".", ".."})) kept.emplace_back();
  return join(kept, "/");
}

std::uint16_t default_port(std::string_view scheme) {
  return scheme == "https" ? 443 : 80;
}

}  // namespace

std::string Url::authority() const {
  return (has(host, ':') ? "[" + host + "]" : host) +
         (port == default_port(scheme) ? "" : ":" + std::to_string(port));
}

bool Url::is_loopback() const {
  const bool numeric = host.find_first_not_of("0123456789.") == nowhere;
  return host == "localhost" || host == "::1" || (numeric && host.starts_with("127."));
}

bool is_http_url(std::string_view text) {
  return equal_ignoring_case(text.substr(0, 7), "http://") ||
         equal_ignoring_case(text.substr(0, 8), "https://");
}

Result<Url> parse_url(std::string_view text) {
  const auto wrong = [](const char* why) {
    return Problem{"", why, "write it like http://127.0.0.1:8080/api"};
  };
  if (!is_http_url(text)) return wrong("the URL does not start with http:// or https://");
  const UriParts parts = split_uri(text);
  Url url{.scheme = lower(cut(parts.scheme, ":").first),
          .path = std::string(parts.path),
          .query = std::string(cut(parts.query, "?").second)};
  std::string_view authority = parts.authority.substr(2);
  if (const std::size_t at = authority.rfind('@'); at != nowhere) {
    url.user_info = authority.substr(0, at);
    authority.remove_prefix(at + 1);
  }
  const bool bracketed = authority.starts_with('[');
  const auto [host, rest] = bracketed ? cut(authority.substr(1), "]") : cut(authority, ":");
  const std::string_view port = bracketed ? cut(rest, ":").second : rest;
  url.host = lower(host);
  const auto host_character = [](char c) { return is_alphanumeric(c) || has(std::string_view("-._:"), c); };
  if (host.empty() || !std::ranges::all_of(host, host_character)) return wrong("the URL has no valid host");
  const std::int64_t number = port.empty() ? default_port(url.scheme) : parse_integer(port).value_or(0);
  if (number < 1 || number > 65535) return wrong("the URL's port is not a number from 1 to 65535");
  url.port = static_cast<std::uint16_t>(number);
  return url;
}

bool same_origin(std::string_view left, std::string_view right) {
  const auto first = parse_url(left);
  const auto second = parse_url(right);
  return first && second && first->origin() == second->origin();
}

std::string resolve_reference(std::string_view base, std::string_view reference) {
  const UriParts from = split_uri(base);
  UriParts to = split_uri(reference);
  std::string path(to.path);
  if (to.scheme.empty() && to.authority.empty()) {
    to.authority = from.authority;
    if (path.empty()) {
      path = from.path;
      if (to.query.empty()) to.query = from.query;
    } else if (!path.starts_with('/')) {
      const bool bare_host = !from.authority.empty() && from.path.empty();
      path.insert(0, bare_host ? "/" : from.path.substr(0, from.path.rfind('/') + 1));
    }
  }
  std::string result(to.scheme.empty() ? from.scheme : to.scheme);
  return result.append(to.authority).append(without_dot_segments(path)).append(to.query).append(to.fragment);
}

NamedValues split_query(std::string_view query) {
  NamedValues pairs;
  for (const std::string& pair : split(query, "&")) {
    if (!pair.empty()) pairs.emplace_back(cut(pair, "="));
  }
  return pairs;
}

std::string decode_query_text(std::string_view text) {
  return percent_decode(replace_all(text, "+", " "));
}

std::string with_query(std::string_view url, std::string_view name, std::string_view value) {
  const auto [address, query] = cut(url, "?");
  std::vector<std::string> pairs = split(query, "&");
  std::erase_if(pairs, [&](const std::string& pair) {
    return pair.empty() || decode_query_text(cut(pair, "=").first) == name;
  });
  pairs.push_back(percent_encode(name) + "=" + percent_encode(value));
  return std::string(address) + "?" + join(pairs, "&");
}

}  // namespace unrest
