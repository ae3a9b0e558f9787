#include "oracle/miner/kinds/catalogue.hpp"

#include <fmt/format.h>

#include "core/time.hpp"
#include "test/oracle/given_traffic.hpp"

namespace unrest {
namespace {

using given::Answered;

// A server that keeps to one invariant, and comes close but breaks it when `slip` is 1.
struct KindExample {
  std::string kind;
  std::string expression;
  Answered (*serve)(int number, Random& random, int slip);
  std::string parameters;
  std::string body;  // makes it a POST
};

Json in_query(const char* name, Json value) {
  return {{"query", {{name, std::move(value)}}}};
}

Json with_ids(int first, std::int64_t count) {
  Json items = Json::array();
  for (int i = 0; i < count; ++i) items.push_back({{"id", first * 10 + i}});
  return items;
}

std::string some_time(std::int64_t hours) {
  return format_date_time(Instant(std::chrono::hours(400'000 + hours)));
}

const std::vector<KindExample> kind_examples = {
    {"echo", R"(input.name == "" || response.name == input.name)",
     [](int, Random& random, int slip) -> Answered {
       const std::string name = random.text(8);
       return {{{"name", slip ? "" : name}}, {{"body", {{"name", name}}}}};
     },
     "", "{properties: {name: {type: string}}}"},
    {"echo", R"(response.all(item, input.state == "all" || item.state == input.state))",
     [](int number, Random&, int slip) -> Answered {
       const char* state = (number + slip) % 2 == 0 ? "open" : "closed";
       return {Json::array({{{"state", state}}}), in_query("state", number % 2 == 0 ? "open" : "closed")};
     },
     "{name: state, in: query, schema: {enum: [open, closed, all]}}"},
    {"equal", "response.lines.all(line, line.thing_id == response.id)",
     [](int number, Random&, int slip) -> Answered {
       return {{{"id", number}, {"lines", Json::array({{{"thing_id", number + slip}}})}}};
     }},
    {"default", "has(input.limit) || response.limit == 20",
     [](int number, Random&, int slip) -> Answered {
       if (number % 3 == 1) return {{{"limit", number}}, in_query("limit", number)};
       return {{{"limit", 20 + slip}}};
     },
     "{name: limit, in: query}"},
    {"template", R"(response.href == "https://shop.test/things/" + string(response.id))",
     [](int number, Random&, int slip) -> Answered {
       return {{{"id", number}, {"href", fmt::format("https://shop.test/things/{}", number + slip)}}};
     }},
    {"search",
     R"(response.all(item, !input.q.matches("^[A-Za-z0-9]+$") || item.title.lowerAscii().contains(input.q.lowerAscii())))",
     [](int, Random& random, int slip) -> Answered {
       const std::string word = random.text(5);
       return {Json::array({{{"title", "The " + upper(word.substr(static_cast<std::size_t>(slip)))}}}),
               in_query("q", word)};
     },
     "{name: q, in: query, schema: {type: string}}"},
    {"member", "response.all(item, size(input.ids) == 0 || item.id in input.ids)",
     [](int number, Random&, int slip) -> Answered {
       return {with_ids(number, 2 + slip), in_query("ids", {number * 10, number * 10 + 1})};
     },
     "{name: ids, in: query, schema: {type: array}}"},
    {"subset", R"(input.tags.all(part, part == "" || part in response.tags))",
     [](int, Random& random, int slip) -> Answered {
       const std::string tag = random.text(5);
       return {{{"tags", {"new", slip ? "old" : tag}}}, {{"body", {{"tags", {tag}}}}}};
     },
     "", "{properties: {tags: {type: array}}}"},
    {"count", "response.count == size(response.items)",
     [](int number, Random&, int slip) -> Answered {
       return {{{"count", number % 4 + slip}, {"items", with_ids(number, number % 4)}}};
     }},
    {"limit", "size(response) <= input.limit",
     [](int number, Random&, int slip) -> Answered {
       return {with_ids(number, std::min(number % 5 + 1, 3) + slip), in_query("limit", number % 5 + 1)};
     },
     "{name: limit, in: query, schema: {minimum: 1}}"},
    {"range", "response.all(item, item.price >= input.min_price)",
     [](int, Random& random, int slip) -> Answered {
       const std::int64_t least = random.between(5, 90);
       return {Json::array({{{"price", least + 9}}, {{"price", least - slip}}}),
               in_query("min_price", least)};
     },
     "{name: min_price, in: query}"},
    {"order", "timestamp(response.created_at) <= timestamp(response.updated_at)",
     [](int number, Random&, int slip) -> Answered {
       return {{{"id", number},
                {"created_at", some_time(number)},
                {"updated_at", some_time(number + number % 2 - slip)}}};
     }},
    {"formula", "near(response.total, response.net + response.tax - response.discount)",
     [](int, Random& random, int slip) -> Answered {
       const double net = static_cast<double>(random.between(1000, 9000)) / 100;
       const auto tax = static_cast<double>(random.between(1, 9));
       const auto discount = static_cast<double>(random.between(1, 9));
       return {{{"net", net},
                {"tax", tax},
                {"discount", discount},
                {"total", net + tax - discount + slip * 0.02}}};
     }},
    {"sum",
     "size(response.lines) == 0 || near(response.total, response.lines.map(line, line.price * "
     "line.quantity).sum())",
     [](int, Random& random, int slip) -> Answered {
       const std::int64_t price = random.between(2, 900);
       return {
           {{"total", price * 3 + 10 + slip},
            {"lines", Json::array({{{"price", price}, {"quantity", 3}}, {{"price", 5}, {"quantity", 2}}})}}};
     }},
    {"sorted", R"(!(input.sort == "-price") || response.map(item, item.price).isSortedDescending())",
     [](int number, Random&, int slip) -> Answered {
       return {
           Json::array({{{"price", number}}, {{"price", number % 2 + slip == 0 ? number - 1 : number + 1}}}),
           in_query("sort", number % 2 == 0 ? "-price" : "name")};
     },
     "{name: sort, in: query}"},
    {"unique", "response.map(item, item.id).isUnique()",
     [](int number, Random&, int slip) -> Answered {
       return {Json::array({{{"id", number}}, {{"id", number + 1 - slip}}})};
     }},
    {"present", R"(response.status != "shipped" || has(response.tracking))",
     [](int number, Random&, int slip) -> Answered {
       return {{{"id", number},
                {"status", number % 2 == 0 ? "shipped" : "open"},
                {"tracking", number % 2 + slip == 0 ? Json(number * 7) : Json()}}};
     }},
    {"values", R"(response.status in ["open", "paid"])",
     [](int number, Random&, int slip) -> Answered {
       return {{{"id", number}, {"status", slip ? "Paid" : number % 2 == 0 ? "paid" : "open"}}};
     }},
    {"bound", "response.stock >= 0",
     [](int number, Random&, int slip) -> Answered {
       return {{{"id", number}, {"stock", number % 5 - slip}}};
     }},
    {"size", "size(response.comments) == 0",
     [](int number, Random&, int slip) -> Answered {
       return {{{"id", number}, {"comments", with_ids(0, slip)}}};
     },
     "", "{}"},
    {"format", R"(response.seen == "N/A" || response.seen.isFormat("date-time"))",
     [](int number, Random&, int slip) -> Answered {
       return {{{"seen", slip ? "2031-02-30T00:00:00Z" : number % 7 == 0 ? "N/A" : some_time(number)}}};
     }},
    {"outline", R"(response.runtime.matches("^[0-9]+ min$"))",
     [](int number, Random&, int slip) -> Answered {
       return {{{"runtime", fmt::format("{} {}", number, slip ? "mins" : "min")}}};
     }},
    {"length", "size(response.code) == 6",
     [](int, Random& random, int slip) -> Answered {
       return {{{"code", upper(random.text(slip ? 7 : 6))}}};
     }},
    {"affix", R"(response.photo.startsWith("https://cdn.shop.test/photos/"))",
     [](int, Random& random, int slip) -> Answered {
       return {{{"photo", fmt::format("https://cdn.shop.test/photo{}/{}", slip ? "" : "s", random.text(6))}}};
     }},
    {"alphabet", R"(response.digest.matches("^[a-f0-9]+$"))",
     [](int, Random& random, int slip) -> Answered {
       return {{{"digest", random.text(40, "0123456789abcdef") + (slip ? "g" : "")}}};
     }},
};

TEST_CASE("each kind of invariant is mined, and one near miss breaks it") {
  const KindExample& example = GENERATE(from_range(kind_examples));
  INFO(example.kind);
  auto operation =
      given::answering("{}", example.parameters, example.body.empty() ? "get" : "post", example.body);
  constexpr int slipping_call = 30;
  const auto calls_with = [&](int slip) {
    return given::calls_to(*operation, 60, [&](int number, Random& random) {
      return example.serve(number, random, number == slipping_call ? slip : 0);
    });
  };
  const std::string line = example.kind + ": " + example.expression + "\n";

  const std::vector<Call> faithful = calls_with(0);
  const Miner miner = given::mined(faithful);
  INFO(given::trusted_by(miner));
  REQUIRE(contains(given::trusted_by(miner), line));
  given::require_all_hold(miner, faithful);

  const std::vector<Call> slipping = calls_with(1);
  REQUIRE(Predicate::parse(example.expression)->judge(slipping[slipping_call]) == Truth::broken);
  const Miner wary = given::mined(slipping);
  REQUIRE(!contains(given::trusted_by(wary), line));
  given::require_all_hold(wary, slipping);
}

TEST_CASE("every kind of the catalogue has an example") {
  for (const mining::Kind& kind : mining::catalogue()) {
    INFO(kind.name);
    CHECK(std::ranges::find(kind_examples, kind.name, &KindExample::kind) != kind_examples.end());
  }
}

}  // namespace
}  // namespace unrest
