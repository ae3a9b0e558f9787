#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/exchange.hpp"
#include "oracle/coverage/coverage.hpp"
#include "oracle/coverage/property_tree.hpp"
#include "specs/api/operation.hpp"

namespace unrest {

// An input that a request should have, to cover more.
struct Wish {
  std::string pointer;                 // into a request's values; "/body" for a body of any kind
  std::optional<Json> value;           // nothing where any will do
  std::optional<std::size_t> content;  // which of the operation's bodies, where it matters
};

// All that the document gives one operation to cover, as numbered items, and which of them an exchange shows.
class Checklist {
 public:
  using Indexes = std::set<std::size_t>;
  static constexpr std::size_t reached = 0;  // the item of the operation itself

  // The flows that end at the operation are the items from `first_flow()` on.
  Checklist(const Operation& operation, const std::vector<std::string>& flows);

  std::size_t size() const { return items_.size() + properties_; }
  std::size_t first_flow() const { return first_flow_; }
  Criterion criterion_of(std::size_t item) const;
  std::string name_of(std::size_t item) const;
  // Only inputs have one, and they follow `reached`.
  const Wish* wish_of(std::size_t item) const;

  Indexes inputs_of(const Exchange& exchange) const;
  Indexes outputs_of(const Exchange& exchange) const;

 private:
  struct Item {
    Criterion criterion;
    std::string name;
    std::optional<Wish> wish;
  };
  struct Answer {
    const ResponseSpec* spec = nullptr;
    std::size_t status = 0;
    std::map<const Content*, std::size_t> types;
    PropertyTree body;
    std::size_t properties_before = 0;
  };

  // Returns its index.
  std::size_t add(Criterion criterion, std::string name, std::optional<Wish> wish = {});
  void list_input(const std::string& pointer, const Schema* schema, std::optional<std::size_t> content);
  void list_bodies();
  void list_answer(const ResponseSpec& response, bool documents_success);

  const Operation* operation_;
  std::vector<Item> items_;  // the answers' properties are numbered after these
  std::size_t properties_ = 0;
  std::size_t first_flow_ = 0;
  std::map<int, std::size_t> classes_;
  std::vector<Answer> answers_;
  std::set<std::string> inputs_listed_;
};

}  // namespace unrest
