#include <set>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "generator/constraints/analysis.hpp"
#include "generator/constraints/goal.hpp"
#include "generator/constraints/satisfy.hpp"
#include "test/specs/given_rules.hpp"
#include "test/support/catch.hpp"

namespace unrest::constraints_test {

using namespace given;
using Words = std::vector<std::string>;

struct Dice {
  Random random{7};
  ValueMaker maker{random, Day(std::chrono::days(22'000)), fill::usual};
};

Words texts_of(const std::vector<const Dependency*>& rules) {
  Words texts;
  for (const Dependency* rule : rules) texts.push_back(rule->text);
  return texts;
}

Words pointers_of(const std::vector<InputFinding>& findings) {
  Words pointers;
  for (const InputFinding& finding : findings) pointers.push_back(finding.pointer);
  return pointers;
}

const Words& awkward_rules() {
  static const Words sets = {
      "OnlyOne(a, b AND c); IF flag==true THEN kind=='y' AND NOT a; AllOrNone(m, n, [X-Mode]); m < n",
      "IF a THEN r > 40.5 AND r < 40.6; Or(a, r + s == 0.3); ZeroOrOne(a, kind!='x')",
      "Or(from < to, day > '2031-05-01'); to - from <= 2; IF day THEN day <= from",
      "IF b THEN a LIKE 'alt:*' AND a LIKE '*are:?*'; Or(b, tags LIKE '*sale*'); IF c THEN c == b",
      "IF a THEN owner.share + partner.share == 100; Or(a, [created[gt]] < [created[lt]]); IF note THEN NOT "
      "owner.name",
  };
  return sets;
}

TEST_CASE("Any request is made to keep the rules, and stays valid") {
  for (const std::string& rules : awkward_rules()) {
    GivenOperation operation = with_rules(rules);
    Dice dice;
    for (int i = 0; i < 12; ++i) {
      Inputs inputs = dice.maker.make_inputs(*operation);
      INFO(rules << " from " << inputs.values);
      REQUIRE(satisfy_dependencies(*operation, inputs, dice.maker));
      const Verdict verdict = operation.judge(operation.encode(inputs.values));
      INFO(inputs.values << " " << verdict.reason);
      CHECK(verdict.validity == Validity::valid);
    }
  }
}

TEST_CASE("The solver alone finds what the walk finds") {
  for (const std::string& rules : awkward_rules()) {
    GivenOperation operation = with_rules(rules);
    Dice dice;
    for (int i = 0; i < 4; ++i) {
      const Inputs inputs = dice.maker.make_inputs(*operation);
      INFO(rules << " from " << inputs.values);
      const auto values = solve_for_goal({*operation, inputs, {}}, dice.maker);
      REQUIRE(values);
      CHECK(all_hold((*operation).dependencies, *values));
    }
  }
}

TEST_CASE("Each rule is broken alone") {
  for (const std::string& rules : awkward_rules()) {
    GivenOperation operation = with_rules(rules);
    Dice dice;
    for (std::size_t index = 0; index < (*operation).dependencies.size(); ++index) {
      Inputs inputs = dice.maker.make_inputs(*operation);
      INFO(rules << " at " << index);
      REQUIRE(break_dependency(*operation, index, inputs, dice.maker));
      const Verdict verdict = operation.judge(operation.encode(inputs.values));
      CHECK(verdict.sole_fault);
      CHECK(verdict.rule == (*operation).dependencies[index].text);
    }
  }
  GivenOperation implied = with_rules("IF a THEN b; AllOrNone(a, b)");
  Dice dice;
  Inputs inputs;
  CHECK_FALSE(break_dependency(*implied, 0, inputs, dice.maker));
}

TEST_CASE("Equations that sampling cannot meet get varied solutions") {
  GivenOperation operation = with_rules(
      "Or(m, n); AllOrNone(m, n, [$top], size); m + n + size == 778; m - n + [$top] * 2 == size; size > n");
  Dice dice;
  std::set<std::string> solutions;
  for (int i = 0; i < 10; ++i) {
    Inputs inputs = dice.maker.make_inputs(*operation);
    REQUIRE(satisfy_dependencies(*operation, inputs, dice.maker));
    CHECK(operation.judge(operation.encode(inputs.values)).validity == Validity::valid);
    solutions.insert(json_text({inputs.values["query"]["m"], inputs.values["query"]["n"]}));
  }
  CHECK(solutions.size() >= 7);
}

TEST_CASE("Repair changes little, and nothing that is pinned") {
  GivenOperation operation =
      with_rules("IF a THEN kind=='y'; ZeroOrOne(a, b); m <= n; IF flag THEN n > 1000");
  Dice dice;
  for (int i = 0; i < 10; ++i) {
    Inputs inputs{yaml("{query: {a: p, b: q, c: r, m: 900, n: 5}, body: {}}")};
    REQUIRE(satisfy_dependencies(*operation, inputs, dice.maker, {"/query/a", "/query/m"}));
    CHECK(inputs.values["query"].value("n", 900) >= 900);
    inputs.values["query"].erase("n");
    CHECK(inputs.values == yaml("{query: {a: p, kind: y, c: r, m: 900}, body: {}}"));
  }
  const Json hopeless = yaml("{query: {flag: true, a: p}}");
  Inputs inputs{hopeless};
  CHECK_FALSE(satisfy_dependencies(*operation, inputs, dice.maker, {"/query/flag"}));
  CHECK_FALSE(satisfy_dependencies(*operation, inputs, dice.maker, {"/query/a", "/query/kind"}));
  CHECK(inputs.values == hopeless);
}

TEST_CASE("A conflict names only the rules that it needs") {
  GivenOperation operation =
      with_rules("IF c THEN flag; Or(a, b); m < n; IF a THEN b; Or(b, c); IF b THEN kind=='w'");
  const RuleAnalysis analysis = analyse_dependencies(*operation);
  CHECK(texts_of(analysis.conflict) == Words{"Or(a, b)", "IF a THEN b", "IF b THEN kind=='w'"});
}

TEST_CASE("Dead and false-optional inputs are proved from types, bounds and patterns") {
  struct Row {
    const char* rules;
    Words dead;
    Words false_optional;
  };
  const Row rows[] = {
      {"IF a THEN m > 1000", {"/query/a"}, {}},
      {"IF a THEN m > 999", {}, {}},
      {"IF a THEN m > 1 AND m < 2; IF b THEN r > 1 AND r < 2", {"/query/a"}, {}},
      {"IF a THEN day > '2030-01-01' AND day < '2030-01-02'; IF b THEN to > '2030-01-01' AND to < "
       "'2030-01-02'",
       {"/query/a"},
       {}},
      {"IF a THEN kind LIKE 'w*'; IF b THEN c LIKE 'w*'", {"/query/a"}, {}},
      {"IF flag THEN a == b AND b == c AND a != c", {"/query/flag"}, {}},
      {"IF flag THEN a < b AND a == '1' AND b == '2'", {}, {}},
      {"IF a THEN m * n == 7 AND m > 1 AND m < 7; IF b THEN r * s / m > 5", {"/query/a"}, {}},
      {"Or(a, b); IF a THEN b", {}, {"/query/b"}},
      {"IF owner.share THEN NOT owner.name", {"/body/owner/share"}, {}},
      {"Or(owner.share, owner.name); IF a THEN NOT owner", {"/query/a"}, {"/body/owner"}},
  };
  for (const auto& [rules, dead, false_optional] : rows) {
    INFO(rules);
    GivenOperation operation = with_rules(rules);
    const RuleAnalysis analysis = analyse_dependencies(*operation);
    CHECK((analysis.is_consistent() && analysis.complete));
    CHECK(pointers_of(analysis.dead) == dead);
    CHECK(pointers_of(analysis.false_optional) == false_optional);
  }
}

TEST_CASE("A question that is too hard is left open") {
  GivenOperation operation =
      with_rules("IF a THEN size*size*size + m*m*m == [$top]*[$top]*[$top] AND size > 1 AND m > 1");
  const RuleAnalysis analysis = analyse_dependencies(*operation);
  CHECK_FALSE(analysis.complete);
  CHECK(analysis.dead.empty());
}

}  // namespace unrest::constraints_test
