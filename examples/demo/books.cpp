#include <algorithm>
#include <array>

#include "core/text/text.hpp"
#include "examples/demo/handlers.hpp"

// The books, and searching them.
namespace unrest::demo {
namespace {

constexpr int low_stock = 5;
constexpr int default_stock = 10;  // as the document says

Json shown_book(const Call& call, Json book) {
  const int stock = book["stock"].get<int>();
  book["availability"] = stock == 0 ? "sold_out" : stock < low_stock ? "low_stock" : "in_stock";
  if (call.planted("odd_availability") && stock == 1) book["availability"] = "last_copy";
  return book;
}

bool has_genre(const Call& call, const Json& book) {
  const Json* genre = find_member(call.parameters, "genre");
  if (genre == nullptr) return true;
  if (call.planted("loose_genre") && *genre == "mystery" && member(book, "genre") == "fiction") return true;
  return member(book, "genre") == *genre;
}

Rows matching_books(const Call& call) {
  const std::string search = lower(text_member(call.parameters, "q"));
  const Json* max_price = find_member(call.parameters, "max_price");
  return call.shop.books.where([&](const Row& book) {
    return has_genre(call, book.value) &&
           (max_price == nullptr || member(book.value, "price") <= *max_price) &&
           (search.empty() || contains(lower(text_member(book.value, "title")), search));
  });
}

// Books that tie stay newest first.
void sort_books(const Call& call, Rows& books) {
  const std::string sort = text_member(call.parameters, "sort");
  if (sort.empty()) return;
  const bool descending = sort.starts_with('-');
  const std::string field = sort.substr(descending ? 1 : 0);
  const bool as_text = call.planted("textual_sort") && sort == "-price";
  std::ranges::stable_sort(books, [&](const Row* left, const Row* right) {
    const Json& first = member((descending ? right : left)->value, field);
    const Json& second = member((descending ? left : right)->value, field);
    return as_text ? json_text(first) < json_text(second) : first < second;
  });
  if (call.planted("sort_drops_books"))
    std::erase_if(books, [&](const Row* book) { return member(book->value, field).is_null(); });
}

Response list_books(Call& call) {
  Rows books = matching_books(call);
  sort_books(call, books);
  Page page = page_of(call, books);
  if (call.planted("short_book_total"))
    page.total -= std::erase_if(books, [](const Row* book) { return member(book->value, "stock") == 0; });
  for (Json& book : page.items) {
    book = shown_book(call, std::move(book));
    if (call.planted("unpriced_book") && book["stock"] == 0) book.erase("price");
  }
  Json count = page.items.size();
  if (call.planted("padded_count") && !page.items.empty()) count = call.parameters["limit"];
  return answer({{"items", std::move(page.items)}, {"count", count}, {"total", page.total}});
}

Response unknown_author() {
  return refusal(409, {{"author_id", "names no author"}});
}

Response create_book(Call& call) {
  if (call.planted("no_poetry") && call.body["genre"] == "poetry") {
    return refusal(400, {{"genre", "is not supported"}});
  }
  if (call.shop.authors.find(call.body["author_id"]) == nullptr) return unknown_author();
  if (call.shop.books.full()) return collection_full();
  if (call.planted("zero_is_missing") && call.body["stock"] == 0) call.body["stock"] = default_stock;
  Row& book = call.shop.books.add(call.shop.new_book(call.body));
  Response response = created(shown_book(call, book.value), "/books/" + book.key);
  if (call.planted("unsaved_tags")) book.value["tags"] = Json::array();
  return response;
}

Response get_book(Call& call) {
  return answer(shown_book(call, call.book->value));
}

Response update_book(Call& call) {
  Json changed = call.book->value;
  changed.update(call.body);
  const Row* author = call.shop.authors.find(changed["author_id"]);
  if (author == nullptr) return unknown_author();
  if (!call.planted("stale_link")) changed["author_url"] = link_to("authors", changed["author_id"]);
  if (call.planted("forgetful_patch") && !call.body.contains("published")) changed["published"] = nullptr;
  call.shop.touch(changed);
  Response response = answer(shown_book(call, changed));
  if (call.planted("unsaved_price")) changed["price"] = call.book->value["price"];
  call.book->parent = author->key;
  call.book->value = std::move(changed);
  return response;
}

Response delete_book(Call& call) {
  call.shop.reviews.remove_children(call.book->key);
  call.shop.cached_reviews.remove_children(call.book->key);
  call.shop.books.remove(*call.book);
  return no_content();
}

// The shop keeps the picture's size, not the picture.
Response upload_cover(Call& call) {
  Json cover = {{"bytes", string_of(call.body["file"]).size()}};
  if (const Json* alt = find_member(call.body, "alt")) cover["alt"] = *alt;
  call.book->value["cover"] = cover;
  if (call.planted("queued_cover")) return answer(cover, 202);
  return answer(cover);
}

constexpr auto book_table = std::to_array<Handler>({
    {"listBooks", list_books},
    {"createBook", create_book},
    {"getBook", get_book},
    {"updateBook", update_book},
    {"deleteBook", delete_book},
    {"uploadCover", upload_cover},
});

}  // namespace

std::span<const Handler> book_handlers() {
  return book_table;
}

}  // namespace unrest::demo
