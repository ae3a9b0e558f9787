#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "specs/dependencies/dependency.hpp"
#include "specs/schema/schema.hpp"

namespace unrest {

enum class Location { path, query, header, cookie, querystring };

std::string_view name_of(Location location);

enum class Style { simple, label, matrix, form, deep_object };

// How a value becomes text. OpenAPI's delimited styles and 2.0's collection formats are a delimiter.
struct Serialization {
  Style style = Style::form;
  bool explode = true;
  char delimiter = ',';
  bool allow_reserved = false;
  std::string media_type;  // when set, the value is written as that type, and the rest does not apply
};

struct Parameter {
  std::string name;
  Location in = Location::query;
  bool required = false;
  Serialization serialization;
  const Schema* schema = nullptr;        // never null; holds the parameter's examples and description too
  std::vector<std::string> shadowed_by;  // values that would spell another path, as "mine" in /pets/mine

  // Its place in a request's values: "/query/limit".
  std::string pointer() const;
};

// A body of one media type.
struct Content {
  std::string media_type;
  const Schema* schema = nullptr;                            // never null; holds the body's examples too
  std::map<std::string, Serialization, std::less<>> fields;  // of a form, where they are not the default
};

struct Link {
  std::string target;                                           // an operation's id, or its name
  std::vector<std::pair<std::string, std::string>> parameters;  // each with its runtime expression
};

struct ResponseSpec {
  std::string status;  // "200", "4XX" or "default"
  std::vector<Content> contents;
  std::vector<Parameter> headers;
  std::vector<Link> links;
};

// What is known of an operation without compiling it.
struct Heading {
  std::size_t index = 0;
  std::string name;  // "GET /pets/{id}"
  std::string method;
  std::string path;
  std::string id;
  std::vector<std::string> tags;
  bool deprecated = false;
};

struct Operation : Heading {
  std::string server;                 // empty unless it differs from the document's
  std::vector<Parameter> parameters;  // those in the path first, in the path's order
  std::vector<Content> bodies;        // the one that we write best first
  bool body_required = false;
  std::vector<Dependency> dependencies;
  bool dependencies_complete = true;  // false when one could not be read
  bool inputs_complete = true;        // false when a parameter or the body could not be found
  std::vector<ResponseSpec> responses;
  bool responses_complete = true;  // false when one could not be read
  // Any one set of schemes will do. An empty set means that credentials are optional.
  std::vector<std::vector<std::string>> security;

  const ResponseSpec* response_for(int status) const;
  bool needs_credentials() const;
};

// The entry that fits a Content-Type most closely, if any does.
const Content* content_for(const std::vector<Content>& contents, std::string_view content_type);

}  // namespace unrest
