#pragma once

#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "generator/learning/rules/controls.hpp"
#include "generator/learning/rules/dissection.hpp"
#include "generator/learning/scout.hpp"

namespace unrest {

// Learns which requests one operation accepts. The forest says where it is still unsure; the theory explains
// refusals by rules, and has them challenged.
class Learner {
 public:
  Learner(const Operation& operation, InputSpace space, Random& random, Day today);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  // Makes the inputs those of the next request worth sending: a control, a part of a dissection, a challenge,
  // or else the scout's.
  void propose(Inputs& inputs, ValueMaker& maker);
  // Bends another strategy's inputs to the rules so far, leaving the one at `varied` as it is. False if they
  // still break a rule.
  bool steer(Inputs& inputs, const std::string& varied, ValueMaker& maker);
  // `values` are those of a request that the document allows, as the server read them.
  void record(const Json& values, bool accepted);

  // Whether its requests are still finding things out.
  bool is_curious() const;
  bool has_found_rule() const;
  // Whether it has refusals that no rule explains, so that an odd value is the likelier cause of another.
  bool is_puzzled() const;
  // Whether a rule between inputs accounts for the refusal of such a request.
  bool excuses(const Point& refused) const;
  // Whether a few more requests might show that one does. From now on it puts off no question.
  bool press_on(const Point& refused);
  // Whether its best account of the refusal is such a rule, which it has yet to put to the test.
  bool may_excuse(const Point& refused) const;
  Point point_of(const Json& values) const { return space_.read(values); }

  // Those that survived their challenges, in IDL.
  std::vector<std::string> rules() const;
  // Of those, of the ones that are only likely, and of single inputs that are always refused.
  std::vector<Note> notes() const;

  std::string lesson() const;
  // Says whether the lesson still fits the operation.
  bool recall(std::string_view lesson);
  bool has_news() const { return theory_.trials.count > recalled_; }

 private:
  // Which free values are to be ones that were accepted before, so that a refusal cannot be put down to them.
  enum class Proven { none, added, all };

  std::optional<Point> recheck();
  void write(const Point& point, Inputs& inputs, ValueMaker& maker, Proven proven) const;
  Json free_value(std::size_t index, ValueMaker& maker, bool proven) const;
  bool is_reusable(std::size_t index) const;
  bool is_rule(const Hypothesis& hypothesis) const;

  const Operation& operation_;
  const InputSpace space_;
  PointMaker maker_;
  Theory theory_;
  Controls controls_;
  Dissection dissection_;
  Predictor predictor_;
  Scout scout_;
  std::vector<Json> proven_;    // by variable: the last free value that was accepted
  std::uint64_t recalled_ = 0;  // trials of earlier runs
  std::uint64_t last_recheck_ = 0;
  bool pressed_ = false;
};

}  // namespace unrest
