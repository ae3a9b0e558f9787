#include <fmt/format.h>

#include "test/oracle/given_traffic.hpp"

namespace unrest {
namespace {

using given::Answered;
using given::answering;
using given::calls_to;
using given::mined;
using given::trusted_by;

std::string trusted_of(const given::Serve& serve, int count = 120, const std::string& schema = "{}") {
  auto operation = answering(schema);
  return trusted_by(mined(calls_to(*operation, count, serve)));
}

std::string all_notes_of(const Miner& miner) {
  std::string lines;
  for (const Note& note : miner.notes()) lines += note.kind + ": " + note.message + "\n";
  return lines;
}

TEST_CASE("one answer, however often repeated, is no evidence") {
  auto operation = answering("{}");
  const auto serve = [](int number, Random&) -> Answered {
    return {{{"status", "ok"}, {"request_id", fmt::format("r{}", number)}, {"items", {1, 2}}, {"count", 2}},
            {{"query", {{"n", 1}}}}};
  };
  CHECK(trusted_by(mined(calls_to(*operation, 200, serve))).empty());
}

TEST_CASE("a candidate becomes trusted as evidence grows") {
  auto operation = answering("{}");
  const auto state_after = [&](int count) {
    const auto serve = [](int number, Random&) -> Answered {
      return {{{"id", number}, {"status", number % 2 ? "a" : "b"}}};
    };
    const std::vector<Oracle> oracles = mined(calls_to(*operation, count, serve)).oracles();
    const auto found = std::ranges::find(oracles, "values", &Oracle::kind);
    return found != oracles.end() ? std::optional(found->state) : std::nullopt;
  };
  CHECK(!state_after(2));
  CHECK(state_after(20) == OracleState::candidate);
  CHECK(state_after(80) == OracleState::trusted);
}

TEST_CASE("a set of values is not trusted while new ones appear") {
  const auto serve = [](int number, Random&) -> Answered {
    return {{{"id", number}, {"status", number == 90 ? "lost" : number % 2 ? "open" : "paid"}}};
  };
  CHECK(!contains(trusted_of(serve), "values:"));
}

TEST_CASE("unrelated numbers are not compared, and ids and counters have no ceiling") {
  const auto serve = [](int number, Random& random) -> Answered {
    return {{{"id", 100 + number},
             {"number", 100 + number},
             {"code", fmt::format("ORD-{}", 100 + number)},
             {"stars", random.between(0, 5)},
             {"width", random.between(50, 90)},
             {"archived", false}}};
  };
  auto operation = answering("{}");
  const Miner miner = mined(calls_to(*operation, 120, serve));
  const auto later = [](int number, Random&) -> Answered {
    return {{{"id", 5000 + number},
             {"number", 5000 + number},
             {"code", fmt::format("ORD-{}", 5000 + number)},
             {"stars", 700},
             {"width", 3},
             {"archived", true}}};
  };
  for (const Oracle& oracle : miner.oracles()) {
    INFO(oracle.expression);
    CHECK(Predicate::parse(oracle.expression)->judge(calls_to(*operation, 1, later)[0]) != Truth::broken);
  }
  CHECK(!contains(trusted_by(miner), "response.number == response.id"));
}

TEST_CASE("what we wrote ourselves is no invariant of the operation that reads it") {
  auto write = answering("{}", "", "post", "{properties: {label: {type: string}, weight: {}}}");
  auto read = answering("{}");
  const auto thing = [](int number, Random& random) {
    return Json{{"label", upper(random.text(6))}, {"weight", 1 + number % 3}};
  };
  const auto writes = calls_to(*write, 120, [&](int number, Random& random) -> Answered {
    return {{}, {{"body", thing(number, random)}}};
  });
  const auto reads = calls_to(*read, 120, [&](int number, Random& random) -> Answered {
    Json answer = thing(number, random);
    answer["caption"] = lower(string_of(answer["label"]));
    return {answer};
  });
  const std::string alone = trusted_by(mined(reads));
  CHECK(contains(alone, "size(response.label) == 6"));
  CHECK(contains(alone, "size(response.caption) == 6"));
  CHECK(contains(alone, "response.weight >= 0"));
  const std::string after_writes = trusted_by(mined(reads, mined(writes)));
  CHECK(!contains_any(after_writes, {"size(", "matches(", ">="}));
}

TEST_CASE("no oracle names the server, the account, the year, a run or a secret") {
  const std::string origin =
      GENERATE("http://127.0.0.1:8080", "http://localhost", "https://staging.shop.test");
  auto operation = answering("{}");
  const auto serve = [&](int number, Random& random) -> Answered {
    return {{{"id", number},
             {"owner", {{"id", 1}, {"login", "tester"}, {"plan", "gold"}}},
             {"url", fmt::format("{}/tester/things/{}", origin, number)},
             {"invoice", fmt::format("INV-2031-{}", random.text(5))},
             {"batch", fmt::format("unrbcdf{} {}", random.text(4), number)},
             {"api_key", "swordfish"},
             {"feed", fmt::format("https://feeds.test/9fK2x7Lm3Qa8Zt1p/{}", number)}}};
  };
  Miner miner;
  miner.note_server("https://staging.shop.test/api");
  miner = mined(calls_to(*operation, 120, serve), std::move(miner));
  CHECK(contains(trusted_by(miner), R"(response.url.endsWith("/things/" + string(response.id)))"));
  for (const Oracle& oracle : miner.oracles()) {
    INFO(oracle.expression);
    CHECK(!contains_any(oracle.expression, {"127", "8080", "localhost", "staging", "tester", "gold", "2031",
                                            "unr", "swordfish", "9fK2"}));
  }
}

TEST_CASE("what the schema or a stronger oracle implies is hidden") {
  const auto serve = [](int number, Random& random) -> Answered {
    const std::string id = upper(random.text(8));
    return {{{"id", id}, {"uri", "shop:thing:" + id}, {"stock", number}, {"status", number % 2 ? "a" : "b"}}};
  };
  CHECK(trusted_of(serve, 120,
                   "{required: [id, uri, stock, status], properties: {id: {pattern: '^[A-Z]{8}$'}, "
                   "stock: {minimum: 0}, status: {enum: [a, b, c]}}}") ==
        "template: response.uri == \"shop:thing:\" + response.id\n");
}

TEST_CASE("a rare exception becomes a note that shows it") {
  auto operation = answering("{properties: {count: {}, items: {}, coupon: {}, mode: {enum: [fast, slow]}}}");
  const Miner miner = mined(calls_to(*operation, 100, [](int number, Random&) -> Answered {
    return {{{"count", number == 70 ? 1 : number % 4},
             {"items", std::vector<int>(static_cast<std::size_t>(number % 4), number)},
             {"mode", "fast"},
             {"debug", true}}};
  }));
  CHECK(all_notes_of(miner) ==
        "near_invariant: response.count == size(response.items) held in all but 1 of 100 cases: "
        "response.count is 1 and response.items has 2 items\n"
        "never_seen: no 200 answer had response.coupon, response.mode == \"slow\"\n"
        "undocumented_field: the 200 answer's schema lacks response.debug\n");
}

TEST_CASE("the keys of a map are not taken for fields") {
  const auto serve = [](int number, Random& random) -> Answered {
    Json by_word;
    for (int i = 0; i < 5; ++i) by_word[random.text(6)] = 1;
    by_word["common"] = "x";
    return {{{"id", number},
             {"words", by_word},
             {"stock", {{random.text(6), {{"id", number}, {"quantity", number}}}}}}};
  };
  const std::string trusted =
      trusted_of(serve, 120, "{properties: {stock: {additionalProperties: {type: object}}}}");
  CHECK(contains(trusted, "response.stock.values().all(item, item.quantity >= 0)"));
  CHECK(!contains(trusted, "words."));
}

TEST_CASE("doubts name the inputs that would test the oracles") {
  auto operation = answering(
      "{}",
      "{name: limit, in: query}, {name: state, in: query, schema: {enum: [a, b]}}, {name: tag, in: query}");
  const auto calls = calls_to(*operation, 40, [](int number, Random&) -> Answered {
    return {{{"limit", number + 1}}, {{"query", {{"limit", number + 1}, {"state", "a"}}}}};
  });
  const std::vector<Doubt> doubts = mined(calls).doubts(*operation);
  CHECK(has(doubts, Doubt{"/query/limit", Doubt::Change::extreme}));
  CHECK(has(doubts, Doubt{"/query/limit", Doubt::Change::absent}));
  CHECK(has(doubts, Doubt{"/query/state", Doubt::Change::choice, "b"}));
  CHECK(has(doubts, Doubt{"/query/tag", Doubt::Change::fresh}));
  CHECK(!has(doubts, Doubt{"/query/state", Doubt::Change::choice, "a"}));

  Miner challenged;
  for (const Call& call : calls) challenged.observe(call, true);
  CHECK(challenged.oracles().at(0).challenges == challenged.oracles().at(0).support);
  CHECK(challenged.doubts(*operation).empty());
}

// An API whose fields each follow some rule, and now and then go missing, turn blank or change type.
class WildApi {
 public:
  explicit WildApi(std::uint64_t seed) : seed_(seed), noise_(std::array{0.0, 0.003, 0.02}.at(seed % 3)) {}

  Answered operator()(int /*number*/, Random& random) const {
    Random plan(seed_);
    const Json inputs = object(plan, random, 0);
    Random same_plan(seed_);
    Json response = object(same_plan, random, 2);
    for (const auto& [name, value] : members_of(inputs)) {
      if (plan.chance(0.4) && !random.chance(noise_)) response[name] = value;
    }
    return {response, {{"query", inputs}}};
  }

 private:
  Json object(Random& plan, Random& random, int depth) const {
    static constexpr std::array names = {"id",   "count", "total", "price",     "quantity",   "status",
                                         "url",  "name",  "limit", "min_price", "created_at", "updated_at",
                                         "tags", "sort",  "q",     "in",        "a-b"};
    const std::int64_t shared = random.between(0, 30);
    Json made = Json::object();
    for (int i = 0; i < 9; ++i) {
      const char* name = plan.pick(names);
      const double absence = plan.chance(0.3) ? 0.5 : noise_;
      Random own_plan(plan.bits());
      Json value = this->value(random.chance(noise_) ? random : own_plan, random, shared, depth);
      if (!random.chance(absence)) made[name] = std::move(value);
    }
    return made;
  }

  Json value(Random& plan, Random& random, std::int64_t shared, int depth) const {
    const std::vector<Json> scalars = {
        shared,
        shared,
        shared * 2,
        shared % 4,
        static_cast<double>(shared) / 4,
        std::to_string(shared),
        shared % 2 == 0,
        "fixed",
        shared % 5 == 0 ? "" : fmt::format("https://a.test/{}/x?y=[{}]", shared, random.text(1)),
        fmt::format("2031-01-{:02}", shared % 28 + 1),
        fmt::format("{}{} \\\"é$, b", upper(random.text(2)), shared),
        random.pick(std::array{"open", "Open ", "all", "N/A"})};
    if (depth == 0 || plan.chance(0.7)) return plan.pick(scalars);
    if (plan.chance(0.3)) return object(plan, random, depth - 1);
    Json list = Json::array();
    for (std::int64_t i = 0; i < shared % 4; ++i) {
      Random item_plan = plan;
      list.push_back(item_plan.chance(0.7) ? object(item_plan, random, depth - 1)
                                           : value(item_plan, random, shared + i, 0));
    }
    return list;
  }

  std::uint64_t seed_;
  double noise_;
};

TEST_CASE("every oracle holds for all the traffic that it was mined from") {
  auto operation = answering("{}", "{name: sort, in: query}, {name: limit, in: query}");
  std::size_t oracles = 0;
  for (std::uint64_t seed = 0; seed < 9; ++seed) {
    INFO("seed " << seed);
    const std::vector<Call> calls = calls_to(*operation, 50, WildApi(seed), seed);
    const Miner miner = mined(calls);
    given::require_all_hold(miner, calls);
    oracles += miner.oracles().size();
  }
  CHECK(oracles > 100);
}

TEST_CASE("Two inputs that always held one text do not show which an answer is built from") {
  auto operation = given::answering("{}", "{name: name, in: query}, {name: title, in: query}");
  for (const bool alike : {true, false}) {
    const auto calls = given::calls_to(*operation, 40, [&](int, Random& random) {
      const std::string title = random.text(8);
      return given::Answered{{{"href", "/things/" + title}},
                             {{"query", {{"title", title}, {"name", alike ? title : random.text(8)}}}}};
    });
    CHECK(contains(given::trusted_by(given::mined(calls)), "input.title") == !alike);
  }
}

TEST_CASE("A link's query, an odd letter's order and a term at rest convict nobody later") {
  auto operation = answering("{}");
  const auto serve = [](bool later) {
    return [later](int number, Random& random) {
      const std::int64_t net = random.between(5, 900);
      const std::int64_t tax = random.between(5, 90);
      const int discount = later ? 3 : 0;
      const std::string last = later ? "[" : "z" + random.text(5);
      return Answered{
          {{"id", number},
           {"net", net},
           {"tax", tax},
           {"discount", discount},
           {"total", net + tax - discount},
           {"next", "/things?q=" + (later ? "%2B+" : random.text(6))},
           {"items",
            {{{"name", "a" + random.text(5)}}, {{"name", "m" + random.text(5)}}, {{"name", last}}}}}};
    };
  };
  const Miner miner = mined(calls_to(*operation, 200, serve(false)));
  CHECK(contains(trusted_by(miner), "formula: "));
  for (const Oracle& oracle : miner.oracles()) {
    if (!contains(oracle.expression, "response.next") && !is_one_of(oracle.kind, {"formula", "sorted"}))
      continue;
    INFO(oracle.expression);
    for (const Call& call : calls_to(*operation, 3, serve(true)))
      CHECK(Predicate::parse(oracle.expression)->judge(call) != Truth::broken);
  }
}

}  // namespace
}  // namespace unrest
