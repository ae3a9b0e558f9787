#include <fstream>
#include <map>
#include <sstream>

#include "core/text/text.hpp"
#include "test/examples/shopper.hpp"
#include "test/support/catch.hpp"

namespace unrest::demo_faults_test {

using test::body_json;
using test::Shopper;

// By a fault's name: whether the shop shows it.
using Probes = std::map<std::string_view, bool (*)(Shopper&)>;

// How many of a list's items have that value in that field.
std::ptrdiff_t count_with(const Json& items, std::string_view field, const Json& value) {
  return std::ranges::count_if(items, [&](const Json& item) { return member(item, field) == value; });
}

Json found_books(Shopper& shop, const std::string& query) {
  return shop.read("/books?limit=100&" + query)["items"];
}

Json order_from(Shopper& shop, const std::string& channel) {
  shop.headers.add("X-Sales-Channel", channel);
  return shop.read(shop.add_order());
}

// How far from its place the page at an offset of 5 starts.
std::ptrdiff_t page_shift(Shopper& shop, const std::string& list) {
  const Json all = shop.read(list);
  return std::ranges::find(all, shop.read(list + "?offset=5")[0]) - all.begin() - 5;
}

Probes invariant_probes() {
  Probes shows;
  shows["short_order_total"] = [](Shopper& shop) {
    const std::string order = shop.add_order();
    for (int line = 0; line < 3; ++line) shop.send("POST", order + "/lines", shop.line(1));
    return shop.read(order)["total"] != 28.5;
  };
  shows["bulk_amount"] = [](Shopper& shop) {
    const std::string order = shop.add_order();
    return body_json(shop.send("POST", order + "/lines", shop.line(10)))["amount"] != 95;
  };
  shows["padded_count"] = [](Shopper& shop) { return shop.read("/books?q=emma")["count"] != 1; };
  shows["short_book_total"] = [](Shopper& shop) { return shop.read("/books?q=persuasion")["total"] != 1; };
  shows["least_page"] = [](Shopper& shop) { return shop.read("/orders?limit=1").size() != 1; };
  shows["loose_genre"] = [](Shopper& shop) {
    return count_with(found_books(shop, "genre=mystery"), "genre", "fiction") > 0;
  };
  shows["sunken_orders"] = [](Shopper& shop) {
    const Json newest = body_json(shop.send("POST", shop.add_order() + "/cancel"));
    return shop.read("/orders")[0] != newest;
  };
  shows["doubled_author"] = [](Shopper& shop) { return count_with(shop.read("/authors"), "id", 5) > 1; };
  shows["stale_link"] = [](Shopper& shop) {
    const Json book = body_json(shop.send("PATCH", shop.add_book(), {{"author_id", 2}}));
    return !text_member(book, "author_url").ends_with("/2");
  };
  shows["backdated_order"] = [](Shopper& shop) {
    const Json order = order_from(shop, "phone");
    return order["updated_at"] < order["created_at"];
  };
  shows["zero_is_missing"] = [](Shopper& shop) {
    return shop.read(shop.add("/books", Shopper::book({{"stock", 0}})))["stock"] != 0;
  };
  shows["bare_reference"] = [](Shopper& shop) {
    return !text_member(order_from(shop, "app"), "reference").starts_with("ORD-");
  };
  shows["odd_availability"] = [](Shopper& shop) {
    return found_books(shop, "q=drum")[0]["availability"] != "low_stock";
  };
  shows["untracked_parcel"] = [](Shopper& shop) {
    return count_with(shop.read("/orders?status=shipped"), "tracking_code", nullptr) > 0;
  };
  shows["negative_due"] = [](Shopper& shop) {
    return shop.read("/orders?status=cancelled")[0]["amount_due"] < 0;
  };
  return shows;
}

Probes relation_probes() {
  Probes shows;
  shows["overlapping_pages"] = [](Shopper& shop) { return page_shift(shop, "/authors") < 0; };
  shows["skipping_pages"] = [](Shopper& shop) { return page_shift(shop, "/orders") > 0; };
  shows["sort_drops_books"] = [](Shopper& shop) {
    return found_books(shop, "q=rain&sort=published").empty();
  };
  shows["textual_sort"] = [](Shopper& shop) { return found_books(shop, "sort=-price")[0]["price"] != 120; };
  shows["widening_filter"] = [](Shopper& shop) {
    return count_with(shop.read("/orders?status=shipped"), "owner", "bob") > 0;
  };
  shows["wrong_century"] = [](Shopper& shop) {
    return shop.read("/authors").back() != shop.read("/authors/1");
  };
  shows["unsaved_tags"] = [](Shopper& shop) {
    return shop.read(shop.add("/books", Shopper::book({{"tags", Json::array({"sea"})}})))["tags"].empty();
  };
  shows["forgetful_patch"] = [](Shopper& shop) {
    const std::string book = shop.add("/books", Shopper::book({{"published", "1959-01-01"}}));
    return body_json(shop.send("PATCH", book, {{"stock", 3}}))["published"].is_null();
  };
  return shows;
}

Probes probes() {
  Probes shows = invariant_probes();
  shows.merge(relation_probes());
  shows["page_overflow"] = [](Shopper& shop) { return shop.send("GET", "/authors?limit=100").status == 500; };
  shows["ascii_column"] = [](Shopper& shop) {
    return shop.send("POST", "/authors", {{"name", "Brontë"}}).status == 500;
  };
  shows["refund_crash"] = [](Shopper& shop) {
    return shop.send("POST", shop.add_paid_order() + "/cancel").status == 500;
  };
  shows["queued_cover"] = [](Shopper& shop) {
    return shop.upload(shop.add_book(), "file", "GIF").status == 202;
  };
  shows["html_invoice"] = [](Shopper& shop) {
    return shop.send("GET", shop.add_paid_order() + "/invoice").headers.get("Content-Type") == "text/html";
  };
  shows["missing_count"] = [](Shopper& shop) {
    return shop.send("GET", shop.add_book() + "/reviews").headers.get("X-Total-Count") != "0";
  };
  shows["null_note"] = [](Shopper& shop) {
    return body_json(shop.send("POST", "/orders", Shopper::order())).contains("note");
  };
  shows["unpriced_book"] = [](Shopper& shop) {
    return !shop.read("/books?q=last+man")["items"][0].contains("price");
  };
  shows["debug_output"] = [](Shopper& shop) {
    return body_json(shop.send("POST", shop.add_paid_order() + "/ship")).is_null();
  };
  shows["dropped_stats"] = [](Shopper& shop) { return shop.send("GET", "/me?stats=true").status == 0; };
  shows["clamped_quantity"] = [](Shopper& shop) {
    const std::string order = shop.add_order();
    return body_json(shop.send("POST", order + "/lines", shop.line(21)))["quantity"] == 20;
  };
  shows["no_poetry"] = [](Shopper& shop) {
    return shop.send("POST", "/books", Shopper::book({{"genre", "poetry"}})).status == 400;
  };
  shows["leaked_gift_code"] = [](Shopper& shop) {
    shop.add("/orders", Shopper::order({{"gift_code", "GIFT-AB12CD"}}));
    return contains(shop.send("GET", "/orders").body, "GIFT-AB12CD");
  };
  shows["any_method"] = [](Shopper& shop) { return shop.send("TRACE", "/health").status == 200; };
  shows["java_trace"] = [](Shopper& shop) {
    return contains(shop.send("GET", "/authors/x").body, "Integer.java:");
  };
  shows["lost_spoiler"] = [](Shopper& shop) {
    return shop.send("GET", shop.add(shop.add_book() + "/reviews", {{"stars", 3}, {"spoiler", true}}))
        .absent();
  };
  shows["stale_review"] = [](Shopper& shop) {
    const std::string reviews = shop.add_book() + "/reviews";
    const std::string review = shop.add(reviews, {{"stars", 3}});
    const Json before = shop.read(review);
    return shop.send("DELETE", review).succeeded() && shop.read(reviews).empty() &&
           shop.read(review) == before;
  };
  shows["unsaved_price"] = [](Shopper& shop) {
    const std::string book = shop.add_book();
    return body_json(shop.send("PATCH", book, {{"price", 3}}))["price"] == 3 && shop.read(book)["price"] != 3;
  };
  shows["partial_write"] = [](Shopper& shop) {
    const Response response = shop.send("PUT", "/authors/1", {{"name", "Anon"}, {"born", 1}});
    return response.status == 422 && shop.read("/authors/1")["name"] == "Anon";
  };
  shows["growing_shelf"] = [](Shopper& shop) {
    const Json shelf = {{"topics", Json::array({"sea"})}};
    const std::string first = shop.send("PUT", "/shelves/new", shelf).body;
    return shop.send("PUT", "/shelves/new", shelf).body != first;
  };
  shows["open_shelf"] = [](Shopper& shop) {
    shop.headers = {};
    return shop.send("GET", "/shelves/window").succeeded();
  };
  shows["foreign_order"] = [](Shopper& shop) {
    const std::string order = shop.add_order();
    shop.become(1);
    return shop.send("GET", order).succeeded();
  };
  return shows;
}

bool shows(std::string_view fault, const std::vector<std::string>& planted) {
  Shopper shop(planted);
  return probes().at(fault)(shop);
}

std::vector<std::string> all_but(std::string_view name) {
  std::vector<std::string> names;
  for (const demo::PlantedFault& fault : demo::planted_faults()) {
    if (fault.name != name) names.emplace_back(fault.name);
  }
  return names;
}

TEST_CASE("A planted fault shows exactly when it is on whatever the others do") {
  REQUIRE(probes().size() == demo::planted_faults().size());
  for (const demo::PlantedFault& fault : demo::planted_faults()) {
    INFO(fault.name);
    CHECK(shows(fault.name, {std::string(fault.name)}));
    CHECK(shows(fault.name, {"all"}));
    CHECK_FALSE(shows(fault.name, {}));
    CHECK_FALSE(shows(fault.name, all_but(fault.name)));
  }
}

TEST_CASE("Planted faults spare the requests next to theirs") {
  Shopper shop({"all"});
  CHECK(shop.send("GET", "/authors?limit=99").status == 200);
  CHECK(shop.send("POST", "/authors", {{"name", "Bronte"}}).status == 201);
  CHECK(shop.send("GET", "/me?stats=false").status == 200);
  CHECK(shop.send("TRACE", "/me").status == 405);
  const std::string order = shop.add_order();
  CHECK(shop.send("POST", order + "/lines", shop.line(0)).status == 422);
  CHECK(shop.send("POST", order + "/cancel").status == 200);
  CHECK(shop.send("DELETE", shop.add_paid_order()).status == 204);
}

TEST_CASE("A misspelt planted fault is refused with the right name") {
  try {
    const demo::Api api({"no_petry"});
    FAIL("the name was accepted");
  } catch (const Fatal& fatal) {
    CHECK(contains(fatal.problem().remedy, "no_poetry"));
  }
}

TEST_CASE("Each planted fault names an operation and has its row in the manual") {
  const Json paths = Shopper().read("/openapi.json")["paths"];
  std::ostringstream manual;
  manual << std::ifstream(UNREST_SOURCE_DIR "/docs/demo.md").rdbuf();
  for (const demo::PlantedFault& fault : demo::planted_faults()) {
    INFO(fault.name);
    const auto [method, path] = cut(fault.operation, " ");
    CHECK(member(paths, path).contains(lower(method)));
    std::ostringstream row;
    row << "| `" << fault.name << "` | `" << fault.check << "` | `" << fault.operation << "` | "
        << fault.description;
    CHECK(contains(manual.str(), row.str()));
  }
}

}  // namespace unrest::demo_faults_test
