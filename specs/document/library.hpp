#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "specs/document/source.hpp"

namespace unrest {

// A value in a file, and the way to it. A missing member is a node whose value is null.
struct Node {
  const Source* source = nullptr;
  const Json* value = nullptr;
  std::string pointer;

  Node operator[](std::string_view name) const;
  std::vector<Node> elements() const;
  std::vector<std::pair<std::string, Node>> members() const;

  explicit operator bool() const { return !value->is_null(); }
  std::string text() const;  // of a string, number or boolean; otherwise empty
  bool is_true() const;      // also when written "true" or "yes"
  std::string where() const { return source->where(pointer); }
};

// Returns the bytes of a file or URL that a $ref names.
using Fetch = std::function<Result<std::string>(const std::string& uri)>;

// A document, the files that it refers to, and the problems found in them so far.
class Library {
 public:
  static constexpr std::size_t max_files = 10'000;

  Library(Source root, Fetch fetch);

  Node root() const { return {root_, &root_->root, ""}; }
  Result<Node> file(const std::string& uri);
  // `pointer` is a URI fragment, and so may be escaped.
  static Result<Node> descend(const Node& from, std::string_view pointer);
  Result<Node> resolve(const Node& from, std::string_view reference);
  // The node itself, or what its chain of $refs ends in.
  Result<Node> follow(Node node);

  void report(Problem problem);
  void report(const Node& at, std::string message, std::string remedy = "");
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  const Source* keep(const std::string& uri, Source source);

  Fetch fetch_;
  std::map<std::string, Result<std::unique_ptr<Source>>> files_;
  std::vector<Problem> problems_;
  std::set<std::string> reported_;
  const Source* root_;
};

}  // namespace unrest
