#pragma once

#include <map>
#include <memory>

#include "core/exchange.hpp"
#include "generator/learning/learner.hpp"
#include "generator/state/binder.hpp"
#include "specs/wire/verdict.hpp"

namespace unrest {

// A tester's learners, one for each operation that may have rules: what they are taught, and what comes of
// it.
class Learning {
 public:
  using Lessons = std::map<std::string, std::string>;  // by operation

  static constexpr const char* topic = "validity";  // of its lessons in the store

  // Without `enabled` there are no learners.
  Learning(const World& world, const std::vector<const Operation*>& operations, bool enabled,
           const Lessons& lessons);

  Learner* learner_of(const Operation& operation) const;
  // Bends a case to the rules learned so far. False if it still breaks one.
  bool steer(Case& subject) const;
  // Teaches what the exchange shows. If it was refused though the document allows it, the failure for that
  // is taken out and withheld, since a rule may yet explain it.
  void observe(const Case& sent, const Verdict& verdict, Exchange& exchange);
  // For the end of a run: whether a few more of its learner's requests might explain a withheld failure.
  bool has_open_case(const Operation& operation);
  // The withheld failures that no rule explains: those that can wait no longer, or else `all`. One that an
  // untested rule would explain then becomes a note.
  std::vector<Exchange> release(bool all);

  std::vector<LearnedRule> rules() const;
  std::vector<Note> notes() const;
  Lessons lessons() const;
  std::size_t recalled() const { return recalled_; }

 private:
  struct Refusal {
    Point point;
    Exchange exchange;
  };
  struct Pupil {
    std::unique_ptr<Learner> learner;
    std::vector<Refusal> withheld;
    bool left_undecided = false;
  };

  void withhold(Pupil& pupil, const Verdict& verdict, Exchange& exchange);
  void settle(Pupil& pupil, std::size_t kept);
  void conclude(Pupil& pupil);

  const World& world_;
  std::map<std::string, Pupil> pupils_;  // by operation
  std::vector<Exchange> released_;
  std::size_t recalled_ = 0;
};

}  // namespace unrest
