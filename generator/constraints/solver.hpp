#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "generator/constraints/domain.hpp"

namespace unrest {

// Asks Z3 whether some request makes a set of claims true. Text is a code to it, and one that is none of its
// domain's choices may be or do anything: "impossible" is a proof, but a model must still be checked.
class RuleSolver {
 public:
  using Claim = std::size_t;
  enum class Answer { possible, impossible, unknown };

  // The domains are those of domains_of, in its order, and must outlive the solver.
  explicit RuleSolver(const std::vector<InputDomain>& domains);
  ~RuleSolver();

  Claim claim_rule(const Dependency& rule, bool holds);
  Claim claim_presence(std::size_t input, bool present);
  Claim claim_value(std::size_t input, const Json& value);  // if it is present
  // That a measured input is within `reach` of that magnitude, and not across zero from it.
  Claim claim_near(std::size_t input, long double magnitude, long double reach);

  Answer check(const std::vector<Claim>& claims);
  // After "impossible": some of the claims that cannot all be true.
  std::vector<Claim> culprits() const;
  // After "possible". A value is null where the domain's choices do not hold it.
  bool is_present(std::size_t input) const;
  Json value_of(std::size_t input) const;

 private:
  class Encoding;
  std::unique_ptr<Encoding> encoding_;
};

}  // namespace unrest
