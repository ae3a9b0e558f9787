#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/http/message.hpp"
#include "core/problem.hpp"

namespace unrest {

// An http or https URL. Path and query are kept byte for byte: a tester sends targets that strict
// parsers refuse.
struct Url {
  std::string scheme;
  std::string user_info;  // still escaped
  std::string host;       // lower case; an IPv6 address has no brackets
  std::uint16_t port = 0;
  std::string path;
  std::string query;  // without the "?"

  std::string authority() const;  // without a default port
  std::string origin() const { return scheme + "://" + authority(); }
  std::string target() const { return (path.empty() ? "/" : path) + (query.empty() ? "" : "?" + query); }
  bool is_loopback() const;
};

Result<Url> parse_url(std::string_view text);
bool is_http_url(std::string_view text);
bool same_origin(std::string_view left, std::string_view right);

// RFC 3986 section 5, for any scheme and for plain file paths.
std::string resolve_reference(std::string_view base, std::string_view reference);

// The pairs of a query or form, still escaped.
NamedValues split_query(std::string_view query);
// Undoes a query's or form's escaping, in which "+" is a space.
std::string decode_query_text(std::string_view text);
// Sets one parameter, replacing any of that name.
std::string with_query(std::string_view url, std::string_view name, std::string_view value);

}  // namespace unrest
