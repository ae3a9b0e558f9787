#include "generator/learning/learner.hpp"

#include <set>

#include "core/text/text.hpp"
#include "specs/dependencies/reader.hpp"
#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

namespace unrest::learner_test {

using Rules = std::vector<std::string>;

// A learner, and an API that keeps hidden rules.
class School {
 public:
  School(const std::vector<std::string>& parameters, const std::string& hidden, std::uint64_t seed = 1)
      : given_(given::with_parameters(listed(parameters))), random_(seed) {
    enforce(hidden);
    start_new_run();
  }

  void enforce(const std::string& rules) { hidden_ = *read_dependencies(rules, *given_); }
  void start_new_run() { learner.emplace(*given_, InputSpace(*given_), random_, today_); }

  // Returns how many were refused.
  int ask(int requests, double stray_refusals = 0) {
    int refused = 0;
    for (int i = 0; i < requests; ++i) {
      ValueMaker maker(random_, today_, fill::usual);
      Inputs inputs = maker.make_inputs(*given_);
      learner->propose(inputs, maker);
      const bool accepted = all_hold(hidden_, inputs.values) && !random_.chance(stray_refusals) &&
                            also_demands(member(inputs.values, "query"));
      learner->record(inputs.values, accepted);
      refused += accepted ? 0 : 1;
    }
    return refused;
  }

  Json steered(const std::string& query, const std::string& varied) {
    ValueMaker maker(random_, today_, fill::least);
    Inputs inputs{{{"query", given::yaml(query)}}};
    learner->steer(inputs, varied, maker);
    return inputs.values["query"];
  }

  std::optional<Learner> learner;
  std::function<bool(const Json&)> also_demands = [](const Json&) { return true; };

 private:
  // "name" is a string, and "name: {…}" has that schema.
  static std::string listed(std::vector<std::string> parameters) {
    for (std::string& parameter : parameters) {
      const auto [name, schema] = cut(parameter, ": ");
      parameter = "{in: query, name: " + std::string(name) +
                  ", schema: " + std::string(schema.empty() ? "{type: string}" : schema) + "}";
    }
    return join(parameters, ", ");
  }

  given::GivenOperation given_;
  Random random_;
  Day today_{std::chrono::days(22'000)};
  std::vector<Dependency> hidden_;
};

void check_learns(const std::vector<std::string>& parameters, const std::string& rule, int requests = 160) {
  School school(parameters, rule);
  school.ask(requests);
  CHECK(school.learner->rules() == Rules{rule});
  CHECK(school.learner->notes().size() == 1);
  CHECK(school.ask(20) <= 1);
}

TEST_CASE("Rules about which inputs go together are learned as a person would write them") {
  for (const char* rule :
       {"IF a THEN b;", "ZeroOrOne(a, b, c);", "OnlyOne(a, b, c);", "AllOrNone(a, b, c);", "Or(a, b);",
        "IF a AND b THEN c;", "IF a THEN b OR c;", "IF a THEN NOT (b OR c OR d);"})
    check_learns({"a", "b", "c", "d"}, rule);
}

TEST_CASE("Rules about choices are learned") {
  const std::string plan = "plan: {enum: [free, paid, trial]}";
  check_learns({plan, "card", "note"}, "AllOrNone(card, plan=='paid');");
  check_learns({plan, "renew: {type: boolean}", "card", "note"}, "IF plan=='paid' AND renew==true THEN card;",
               300);
  check_learns({"mine: {type: boolean}", "owner", "note"}, "IF mine==true THEN owner;");
}

TEST_CASE("A selector's undocumented values are guessed from its neighbours' names") {
  check_learns({"type", "cardNumber", "cardExpiry"}, "IF cardNumber THEN type=='card';");
}

TEST_CASE("Orders and exact bounds are learned") {
  check_learns({"low: {type: integer}", "high: {type: integer}"}, "low <= high;");
  check_learns({"from: {type: string, format: date}", "to: {type: string, format: date}"}, "from < to;");
  check_learns({"from: {type: string, format: date}", "to: {type: string, format: date}"}, "to - from <= 90;",
               250);
  check_learns({"cents: {type: integer, multipleOf: 7}", "q"}, "IF cents > 700 THEN q;");
  check_learns({"skip: {type: integer}", "take: {type: integer, maximum: 50}", "q"}, "IF skip > 750 THEN q;");
  check_learns({"skip: {type: integer, maximum: 480}", "take: {type: integer, maximum: 50}"},
               "skip + take <= 500;", 400);
}

TEST_CASE("Learning grows outward where almost nothing is valid") {
  School school({"a", "b", "c", "d", "e", "f", "g", "h"}, "OnlyOne(a, b, c, d, e, f, g, h);");
  school.ask(300);
  CHECK(school.learner->rules() == Rules{"OnlyOne(a, b, c, d, e, f, g, h);"});
}

TEST_CASE("Refusals by chance give no rule") {
  for (const double rate : {0.0, 0.05, 0.3, 0.7}) {
    School school({"a", "b", "c: {type: boolean}", "n: {type: integer}"}, "");
    school.ask(150, rate);
    CHECK(school.learner->rules().empty());
    CHECK(school.learner->notes().empty());
  }
}

TEST_CASE("A rule is found among refusals by chance") {
  School school({"a", "b", "c"}, "IF a THEN b;");
  school.ask(200, 0.1);
  CHECK(school.learner->rules() == Rules{"IF a THEN b;"});
}

TEST_CASE("An input that is always refused is a note and excuses nothing") {
  School school({"a", "b", "c"}, "IF a THEN NOT a;");
  school.ask(80);
  CHECK(school.learner->rules().empty());
  REQUIRE(school.learner->notes().size() == 1);
  CHECK(school.learner->notes()[0].message == "refused every request with a");
  CHECK_FALSE(school.learner->excuses(school.learner->point_of(given::yaml("{query: {a: x}}"))));
}

TEST_CASE("A learner notices a rule that comes and one that goes") {
  School school({"a", "b", "c", "d"}, "IF a THEN b;");
  school.ask(100);
  school.enforce("ZeroOrOne(c, d);");
  school.ask(450);
  CHECK(school.learner->rules() == Rules{"ZeroOrOne(c, d);"});
}

TEST_CASE("Refusals that the state of the data explains give no rule") {
  School school({"row: {type: integer, minimum: 1, maximum: 6}", "seat: {enum: [A, B, C]}",
                 "bags: {type: integer, minimum: 0, maximum: 3}", "meal"},
                "");
  std::set<std::string> taken;
  school.also_demands = [&](const Json& query) {
    return taken.insert(json_text({member(query, "row"), member(query, "seat")})).second;
  };
  school.ask(200);
  CHECK(school.learner->rules().empty());
}

TEST_CASE("A spell of refusing everything costs nothing that was learned") {
  School school({"a", "b", "c"}, "IF a THEN b;");
  school.ask(120);
  school.ask(8, 1);
  school.ask(60);
  CHECK(school.learner->rules() == Rules{"IF a THEN b;"});
}

TEST_CASE("A number that is secret or the user's own is not looked at") {
  auto given = given::with_parameters(
      "{in: query, name: a, schema: {type: integer}}, {in: query, name: b, schema: {type: integer}}, {in: "
      "query, name: secret, schema: {type: integer}}");
  CHECK(InputSpace(*given, {"/query/b"}).read(given::yaml("{query: {a: 4, b: 5, secret: 6}}")) ==
        Point{4, 0, 0});
}

TEST_CASE("Other strategies' requests are bent to the rules around what they vary") {
  School school({"a", "b", "c"}, "IF a THEN b;");
  school.ask(80);
  CHECK(school.steered("{a: x}", "/query/a").contains("b"));
  CHECK(school.steered("{a: x}", "/query/b") == Json::object());
  CHECK(school.steered("{a: x, b: y}", "") == given::yaml("{a: x, b: y}"));
}

TEST_CASE("A lesson carries over unless the inputs have changed or it is damaged") {
  School school({"a", "b", "n: {type: integer}"}, "IF n > 40 THEN b;");
  school.ask(160);
  const std::string lesson = school.learner->lesson();
  school.start_new_run();
  for (const std::string& damaged : {lesson.substr(1), replace_all(lesson, "\"when\":[[1", "\"when\":[[9"),
                                     replace_all(lesson, "\"born\"", "\"b\"")})
    CHECK_FALSE(school.learner->recall(damaged));
  REQUIRE(school.learner->recall(lesson));
  CHECK(school.learner->rules() == Rules{"IF n > 40 THEN b;"});
  CHECK(school.ask(30) <= 2);
  CHECK_FALSE(School({"a", "c", "n: {type: integer}"}, "").learner->recall(lesson));
}

TEST_CASE("What a learner remembers is bounded") {
  Trials trials;
  trials.add({1}, true, true);
  for (std::size_t i = 0; i < 3 * Trials::most_of_a_kind; ++i) trials.add({0}, i % 2 == 0, false);
  CHECK(trials.accepted.size() == Trials::most_of_a_kind);
  CHECK(trials.refused.size() == Trials::most_of_a_kind);
  CHECK(trials.accepted.front().telling);
}

TEST_CASE("A forest learns an order between two numbers and knows when it has learned nothing") {
  auto given = given::with_parameters(
      "{in: query, name: a, schema: {type: integer}}, {in: query, name: b, schema: {type: integer}}");
  const InputSpace space(*given);
  Random random(5);
  std::vector<Labelled> ordered;
  std::vector<Labelled> arbitrary;
  for (int i = 0; i < 120; ++i) {
    const Point point = {i % 5 == 0 ? unsent : 1000 * random.fraction(), 1000 * random.fraction()};
    ordered.push_back({features_of(space, point), !(point[0] > point[1])});
    arbitrary.push_back({ordered.back().features, random.chance(0.5)});
  }
  const Forest forest(ordered, 1);
  CHECK(forest.quality() > 0.95);
  CHECK(forest.vote(features_of(space, {500, 600})) > 0.8);
  CHECK(forest.vote(features_of(space, {600, 500})) < 0.2);
  CHECK(forest.vote(features_of(space, {unsent, 5})) > 0.5);
  CHECK(Forest(arbitrary, 1).quality() < 0.65);
  CHECK(least_certain({0.9, 0.45, 0.0, 0.7}, 2) == std::vector<std::size_t>{1, 3});
}

}  // namespace unrest::learner_test
