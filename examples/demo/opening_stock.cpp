#include <array>
#include <vector>

#include <fmt/format.h>

#include "examples/demo/shop.hpp"

// What the shop holds when it starts: enough of each kind to page, sort and filter.
namespace unrest::demo {
namespace {

struct StockedAuthor {
  std::string_view name;
  int born;  // 0 if the shop does not know
  std::string_view bio;
};

constexpr auto opening_authors = std::to_array<StockedAuthor>({
    {"Mary Shelley", 1797, ""},
    {"Charles Darwin", 1809, "A naturalist."},
    {"Emily Dickinson", 0, ""},
    {"Arthur Conan Doyle", 1859, "A doctor who tired of his detective."},
    {"Jane Austen", 1775, ""},
    {"Edward Gibbon", 1737, "A historian of Rome."},
    {"Wilkie Collins", 1824, ""},
    {"Walt Whitman", 1819, "A printer and a poet."},
    {"Michael Faraday", 1791, ""},
    {"Ada Penhallow", 1971, "Writes on a houseboat."},
    {"Tomas Quill", 1984, ""},
    {"Ines Marlowe", 1958, ""},
});

struct StockedBook {
  std::string_view title;
  int author;
  std::string_view genre;
  std::string_view published;  // empty until it is out
  double price;
  int stock;
};

constexpr auto opening_books = std::to_array<StockedBook>({
    {"Frankenstein", 1, "fiction", "1818-01-01", 8.5, 12},
    {"The Last Man", 1, "fiction", "1826-01-23", 11.25, 0},
    {"On the Origin of Species", 2, "science", "1859-11-24", 14.0, 7},
    {"The Descent of Man", 2, "science", "1871-02-24", 16.75, 3},
    {"Poems", 3, "poetry", "1890-11-12", 6.99, 20},
    {"A Study in Scarlet", 4, "mystery", "1887-11-21", 5.49, 31},
    {"The Sign of the Four", 4, "mystery", "1890-10-01", 7.2, 1},
    {"The Hound of the Baskervilles", 4, "mystery", "1902-03-25", 9.99, 44},
    {"Pride and Prejudice", 5, "fiction", "1813-01-28", 12.4, 58},
    {"Emma", 5, "fiction", "1815-12-23", 10.8, 2},
    {"Persuasion", 5, "fiction", "1817-12-20", 4.95, 0},
    {"The Decline and Fall of the Roman Empire", 6, "history", "1776-02-17", 120.0, 4},
    {"Memoirs of My Life", 6, "history", "1796-03-31", 23.5, 9},
    {"The Moonstone", 7, "mystery", "1868-07-16", 13.15, 16},
    {"The Woman in White", 7, "mystery", "1860-08-15", 15.6, 0},
    {"Leaves of Grass", 8, "poetry", "1855-07-04", 18.3, 25},
    {"Drum-Taps", 8, "poetry", "1865-05-01", 3.75, 1},
    {"The Chemical History of a Candle", 9, "science", "1861-03-01", 21.9, 14},
    {"Locks and Weirs", 10, "history", "2019-06-13", 34.0, 37},
    {"The Towpath Murders", 10, "mystery", "", 19.45, 0},
    {"Small Hours", 11, "poetry", "2021-09-30", 17.05, 6},
    {"A Field Guide to Rain", 11, "science", "", 42.5, 0},
    {"The Salt Road", 12, "history", "2008-04-17", 27.85, 2},
    {"Winter Harbour", 12, "fiction", "2023-10-05", 24.99, 73},
});

constexpr std::size_t opening_reviews = 30;
constexpr std::size_t reviewed_books = 6;  // the newest
constexpr std::size_t opening_orders = 32;
constexpr auto opening_remarks = std::to_array<std::string_view>(
    {"Short and sharp.", "Slow to start.", "I read it twice.", "Not for me.", "A fine edition."});
constexpr auto opening_cities =
    std::to_array<std::string_view>({"Hay-on-Wye", "Wigtown", "Sedbergh", "Bath", "Ely", "York", "Leeds"});
constexpr auto opening_channels = std::to_array<std::string_view>({"web", "app", "phone"});
constexpr auto opening_statuses =
    std::to_array<std::string_view>({"open", "shipped", "paid", "cancelled", "shipped", "placed", "shipped"});

template <class Items>
const auto& in_turn(const Items& items, std::size_t turn) {
  return items[turn % items.size()];
}

void stock_authors(Shop& shop) {
  for (const StockedAuthor& author : opening_authors) {
    Json fields = {{"name", author.name}};
    if (author.born != 0) fields["born"] = author.born;
    if (!author.bio.empty()) fields["bio"] = author.bio;
    shop.authors.add(shop.new_author(std::move(fields)));
  }
}

void stock_books(Shop& shop) {
  std::int64_t isbn = 9780000000000;
  for (const StockedBook& book : opening_books) {
    const bool classic = !book.published.empty() && book.published < "1950";
    shop.books.add(shop.new_book({{"title", book.title},
                                  {"author_id", book.author},
                                  {"isbn", std::to_string(++isbn)},
                                  {"genre", book.genre},
                                  {"published", book.published.empty() ? Json() : Json(book.published)},
                                  {"price", book.price},
                                  {"stock", book.stock},
                                  {"tags", Json::array({classic ? "classic" : "new"})}}));
  }
}

void stock_reviews(Shop& shop, const Rows& books) {
  for (std::size_t i = 0; i < opening_reviews; ++i) {
    const Json review = {
        {"stars", 5 - i * i % 5}, {"text", in_turn(opening_remarks, i)}, {"spoiler", i % 7 == 6}};
    shop.reviews.add(shop.new_review(review, *books[i % reviewed_books], "bob"));
  }
}

void stock_order(Shop& shop, const Rows& books, std::size_t number) {
  const Json address = {{"street", fmt::format("{} Paper Lane", number + 1)},
                        {"city", in_turn(opening_cities, number / 2)}};
  Row& order = shop.orders.add(shop.new_order({{"address", address}}, number % 4 == 1 ? "bob" : "alice",
                                              in_turn(opening_channels, number)));
  const std::string_view status = in_turn(opening_statuses, number);
  if (status == "open") return;
  for (std::size_t i = 0; i <= number % 5 % 3; ++i) {
    const Row& book = *in_turn(books, number * 5 + i * 7);
    order.value["lines"].push_back(
        shop.new_line({{"book_id", book.key}, {"quantity", (number + i) % 4 + 1}}, book));
  }
  if (status == "paid" || status == "shipped")
    order.value["payment_method"] = number % 5 < 3 ? "card" : "transfer";
  shop.move_order(order, status);
}

}  // namespace

Shop::Shop() {
  stock_authors(*this);
  stock_books(*this);
  const Rows catalog = books.where([](const Row&) { return true; });
  stock_reviews(*this, catalog);
  shelves.add(
      {.key = "window", .value = {{"name", "window"}, {"topics", Json::array({"gothic", "nature"})}}});
  for (std::size_t number = 0; number < opening_orders; ++number) stock_order(*this, catalog, number);
}

}  // namespace unrest::demo
