#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "specs/api/operation.hpp"

namespace unrest {

// A kind of resource: a start of a path that ends in parameters, such as /repos/{owner}/{repo}. Where no
// path holds the id, it is a collection whose DELETE takes the id in its query: /notes?id={id}.
struct Kind {
  std::size_t index = 0;
  std::string path;
  std::string collection;  // the outline of the path before its own keys
  std::string noun;        // "repo"
  const Kind* parent = nullptr;
  std::vector<const Parameter*> keys;  // its path's parameters, its parent's first
  const Operation* reader = nullptr;
  const Operation* deleter = nullptr;
  std::vector<const Operation*> creators;
  std::vector<const Operation*> listers;
  std::vector<const Operation*> operations;  // all whose path starts with its own

  std::size_t first_own_key() const { return parent != nullptr ? parent->keys.size() : 0; }
};

// Whether `kind` is `ancestor` or has it above. Everything lies under the top level, which is null.
bool lies_under(const Kind* kind, const Kind* ancestor);

bool leads_to(const Link& link, const Operation& operation);

// Why an operation's answers are thought to hold resources of a kind, surest first.
enum class Evidence {
  own_path,    // PUT /pets/{name}
  collection,  // /pets and /pets/{id}
  link,
  name,   // /user/repos and /repos/{owner}/{repo}
  shape,  // both answer with one named schema
};

struct Yield {
  const Kind* kind = nullptr;
  Evidence evidence = Evidence::collection;
  bool creates = false;
  std::vector<std::string> linked;  // from a link: the pointer into the answer for each own key
};

// An operation's part in the model.
struct Part {
  const Kind* subject = nullptr;    // the deepest kind in its path
  bool on_item = false;             // the path ends there
  bool upserts = false;             // a POST that documents both 200 and 201
  bool moves = false;               // it gives its subject another address
  const Kind* addressed = nullptr;  // what it is about, where an input and not the path holds the id
  std::string address;              // the pointer of that input
  std::vector<Yield> yields;        // surest first

  bool creates() const;
  bool is_addressed_by_query() const { return address.starts_with("/query/"); }
  // The first kind that it creates and that some operation deletes.
  const Kind* deletable() const;
};

// How an API's operations hang together, inferred from the document alone.
class ResourceModel {
 public:
  explicit ResourceModel(std::vector<const Operation*> operations);
  ResourceModel(const ResourceModel&) = delete;
  ResourceModel& operator=(const ResourceModel&) = delete;

  const std::vector<const Operation*>& operations() const { return operations_; }
  const std::deque<Kind>& kinds() const { return kinds_; }
  const Part& part_of(const Operation& operation) const { return parts_.at(operation.index); }
  const std::vector<const Kind*>& kinds_called(const std::string& noun) const;
  // The kinds that an input of this name, such as "author_id" or "labels", probably refers to.
  std::vector<const Kind*> kinds_named_by(std::string_view input) const;
  // By an outline as in Kind::collection.
  bool has_operations_at(const std::string& outline) const;
  // The operation that would serve this path, the most literal first.
  const Operation* route(std::string_view method, std::string_view path) const;

 private:
  void place(const Operation& operation);
  void place_by_query(const Operation& operation);
  void connect(const Operation& operation);
  void connect_by_input(const Operation& operation);
  void connect_links(const Operation& operation);
  bool is_namesake(const Operation& operation, const Kind& kind) const;
  void add_yield(const Operation& operation, Yield yield);

  std::vector<const Operation*> operations_;
  std::deque<Kind> kinds_;
  std::map<std::size_t, Part> parts_;
  std::map<std::string, Kind*> by_outline_;
  std::map<std::string, std::vector<const Kind*>> by_noun_;
  std::multimap<std::string, const Kind*> by_collection_;
  std::multimap<const Schema*, const Kind*> by_schema_;
  std::multimap<std::string, const Operation*> operations_by_outline_;
};

}  // namespace unrest
