#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/findings/oracle.hpp"
#include "oracle/review/belief.hpp"

namespace unrest::review {

// An oracle as the question "is this a law of the API?".
struct OracleQuestion {
  explicit OracleQuestion(Oracle given);
  // Takes newer evidence or a verdict for the same oracle, without reading its expression again.
  void update(Oracle given);

  Oracle oracle;
  std::string id;
  Matter matter;
};

// What a person's verdicts on some of an API's oracles say of the others.
class OracleReview {
 public:
  // Keeps a reference to the questions.
  OracleReview(const std::vector<OracleQuestion>& questions, const std::vector<Fault>& faults);

  const std::vector<OracleQuestion>& questions() const { return *questions_; }
  // It has an open fault, so a verdict also decides whether that is real.
  bool is_broken(const OracleQuestion& question) const { return broken_.contains(question.id); }

  double likelihood(const OracleQuestion& question) const;  // that a person would confirm it
  // Of those with no verdict.
  std::vector<const OracleQuestion*> choose(std::size_t count, const std::set<std::string>& skipped) const;
  // How many others without a verdict would move noticeably with the answer to this one.
  std::size_t count_similar(const OracleQuestion& question) const;

 private:
  const std::vector<OracleQuestion>* questions_;
  std::set<std::string> broken_;
  Belief belief_;
};

}  // namespace unrest::review
