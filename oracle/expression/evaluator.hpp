#pragma once

#include <vector>

#include "oracle/expression/predicate.hpp"
#include "oracle/expression/syntax.hpp"
#include "oracle/expression/value.hpp"

namespace unrest::expression {

// Evaluates over one call, without copying any of it. Its values last as long as it does. Throws TooCostly.
class Evaluator {
 public:
  explicit Evaluator(const Roots& roots) : roots_(roots) {}

  Value evaluate(const Node& node);

  // What a macro goes over: a list, or a map's keys.
  Value collection_of(const Node& macro);
  // Binds the macro's variable, which stays bound, and evaluates its body.
  Value evaluate_body(const Node& macro, const Value& item);
  const Value& variable(std::size_t slot) const { return variables_.at(slot); }

  Workspace& workspace() { return workspace_; }
  // While set, it gathers every string, number and boolean that is read from the call.
  void trace(std::vector<const Json*>* reads) { reads_ = reads; }

 private:
  Value compute(const Node& node);
  Value root(Root which) const;
  Value access(const Node& node);
  Value connect(const Node& node, bool decisive);
  Value call(const Node& node);
  Value quantify(const Node& macro, const Value& collection);
  Value gather(const Node& macro, const Value& collection);

  Roots roots_;
  Workspace workspace_;
  std::vector<Value> variables_;
  std::vector<const Json*>* reads_ = nullptr;
};

}  // namespace unrest::expression
