#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "specs/api/operation.hpp"
#include "specs/dependencies/parser.hpp"
#include "specs/document/library.hpp"
#include "specs/document/openapi_source.hpp"
#include "specs/schema/graph.hpp"

namespace unrest {

// Where a security scheme's credential goes.
struct SecurityScheme {
  enum class Kind { api_key, basic, bearer, other };

  Kind kind = Kind::other;
  Location in = Location::header;
  std::string name = "Authorization";
};

// An OpenAPI document of any version, as one model. Operations are compiled on first use.
class Api {
 public:
  Api(OpenApiSource document, Fetch fetch);
  Api(const Api&) = delete;
  Api& operator=(const Api&) = delete;

  const std::string& location() const { return library_.root().source->name; }
  std::string title() const { return library_.root()["info"]["title"].text(); }
  int version() const { return version_; }
  // URLs, which may be relative, with their variables at their defaults.
  const std::vector<std::string>& servers() const { return servers_; }
  const std::map<std::string, SecurityScheme>& security_schemes() const { return schemes_; }
  const std::vector<Heading>& headings() const { return headings_; }

  // Leaves out of operations compiled from now on a parameter that the user sends with every request.
  void supply(Location in, const std::string& name);
  // Adds to the document's rules for an operation that has not been compiled yet.
  void add_rule(std::size_t index, RuleText rule) { entries_.at(index).rules.push_back(std::move(rule)); }
  // The operation, or why it cannot be read.
  const Result<Operation>& operation(std::size_t index);
  // Where an operation and its path stand, and the files that they refer to.
  std::pair<Node, Node> definition(std::size_t index) const {
    return {entries_.at(index).node, entries_.at(index).path_item};
  }
  Library& library() { return library_; }

  // Grows as operations are compiled.
  const std::vector<Problem>& problems() const { return library_.problems(); }

 private:
  struct Entry {
    Node path_item;
    Node node;
    std::unique_ptr<Result<Operation>> compiled;
    std::vector<RuleText> rules;  // from the configuration
  };

  void list_path(const std::string& path, const Node& declared);
  void list_operation(const std::string& method, const std::string& path, const Node& item, const Node& node);

  void find_shadows(Operation& operation) const;
  void read_rules(const Entry& entry, Operation& operation);
  void leave_out_supplied(Operation& operation);

  int version_;
  Library library_;
  SchemaGraph graph_;
  std::vector<std::string> servers_;
  std::map<std::string, SecurityScheme> schemes_;
  std::vector<Heading> headings_;
  std::vector<Entry> entries_;
  std::map<std::string, std::vector<std::string>> literals_after_;  // by the outline of a path's start
  std::vector<std::pair<Location, std::string>> supplied_;
};

}  // namespace unrest
