#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/problem.hpp"
#include "oracle/invariants/call.hpp"

namespace unrest {

namespace expression {
struct Node;
}

// What an expression is asked about: a call, whose answer's body may lie outside it.
struct Roots {
  Roots(const Call& whole) : Roots(whole, whole.response) {}
  Roots(const Call& rest, const Json& body) : call(&rest), response(&body) {}

  const Call* call;
  const Json* response;
};

enum class Truth {
  holds,
  broken,
  unknown,     // it does not apply, as when a field that it names is absent
  too_costly,  // given up at the limit on work
};

struct Violation {
  std::string message;                // "response.items[3].price is -5, expected >= 0"
  std::vector<const Json*> suspects;  // the values of the answer that it rests on
};

// An expression in the language of docs/oracles.md, which is true or false of one call. Cheap to copy.
class Predicate {
 public:
  // Names the place of a mistake, given how many characters come before it.
  using Locate = std::function<std::string(std::size_t characters)>;

  static Result<Predicate> parse(std::string_view text, const Locate& locate = nullptr);

  const std::string& text() const;
  const expression::Node& tree() const;
  bool uses(std::string_view root) const;  // such as "headers"

  Truth judge(const Roots& roots) const;
  // Only for a call that breaks it.
  Violation explain(const Roots& roots) const;

 private:
  struct Parsed;
  explicit Predicate(std::shared_ptr<const Parsed> parsed) : parsed_(std::move(parsed)) {}

  std::shared_ptr<const Parsed> parsed_;
};

}  // namespace unrest
