#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>

#include "core/http/message.hpp"

namespace unrest {

// A call to the API that answers with a token, or with cookies.
struct LoginCall {
  std::string method = "POST";
  std::string url;           // absolute, or a path that is appended to the base URL
  bool from_origin = false;  // the path starts at the origin instead
  Headers headers;
  std::optional<std::string> body;
  std::string token_pointer;  // where the answer's body holds the token
  std::string token_header;   // or which header does. With neither, usual names are tried, then cookies
  bool cookies = false;       // send back the cookies that it sets
};

// The password flow when there is a username, and client credentials otherwise.
struct OAuth2Flow {
  std::string token_url;  // as LoginCall::url
  std::string client_id;
  std::string client_secret;
  std::string username;
  std::string password;
  std::string scope;
};

// A shell command that prints a token.
struct TokenCommand {
  std::string command;
  std::string folder;  // where it runs
};

// Where a token that was obtained at run time is sent.
struct TokenPlace {
  bool in_query = false;
  std::string name = "Authorization";
  std::string text = "Bearer {token}";
};

// Someone whom Unrest acts as.
struct User {
  std::string name;
  Headers headers;
  NamedValues query;
  NamedValues cookies;
  // By the name of one of the document's security schemes, or "" for its only API key. These become
  // headers, query parameters and cookies once the document is read.
  std::map<std::string, std::string> schemes;
  std::variant<std::monostate, LoginCall, OAuth2Flow, TokenCommand> token_source;
  TokenPlace token_place;
};

}  // namespace unrest
