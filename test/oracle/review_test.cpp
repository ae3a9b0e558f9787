#include "core/text/text.hpp"
#include "oracle/review/fault_review.hpp"
#include "oracle/review/oracle_review.hpp"
#include "oracle/review/paraphrase.hpp"
#include "test/support/catch.hpp"

namespace unrest::review_test {

using namespace review;
using Texts = std::set<std::string>;

OracleQuestion mined(const std::string& operation, const std::string& kind, const std::string& expression,
                     OracleState state = OracleState::candidate) {
  return OracleQuestion({operation, 200, expression, state, kind, 20});
}

// Four lengths of codes, the same bound in two operations, and one of a kind.
std::vector<OracleQuestion> some_questions() {
  return {mined("GET /a", "format", "response.seen.isFormat(\"date\")"),
          mined("GET /a", "length", "size(response.zip_code) == 5"),
          mined("GET /a", "length", "size(response.area_code) == 3"),
          mined("GET /a", "length", "response.tax_code == \"\" || size(response.tax_code) == 9"),
          mined("GET /a", "length", "response.all(item, size(item.bank_code) == 8)"),
          mined("GET /a", "bound", "response.stock >= 0"),
          mined("GET /b", "bound", "response.all(item, item.stock >= 0)")};
}

TEST_CASE("A verdict moves the invariants that are like it, and no others") {
  std::vector<OracleQuestion> questions = some_questions();
  const auto likelihood = [&](std::size_t index) {
    return OracleReview(questions, {}).likelihood(questions[index]);
  };
  const double of_format = likelihood(0);
  const double of_length = likelihood(4);
  CHECK(OracleReview(questions, {}).count_similar(questions[1]) == 3);
  CHECK(OracleReview(questions, {}).count_similar(questions[0]) == 0);

  questions[1].oracle.state = OracleState::rejected;
  CHECK(likelihood(4) < of_length - 0.15);
  CHECK(likelihood(0) == of_format);
  questions[1].oracle.state = OracleState::confirmed;
  CHECK(likelihood(4) > of_length);
}

TEST_CASE("The queue starts with what is broken, then what bears on most, and asks each claim once") {
  std::vector<OracleQuestion> questions = some_questions();
  const auto queue = OracleReview(questions, {}).choose(10, {});
  REQUIRE(queue.size() == 6);
  CHECK(queue[0]->oracle.kind == "length");
  CHECK(std::ranges::count(queue, "bound", [](const OracleQuestion* one) { return one->oracle.kind; }) == 1);
  CHECK(OracleReview(questions, {{.id = questions[0].id}}).choose(1, {}).front() == questions.data());
  CHECK(OracleReview(questions, {{.id = questions[0].id, .fixed = true}}).choose(1, {}).front() !=
        questions.data());

  questions[1].oracle.state = OracleState::confirmed;
  CHECK(OracleReview(questions, {}).choose(10, {questions[0].id}).size() == 4);
  CHECK(OracleReview(questions, {}).choose(0, {}).empty());
}

TEST_CASE("Faults that look alike are asked about, until the answers imply it") {
  const auto crash = [](const char* id, const char* operation) {
    return Fault{id, "server_error", Severity::error, {operation}, "answered 500: pool 7 is exhausted"};
  };
  std::vector<Fault> faults = {crash("a", "GET /a"),
                               crash("b", "GET /b"),
                               crash("c", "GET /c"),
                               {"d", "content_type", Severity::error, {"GET /d"}, "the body is text/html"}};
  const auto asked = [&](const std::vector<Pairing>& pairings, const Texts& skipped = {}) {
    Texts ids;
    for (const PairQuestion& question : choose_pairs(faults, pairings, skipped, 5)) ids.insert(question.id());
    return ids;
  };
  CHECK(asked({}) == Texts{"a-b"});
  CHECK(asked({}, {"a-b"}) == Texts{"a-c"});
  CHECK(asked({{"a", "b", true}}) == Texts{"a-c"});
  CHECK(asked({{"a", "b", true}, {"b", "c", false}}).empty());
  // One no is enough to leave the like of it alone.
  CHECK(asked({{"a", "b", false}}).empty());
  faults[0].fixed = true;
  CHECK(asked({}) == Texts{"b-c"});

  const FaultGroups groups({{"c", "d", true}, {"a", "b", true}, {"b", "d", true}, {"a", "e", false}});
  CHECK(groups.others_with("c") == std::vector<std::string>{"a", "b", "d"});
  CHECK(groups.others_with("e").empty());
}

TEST_CASE("An expression is put into plain words") {
  const std::pair<const char*, const char*> cases[] = {
      {"size(response.items) <= input.limit", "The size of `items` is at most the input `limit`."},
      {"response.lines.all(line, line.order_id == response.id)",
       "For each item of `lines`, its `order_id` is the answer's `id`."},
      {R"(response.status != "shipped" || has(response.tracking))",
       "When `status` is `\"shipped\"`, `tracking` is present."},
      {R"(response.seen == "N/A" || response.seen in [1, 2])",
       "`seen` is one of `1`, `2`, unless `seen` is `\"N/A\"`."},
      {"timestamp(response.a) <= timestamp(response.b)", "`a` is no later than `b`."},
      {"!response.map(x, x.id).isUnique()", "Two items of the answer have the same `id`."},
      {"response.a == response.b - (response.c + 1)", "`a` is `b` minus (`c` plus `1`)."},
      {"response.total == response.lines.map(l, l.price).sum()",
       "`total` is the sum of `price` over `lines`."},
      {R"(headers.location == "/a/" + response.id)", "The header `location` is `\"/a/\"` followed by `id`."},
      {"!response.paid", "`paid` is false."},
      {"near(response.a, 1, 0.5)", "`a` is within `0.5` of `1`."},
      {R"(relation.subset("genre"))", "A filter finds only what the list has without it (filter: `genre`)."},
      {"relation.subset(", ""},
      {"size(", ""}};
  for (const auto& [expression, words] : cases) CHECK(paraphrase(expression) == words);
}

}  // namespace unrest::review_test
