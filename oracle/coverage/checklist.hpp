#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/exchange.hpp"
#include "oracle/coverage/coverage.hpp"
#include "specs/api/operation.hpp"

namespace unrest {

// An input that a request should have, to cover more.
struct Wish {
  std::string pointer;                 // into a request's values; "/body" for a body of any kind
  std::optional<Json> value;           // nothing where any will do
  std::optional<std::size_t> content;  // which of the operation's bodies, where it matters
};

// One thing to cover.
struct CoverageItem {
  Criterion criterion;
  std::string name;
  std::optional<Wish> wish;  // of an input
  bool covered = false;
  bool tried = false;  // its input was sent, or its status was seen
};

// All that the document gives one operation to cover, and what of that an exchange shows.
class Checklist {
 public:
  using Indexes = std::set<std::size_t>;

  explicit Checklist(const Operation& operation);

  // Returns its index.
  std::size_t add(Criterion criterion, std::string name, std::optional<Wish> wish = {});

  Indexes inputs_of(const Exchange& exchange) const;
  Indexes outputs_of(const Exchange& exchange) const;

  std::vector<CoverageItem> items;

 private:
  // Lists are seen through, so that a list's items and a lone object have their properties alike.
  struct Property {
    std::string name;
    std::size_t item = 0;
    std::vector<Property> members;
  };
  struct Answer {
    std::size_t status = 0;
    std::map<const Content*, std::size_t> types;
    Property body;
  };

  void list_input(const std::string& pointer, const Schema* schema, std::optional<std::size_t> content);
  void list_bodies();
  void list_answer(const ResponseSpec& response, bool documents_success);
  void list_properties(const std::string& status, const Schemas& schemas, Property& body);
  static void find_properties(const Property& holder, const Json& value, Indexes& found);

  const Operation* operation_;
  std::size_t reached_ = 0;
  std::map<int, std::size_t> classes_;
  std::map<const ResponseSpec*, Answer> answers_;
  std::set<std::string> inputs_listed_;
};

}  // namespace unrest
