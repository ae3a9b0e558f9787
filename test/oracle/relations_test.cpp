#include <functional>

#include "core/text/text.hpp"
#include "oracle/relations/fields.hpp"
#include "oracle/relations/lists.hpp"
#include "oracle/relations/page_walk.hpp"
#include "oracle/relations/relation_book.hpp"
#include "specs/api/api.hpp"
#include "test/support/rig.hpp"

namespace unrest::relations_test {

using namespace test;

constexpr std::string_view kite_paths = R"(
  /by-offset:
    get:
      parameters:
        - {name: offset, in: query, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, maximum: 50}}
        - {name: sort, in: query, schema: {type: string, enum: [-span, "name:asc"]}}
        - {name: colour, in: query, schema: {type: string, enum: [RED, BLUE, ALL]}}
        - {name: min_span, in: query, schema: {type: integer, maximum: 30}}
        - {name: include_lost, in: query, schema: {type: boolean}}
      responses: {200: {description: Kites}}
  /by-page:
    get:
      parameters:
        - {name: page, in: query, schema: {type: integer, minimum: 0}}
        - {name: per_page, in: query, schema: {type: integer}}
      responses: {200: {description: Kites}}
  /by-cursor:
    get:
      parameters:
        - {name: pageToken, in: query, schema: {type: string}}
        - {name: maxResults, in: query, schema: {type: integer}}
      responses: {200: {description: Kites}}
  /kite:
    patch:
      requestBody:
        content:
          application/json:
            schema:
              properties: {name: {}, tail: {}, tail_length: {}, flown: {}, span: {default: 10}}
      responses: {200: {description: Changed}})";

const Operation& kite_operation(std::size_t index) {
  static Api api(*read_openapi_source("api.yaml", openapi(kite_paths)), nullptr);
  for (std::size_t i = 0;; ++i) {
    if (api.operation(i)->path == std::array{"/by-offset", "/by-page", "/by-cursor", "/kite"}.at(index))
      return *api.operation(i);
  }
}

const Parameter& kite_parameter(std::string_view name) {
  return *std::ranges::find(kite_operation(0).parameters, name, &Parameter::name);
}

Json kite(int id) {
  return {{"id", id}, {"colour", id % 2 == 0 ? "red" : "blue"}, {"span", id * 7 % 11 * 10}, {"lost", false}};
}

Json kites(const std::vector<int>& ids) {
  Json items = Json::array();
  for (const int id : ids) items.push_back(kite(id));
  return items;
}

// Of the kites 1 to 11, counted from 0.
Json window(int from, int count) {
  std::vector<int> ids;
  for (int id = from + 1; id <= std::min(from + count, 11); ++id) ids.push_back(id);
  return kites(ids);
}

Baseline baseline_of(const Json& items, std::size_t asked = 50) {
  return Baseline::of({.items = items}, "kite", asked).value();
}

// Each as "held" or "broken".
std::string outcomes(const std::vector<RelationTrial>& trials) {
  std::vector<std::string> words;
  words.reserve(trials.size());
  for (const RelationTrial& trial : trials) words.emplace_back(trial.held() ? "held" : "broken");
  return join(words, " ");
}

std::string outcome(const std::optional<RelationTrial>& trial) {
  return trial ? outcomes({*trial}) : "";
}

// What walks in pages of many sizes conclude.
Texts walks(std::size_t operation, const std::function<Json(int position, int size)>& serve,
            const Json& all = window(0, 11)) {
  const ListControls controls = controls_of(kite_operation(operation));
  const Baseline baseline = baseline_of(all);
  Random random(1);
  Texts found;
  for (int round = 0; round < 20; ++round) {
    PageWalk walk = PageWalk::over(baseline, controls, random).value();
    while (!walk.next().is_null()) {
      const auto position =
          parse_integer(plain_text(member(walk.next(), controls.paging.value().position->name)));
      const Json body =
          serve(static_cast<int>(position.value_or(0)), member(walk.next(), controls.size->name).get<int>());
      walk.take(listing_in(answer(200), body, "kite", controls).value());
    }
    found.insert(outcome(walk.trial()));
  }
  return found;
}

TEST_CASE("Pages hold however they are counted") {
  CHECK(walks(0, window) == Texts{"held"});
  CHECK(walks(1, [](int page, int size) { return window(page * size, size); }) == Texts{"held"});
  CHECK(walks(1, [](int page, int size) { return window(std::max(page - 1, 0) * size, size); }) ==
        Texts{"held"});
  CHECK(walks(2, [](int token, int size) {
          return Json{{"kites", window(token, size)},
                      {"meta", {{"nextPageToken", std::to_string(token + size)}}}};
        }) == Texts{"held"});
  CHECK(walks(2, [](int token, int size) {
          return Json{{"data", window(token, size)},
                      {"next", "/by-cursor?pageToken=" + std::to_string(token + size)}};
        }) == Texts{"held"});
}

TEST_CASE("Pages that overlap or skip or end early are a breach") {
  CHECK(walks(0, [](int offset, int size) { return window(std::max(offset - 1, 0), size); }) ==
        Texts{"broken"});
  CHECK(walks(1, [](int page, int size) { return window((page - 1) * (size + 1), size); }) ==
        Texts{"broken"});
  CHECK(walks(0, [](int offset, int size) {
          return window(offset, offset + size > 11 ? 0 : size);
        }).contains("broken"));
  CHECK(walks(2, [](int token, int size) {
          return Json{{"items", window(token, size)}, {"next_cursor", token + size - 1}};
        }) == Texts{"broken"});
}

TEST_CASE("Pages that are capped or thinned or tied are no breach") {
  CHECK_FALSE(
      walks(0, [](int offset, int size) { return window(offset, std::min(size, 3)); }).contains("broken"));
  CHECK(walks(0, [](int, int) { return window(0, 11); }) == Texts{""});
  const auto without_third = [](Json items) {
    std::erase(items.get_ref<Json::array_t&>(), kite(3));
    return items;
  };
  CHECK_FALSE(walks(
                  0, [&](int offset, int size) { return without_third(window(offset, size)); },
                  without_third(window(0, 11)))
                  .contains("broken"));
  const auto made_at_once = [](Json items) {
    for (Json& item : items) item["created"] = "2031-04-09T12:30:00Z";
    return items;
  };
  CHECK(walks(
            0, [&](int offset, int size) { return made_at_once(window(offset / 2, size)); },
            made_at_once(window(0, 11))) == Texts{""});
}

TEST_CASE("A filter is tried only with values that the items show") {
  const Json items = kites({1, 2, 5, 8});
  CHECK(controls_of(kite_operation(0)).widest_size == 50);
  CHECK(Json(filter_values(kite_parameter("colour"), items)) == json(R"(["BLUE", "RED"])"));
  CHECK(Json(filter_values(kite_parameter("min_span"), items)) == json("[10, 20, 30]"));
  CHECK(filter_values(kite_parameter("include_lost"), items).empty());
}

TEST_CASE("A filter must not find what the whole list lacks") {
  const auto filter = [](const Baseline& baseline, const Json& found) {
    return outcome(observe_filter(baseline, kite_parameter("colour"), "RED", {.items = found}));
  };
  const Baseline whole = baseline_of(kites({1, 2, 3, 4, 7, 8, 9}));
  CHECK(filter(whole, kites({2, 4, 8})) == "held");
  CHECK(filter(whole, kites({2, 4, 6, 8})) == "broken");
  CHECK(filter(whole, window(0, 11)).empty());
  CHECK(filter(whole, kites({6, 10})).empty());
  Json with_lost = kites({2, 4, 6, 8});
  with_lost[2]["lost"] = true;
  CHECK(filter(whole, with_lost).empty());

  const Baseline truncated = baseline_of(whole.items(), 7);
  CHECK(filter(truncated, kites({2, 4, 8, 10})) == "held");
  CHECK(filter(truncated, kites({2, 4, 6, 8, 10})) == "broken");
  CHECK_FALSE(baseline_of(window(0, 10)).is_complete());
}

TEST_CASE("A sort only reorders and does so by its field") {
  const auto sort = [](const Json& sorted, std::size_t asked = 50) {
    return outcomes(
        observe_sort(baseline_of(window(0, 6), asked), kite_parameter("sort"), "-span", {.items = sorted}));
  };
  CHECK(sort(kites({3, 6, 1, 4, 2, 5})) == "held held");
  CHECK(sort(kites({3, 6, 1, 4, 2})) == "broken held");
  CHECK(sort(kites({3, 6, 1, 4, 2, 2, 5})) == "broken held");
  CHECK(sort(kites({3, 1, 6, 4, 5, 2})) == "held broken");
  CHECK(sort(window(0, 6)).empty());
  CHECK(sort(kites({3, 6, 9, 1, 4, 7}), 6) == "held");
  Json pinned_first = kites({5, 3, 6, 1, 4, 2});
  pinned_first[0]["pinned"] = true;
  CHECK(sort(pinned_first) == "held");
}

TEST_CASE("A list and a detail disagree only in earnest") {
  const auto agree = [](const char* listed, const char* read) {
    return outcomes(observe_agreement(kite_operation(0), json(listed), json(read)));
  };
  CHECK(agree(R"({"name": "Delta", "span": 90})", R"({"name": "Delta", "span": 90.0})") == "held held");
  CHECK(agree(R"({"name": "Delta", "span": 90})", R"({"name": "Box", "span": 91})") == "broken broken");
  CHECK(agree(R"({"story": "It flew over...", "tags": ["a"], "span": 0, "price": 9.5, "views": 7, "note": "x",
                  "photo": "https://cdn.test/1?sig=a", "made": "2031-04-09", "html": "a *b* c", "code": 7})",
              R"({"story": "It flew over the hill", "tags": ["b", "a"], "span": 90, "price": 9.49, "views": 8,
                  "photo": "https://cdn.test/1?sig=b", "made": "2031-04-08T23:00:00Z", "html": "a <i>b</i> c", "code": "7"})")
            .empty());
  CHECK(agree(R"({"name": "Delta", "version": 1})", R"({"name": "Box", "version": 2})").empty());
}

std::string written(std::vector<RelationTrial> (*observe)(const Change&), const char* before,
                    const char* sent, const char* answered, const char* after) {
  return outcomes(observe(
      {kite_operation(3), kite_operation(0), json(sent), 200, json(answered), json(before), json(after)}));
}

TEST_CASE("What a creation accepted is read back") {
  const auto create = [](const char* sent, const char* after, const char* answered = nullptr) {
    return written(observe_creation, "null", sent, answered != nullptr ? answered : sent, after);
  };
  CHECK(create(R"({"tags": ["a"]})", R"({"tags": ["a"]})") == "held");
  CHECK(create(R"({"span": 90, "tags": ["a"]})", R"({"span": 0, "tags": []})") == "broken broken");
  CHECK(create(R"({"name": "Sky dancer"})", R"({"name": "Untitled"})", "null") == "broken");
  CHECK(create(R"({"name": " Sky Dancer", "span": 0.4, "pin": "1", "status": "new"})",
               R"({"name": "sky-dancer", "span": 0, "status": "ready"})")
            .empty());
  CHECK(create(R"({"span": 900})", R"({"span": 100})", R"({"span": 100})").empty());
}

TEST_CASE("A PATCH does not reset what it leaves out") {
  const auto patch = [](const char* before, const char* sent, const char* after) {
    return written(observe_patch, before, sent, "null", after);
  };
  CHECK(patch(R"({"tail": "long"})", R"({"name": "Box"})", R"({"tail": "long"})") == "held");
  CHECK(patch(R"({"tail": "long", "span": 90})", R"({"name": "Box"})", R"({"span": 10})") == "broken broken");
  CHECK(patch(R"({"tail": "long"})", R"({"flown": true})", "{}").empty());
  CHECK(patch(R"({"tail_length": 3})", R"({"tail": "none"})", "{}").empty());
  CHECK(patch(R"({"tail": "long", "slug": "delta"})", R"({"name": "Box"})", R"({"tail": "boxy"})").empty());
}

TEST_CASE("A relation is enforced only once distinct trials or a person vouch for it") {
  const std::string expression = relation_expression("subset", {"colour"});
  const RelationTrial breach{.expression = expression, .breach = "expected less"};
  const auto after_trials = [&](const std::vector<std::uint64_t>& keys) {
    RelationBook book;
    for (const std::uint64_t key : keys) book.support("GET /kites", {.expression = expression, .key = key});
    return book;
  };
  RelationBook doubted = after_trials({1, 2, 2, 2});
  CHECK_FALSE(doubted.convict("GET /kites", breach));
  CHECK_FALSE(doubted.support("GET /kites", {.expression = expression, .key = 3}));
  CHECK(doubted.notes().size() == 1);
  CHECK(doubted.earned().empty());

  std::vector<Oracle> oracles = after_trials({1, 2, 3}).earned();
  REQUIRE(oracles.size() == 1);
  CHECK(RelationBook(oracles).convict("GET /kites", breach).value().severity == Severity::warning);
  oracles[0].state = OracleState::confirmed;
  oracles[0].expression = R"(relation.subset( "colour" ))";
  CHECK(RelationBook(oracles).convict("GET /kites", breach).value().severity == Severity::error);
  CHECK(RelationBook(oracles).notes().at(0).kind == "relation_not_tried");
  oracles[0].state = OracleState::rejected;
  CHECK_FALSE(RelationBook(oracles).convict("GET /kites", breach));
  CHECK(
      RelationBook().convict("GET /kites", {.expression = expression, .breach = "skips", .promised = true}));
}

TEST_CASE("A badly written relation is refused with a remedy") {
  CHECK(contains(read_relation(R"(relation.page("a", "b"))").problem().remedy, "pages"));
  for (const char* wrong : {"relation.pages", "relation.pages(offset, limit)", R"(relation.pages("a"))",
                            R"(relation.pages("a", "b", 1))", R"(relation.pages("a", "b") && true)"}) {
    CHECK(read_relation(wrong).problem().remedy == R"(write it like relation.pages("position", "size"))");
  }
}

}  // namespace unrest::relations_test
