#include "core/json/pointer.hpp"
#include "core/random.hpp"
#include "core/text/text.hpp"
#include "examples/demo/shop.hpp"
#include "test/examples/shopper.hpp"
#include "test/support/catch.hpp"

namespace unrest::demo_api_test {

using test::body_json;
using test::Shopper;

void log_in(Shopper& shop) {
  const demo::Account& account = demo::accounts()[1];
  const Json credentials = {{"username", account.username}, {"password", account.password}};
  const Json session = body_json(shop.send("POST", "/login", credentials));
  shop.headers = {{"Authorization", "Bearer " + text_member(session, "token")}};
}

TEST_CASE("A demo token lasts for a thousand requests or until logout") {
  Shopper shop;
  CHECK(shop.send("POST", "/login", {{"username", "bob"}, {"password", "guess"}}).status == 401);
  log_in(shop);
  for (int use = 1; use < 1000; ++use) shop.send("GET", "/me");
  CHECK(shop.read("/me")["username"] == "bob");
  CHECK(shop.send("GET", "/me").headers.get("WWW-Authenticate") == "Bearer");
  log_in(shop);
  CHECK(shop.send("POST", "/logout").status == 204);
  CHECK(shop.send("GET", "/me").status == 401);
  CHECK(shop.send("GET", "/health").status == 200);
}

TEST_CASE("The demo accepts a book at the edges of its schema") {
  std::string longest_title;
  for (int i = 0; i < 120; ++i) longest_title += "😀";
  Shopper shop;
  for (const Json& change :
       {Json{{"title", longest_title}}, Json{{"price", 0.5}}, Json{{"price", 500}}, Json{{"author_id", 1.0}},
        Json{{"published", nullptr}}, Json{{"published", "2024-02-29"}}, Json{{"unknown", 1}}}) {
    INFO(json_text(change));
    const Json book = shop.read(shop.add("/books", Shopper::book(change)));
    CHECK(book["author_id"].is_number_integer());
    CHECK_FALSE(book.contains("unknown"));
  }
}

TEST_CASE("The demo refuses a wrong field by name and changes nothing") {
  const std::vector<std::pair<std::string, Json>> wrong = {
      {"title", ""},
      {"title", std::string(121, 'a')},
      {"title", nullptr},
      {"price", 500.01},
      {"price", "9"},
      {"stock", 1.5},
      {"stock", true},
      {"author_id", json_literal("18446744073709551617")},
      {"isbn", "9771234567897"},
      {"isbn", "9781234567897\n"},
      {"genre", "Fiction"},
      {"published", "2023-02-29"},
      {"tags", Json::array({"a", "a"})},
      {"tags", Json::array({1})},
  };
  Shopper shop;
  const std::string book = shop.add_book();
  const Json before = shop.read("/books");
  for (const auto& [field, value] : wrong) {
    INFO(field << " " << json_text(value));
    const Json body = Shopper::book({{field, value}});
    for (const Response& response : {shop.send("POST", "/books", body), shop.send("PATCH", book, body)}) {
      CHECK(response.status == 422);
      CHECK(text_member(body_json(response), "detail").starts_with(field));
    }
  }
  CHECK(shop.send("PATCH", book, {{"title", "New"}, {"author_id", 99}}).status == 409);
  CHECK(shop.send("POST", book + "/reviews", {{"stars", 1}, {"id", 1}}).status == 422);
  CHECK(shop.read("/books") == before);
}

TEST_CASE("The demo refuses unreadable bodies and bad parameters") {
  Shopper shop;
  for (const std::string& body :
       std::vector<std::string>{"", "{", "{\"name\":\"\xff\"}", std::string(9999, '[')}) {
    CHECK(shop.send_text("POST", "/authors", body).status == 400);
  }
  CHECK(shop.send_text("POST", "/authors", "name=x", "text/plain").status == 415);
  for (const char* url : {"/books?limit=0", "/books?limit=", "/books?limit=1&limit=2", "/books?limit=%201",
                          "/books?q=%ff", "/me?stats=1", "/authors/1x", "/books/1", "/shelves/Window"}) {
    INFO(url);
    CHECK(shop.send("GET", url).status == 400);
  }
  CHECK(shop.read("http://shop.test/books?limit=2.0&q=&other=1")["items"].size() == 2);
  CHECK(shop.send("POST", "/authors/1").headers.get("Allow") == "DELETE, GET, PUT");
  shop.headers.add("X-Sales-Channel", "fax");
  CHECK(shop.send("POST", "/orders", Shopper::order()).status == 400);
}

TEST_CASE("The demo's store finder has two rules between its parameters") {
  Shopper shop;
  CHECK(shop.read("/stores?near=York&radius=60").size() == 2);
  CHECK(shop.read("/stores?open_at=19").size() == 1);
  CHECK(shop.read("/stores?open_now=true&cafe=false").size() == 2);
  CHECK(shop.send("GET", "/stores?radius=60").status == 400);
  CHECK(shop.send("GET", "/stores?open_at=19&open_now=false").status == 400);
}

TEST_CASE("The demo reads a cover from a multipart body") {
  Shopper shop;
  const std::string book = shop.add_book();
  CHECK(shop.upload(book, "file", "\xff\r\n\r\n").status == 200);
  CHECK(shop.read(book)["cover"]["bytes"] == 5);
  CHECK(shop.upload(book, "alt", "no file").status == 422);
  CHECK(text_member(body_json(shop.upload(book, "", "ignored")), "detail") == "file is required");
  CHECK(shop.send_text("PUT", book + "/cover", "--b\r\n", "multipart/form-data; boundary=b").status == 400);
}

TEST_CASE("A demo order moves through its states and is private to its owner") {
  Shopper shop;
  const std::string order = shop.add_order();
  CHECK(shop.send("POST", order + "/checkout").status == 409);
  const Json line = body_json(shop.send("POST", order + "/lines", shop.line(1)));
  CHECK(shop.send("DELETE", order + "/lines/" + plain_text(line["id"])).status == 204);
  CHECK(shop.send("POST", order + "/lines", shop.line(3)).status == 201);
  CHECK(shop.send("POST", order + "/checkout").status == 200);
  CHECK(shop.send("GET", order + "/invoice").status == 409);
  CHECK(shop.send("POST", order + "/ship").status == 409);
  CHECK(shop.send("POST", order + "/pay", {{"method", "card"}}).status == 200);
  CHECK(shop.send("POST", order + "/ship").status == 200);
  CHECK(shop.send("POST", order + "/cancel").status == 409);
  CHECK(shop.read(order + "/invoice")["total"] == 28.5);
  shop.become(1);
  CHECK(shop.send("DELETE", order).status == 404);
  shop.become(0);
  CHECK(shop.send("DELETE", order).status == 204);
}

TEST_CASE("Deleting from the demo leaves nothing dangling") {
  Shopper shop;
  const std::string author = shop.add("/authors", {{"name", "Anon"}});
  const std::string book = shop.add_book();
  shop.send("PATCH", book, {{"author_id", shop.read(author)["id"]}});
  const std::string review = shop.add(book + "/reviews", {{"stars", 4}});
  const std::string order = shop.add_order();
  shop.send("POST", order + "/lines", {{"book_id", shop.read(book)["id"]}, {"quantity", 1}});
  CHECK(shop.send("GET", replace_all(review, book, shop.add_book())).status == 404);
  CHECK(shop.send("DELETE", author).status == 409);
  CHECK(shop.send("DELETE", book).status == 204);
  CHECK(shop.send("GET", review).status == 404);
  CHECK(shop.read(order)["lines"][0]["title"] == "Mathilda");
  CHECK(shop.send("DELETE", author).status == 204);
}

TEST_CASE("A full demo collection refuses more until something is deleted") {
  Shopper shop;
  const Json author = {{"name", "Anon"}};
  for (std::size_t rows = shop.read("/authors").size(); rows < demo::Table::max_rows - 1; ++rows)
    shop.add("/authors", author);
  const std::string last = shop.add("/authors", author);
  CHECK(shop.send("POST", "/authors", author).status == 409);
  CHECK(shop.send("DELETE", last).status == 204);
  CHECK(shop.send("POST", "/authors", author).status == 201);
}

// A body that is valid for several operations, with one member spoilt half of the time.
Json rough_body(Random& random) {
  const Json oddities = {nullptr, true, -1, 1e300, "", "é", Json::array({Json::array()}), Json::object()};
  Json body = Shopper::book(Shopper::order({{"name", "Anon"}, {"stars", 2}, {"quantity", 1}}));
  if (random.chance(0.5)) body[random.pick(members_of(body)).first] = random.pick(oddities);
  return random.chance(0.1) ? random.pick(oddities) : body;
}

std::string rough_path(const std::string& pattern, const std::string& book_id, Random& random) {
  const NamedValues values = {{"{authorId}", "1"},  {"{bookId}", book_id},  {"{reviewId}", "10001"},
                              {"{name}", "window"}, {"{orderId}", "20001"}, {"{lineId}", "30001"}};
  std::string path = pattern;
  for (const auto& [name, value] : values) path = replace_all(path, name, random.chance(0.8) ? value : "%ff");
  return path;
}

TEST_CASE("Every demo operation answers rough requests as documented and the same each time") {
  Random random(7);
  const Json document = Shopper().read("/openapi.json");
  for (const auto& [pattern, item] : members_of(member(document, "paths"))) {
    for (const auto& [method, operation] : members_of(item)) {
      if (method == "parameters") continue;
      Shopper shop;
      Shopper twin;
      const std::string book_id = text_member(shop.read("/books")["items"][0], "id");
      for (int round = 0; round < 10; ++round) {
        const std::string path = rough_path(pattern, book_id, random);
        const Json body = rough_body(random);
        const Response response = shop.send(upper(method), path, body);
        INFO(method << " " << path << " " << json_text(body) << " gave " << response.body);
        const Json* declared = find_member(member(operation, "responses"), std::to_string(response.status));
        if (declared != nullptr && declared->contains("$ref"))
          declared = find_at(document, text_member(*declared, "$ref").substr(1));
        REQUIRE(declared != nullptr);
        CHECK(member(*declared, "content").contains(response.headers.get("Content-Type")) !=
              response.body.empty());
        CHECK(twin.send(upper(method), path, body).body == response.body);
      }
    }
  }
}

}  // namespace unrest::demo_api_test
