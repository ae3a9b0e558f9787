#include "examples/demo/shop.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/time.hpp"

namespace unrest::demo {
namespace {

constexpr Day opening_day = std::chrono::year(2024) / 1 / 1;

struct StockedBook {
  std::string_view title;
  int author;
  std::string_view genre;
  std::string_view published;
  double price;
  int stock;
};

constexpr auto opening_stock = std::to_array<StockedBook>({
    {"Frankenstein", 1, "fiction", "1818-01-01", 8.5, 12},
    {"The Last Man", 1, "fiction", "1826-01-23", 11.25, 0},
    {"On the Origin of Species", 2, "science", "1859-11-24", 14.0, 7},
    {"The Descent of Man", 2, "science", "1871-02-24", 16.75, 3},
    {"Poems", 3, "poetry", "1890-11-12", 6.99, 20},
});

void stock_catalog(Shop& shop) {
  shop.authors.add(shop.new_author({{"name", "Mary Shelley"}, {"born", 1797}}));
  shop.authors.add(shop.new_author({{"name", "Charles Darwin"}, {"born", 1809}, {"bio", "A naturalist."}}));
  shop.authors.add(shop.new_author({{"name", "Emily Dickinson"}}));
  std::int64_t isbn = 9780000000000;
  for (const StockedBook& book : opening_stock) {
    shop.books.add(shop.new_book({{"title", book.title},
                                  {"author_id", book.author},
                                  {"isbn", std::to_string(++isbn)},
                                  {"genre", book.genre},
                                  {"published", book.published},
                                  {"price", book.price},
                                  {"stock", book.stock},
                                  {"tags", Json::array({"classic"})}}));
  }
  const Json review = {{"stars", 5}, {"text", "Short and sharp."}, {"spoiler", false}};
  shop.reviews.add(shop.new_review(review, *shop.books.begin(), "bob"));
  shop.shelves.add(
      {.key = "window", .value = {{"name", "window"}, {"topics", Json::array({"gothic", "nature"})}}});
}

}  // namespace

Row* Table::find(const Json& id) {
  const auto found = std::ranges::find(rows_, plain_text(id), &Row::key);
  return found == rows_.end() ? nullptr : &*found;
}

std::size_t Table::count_children(std::string_view parent) const {
  return static_cast<std::size_t>(std::ranges::count(rows_, parent, &Row::parent));
}

void Table::remove(const Row& row) {
  rows_.remove_if([&](const Row& other) { return &other == &row; });
}

void Table::remove_children(std::string_view parent) {
  rows_.remove_if([&](const Row& row) { return row.parent == parent; });
}

Shop::Shop() {
  stock_catalog(*this);
  const Json address = {{"street", "1 Paper Lane"}, {"city", "Hay-on-Wye"}};
  for (const std::string_view owner : {"alice", "bob"}) {
    orders.add(new_order({{"address", address}}, owner, "web"));
  }
}

Row Shop::new_author(Json fields) {
  return new_row(std::move(fields), next_author_++, "");
}

Row Shop::new_book(Json fields) {
  std::string id = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx";
  for (char& c : id) {
    if (c == 'x') c = random_.pick(std::string_view("0123456789abcdef"));
  }
  fields.emplace("tags", Json::array());
  fields.emplace("published", nullptr);
  const std::string author = plain_text(fields["author_id"]);
  return new_row(std::move(fields), id, author);
}

Row Shop::new_review(Json fields, const Row& book, std::string_view reviewer) {
  fields["book_id"] = book.key;
  fields["reviewer"] = reviewer;
  return new_row(std::move(fields), next_review_++, book.key);
}

Row Shop::new_order(Json fields, std::string_view owner, std::string_view channel) {
  fields["owner"] = owner;
  fields["channel"] = channel;
  fields["status"] = "open";
  fields["lines"] = Json::array();
  return new_row(std::move(fields), next_order_++, owner);
}

Json Shop::new_line(Json fields, const Row& book) {
  fields["id"] = next_line_++;
  fields["title"] = member(book.value, "title");
  fields["price"] = member(book.value, "price");
  return fields;
}

std::string Shop::new_token() {
  return fmt::format("tok_{:016x}", random_.bits());
}

Row Shop::new_row(Json fields, const Json& id, std::string_view parent) {
  fields["id"] = id;
  fields["created_at"] = format_date_time(opening_day + std::chrono::seconds(rows_made_++));
  return {plain_text(id), std::string(parent), std::move(fields)};
}

}  // namespace unrest::demo
