#pragma once

#include <string>
#include <vector>

#include "specs/api/operation.hpp"
#include "specs/document/library.hpp"

namespace unrest {

// The `servers` of a document, path or operation; and the same from 2.0's host and basePath.
std::vector<std::string> read_servers(const Node& parent);
std::vector<std::string> read_swagger_servers(const Node& root);

// Where to send when the user gave no URL: the origin that served the document, or a loopback server that
// it names. A host named only inside a document is never chosen.
Result<std::string> default_base_url(const std::string& document, const std::vector<std::string>& servers);

// The path of a server's URL, without a final slash.
std::string server_path(std::string_view server);

// The run's base URL, with the path of the operation's own server, if it has one, in place of the document's.
std::string operation_base_url(const std::string& base_url, const std::vector<std::string>& servers,
                               const Operation& operation);

}  // namespace unrest
