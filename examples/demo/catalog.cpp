#include <algorithm>
#include <array>

#include "core/text/text.hpp"
#include "examples/demo/handlers.hpp"

// Authors, books, reviews and shelves, which all users share.
namespace unrest::demo {
namespace {

// Even the shelf that `growing_shelf` appends to must not grow for ever.
constexpr std::size_t max_grown_topics = 100;

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

Response list_authors(Call& call) {
  if (call.planted("page_overflow") && call.parameters["limit"] == 100) return crash();
  return listed(page_of(call, call.shop.authors, [](const Row&) { return true; }));
}

Response create_author(Call& call) {
  if (call.planted("ascii_column") && !is_plain_ascii(text_member(call.body, "name"))) return crash();
  if (call.shop.authors.full()) return collection_full();
  const Row& author = call.shop.authors.add(call.shop.new_author(call.body));
  return created(author.value, "/authors/" + author.key);
}

Response get_author(Call& call) {
  return answer(call.author->value);
}

Response replace_author(Call& call) {
  Json& author = call.author->value;
  for (const char* kept : {"id", "created_at"}) call.body[kept] = author[kept];
  author = call.body;
  return answer(author);
}

Response delete_author(Call& call) {
  if (call.shop.books.count_children(call.author->key) > 0) return problem(409, "the author still has books");
  call.shop.authors.remove(*call.author);
  return no_content();
}

Response unknown_author() {
  return refusal(409, {{"author_id", "names no author"}});
}

Response list_books(Call& call) {
  const std::string genre = text_member(call.parameters, "genre");
  const std::string search = lower(text_member(call.parameters, "q"));
  Page page = page_of(call, call.shop.books, [&](const Row& book) {
    return (genre.empty() || text_member(book.value, "genre") == genre) &&
           contains(lower(text_member(book.value, "title")), search);
  });
  for (Json& book : page.items) {
    if (call.planted("unpriced_book") && book["stock"] == 0) book.erase("price");
  }
  return answer({{"items", std::move(page.items)}, {"total", page.total}});
}

Response create_book(Call& call) {
  if (call.planted("no_poetry") && call.body["genre"] == "poetry") {
    return refusal(400, {{"genre", "is not supported"}});
  }
  if (call.shop.authors.find(call.body["author_id"]) == nullptr) return unknown_author();
  if (call.shop.books.full()) return collection_full();
  const Row& book = call.shop.books.add(call.shop.new_book(call.body));
  return created(book.value, "/books/" + book.key);
}

Response get_book(Call& call) {
  return answer(call.book->value);
}

Response update_book(Call& call) {
  Json changed = call.book->value;
  changed.update(call.body);
  const Row* author = call.shop.authors.find(changed["author_id"]);
  if (author == nullptr) return unknown_author();
  Response response = answer(changed);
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

Response list_reviews(Call& call) {
  const Page page =
      page_of(call, call.shop.reviews, [&](const Row& row) { return row.parent == call.book->key; });
  if (call.planted("missing_count") && page.items.empty()) return answer(page.items);
  return listed(page);
}

Response create_review(Call& call) {
  if (call.shop.reviews.full()) return collection_full();
  Row review = call.shop.new_review(call.body, *call.book, call.user);
  Response response = created(review.value, "/books/" + call.book->key + "/reviews/" + review.key);
  if (call.planted("lost_spoiler") && call.body["spoiler"] == true) return response;
  call.shop.reviews.add(std::move(review));
  return response;
}

Response get_review(Call& call) {
  return answer(call.review->value);
}

Response delete_review(Call& call) {
  if (text_member(call.review->value, "reviewer") != call.user)
    return problem(403, "another user wrote this review");
  if (call.planted("stale_review") && !call.shop.cached_reviews.full())
    call.shop.cached_reviews.add(*call.review);
  call.shop.reviews.remove(*call.review);
  return no_content();
}

Response get_shelf(Call& call) {
  const Row* shelf = call.shop.shelves.find(call.parameters["name"]);
  return shelf != nullptr ? answer(shelf->value) : problem(404, "no such shelf");
}

Response put_shelf(Call& call) {
  const std::string name = text_member(call.parameters, "name");
  call.body["name"] = name;
  Row* shelf = call.shop.shelves.find(name);
  if (shelf == nullptr) {
    if (call.shop.shelves.full()) return collection_full();
    call.shop.shelves.add({.key = name, .value = call.body});
    return created(call.body, "/shelves/" + name);
  }
  const Json& old_topics = shelf->value["topics"];
  if (call.planted("growing_shelf") && old_topics.size() < max_grown_topics) {
    Json& topics = call.body["topics"];
    topics.insert(topics.begin(), old_topics.begin(), old_topics.end());
  }
  shelf->value = call.body;
  return answer(shelf->value);
}

Response delete_shelf(Call& call) {
  const Row* shelf = call.shop.shelves.find(call.parameters["name"]);
  if (shelf == nullptr) return problem(404, "no such shelf");
  call.shop.shelves.remove(*shelf);
  return no_content();
}

constexpr auto catalog_table = std::to_array<Handler>({
    {"listAuthors", list_authors},
    {"createAuthor", create_author},
    {"getAuthor", get_author},
    {"replaceAuthor", replace_author},
    {"deleteAuthor", delete_author},
    {"listBooks", list_books},
    {"createBook", create_book},
    {"getBook", get_book},
    {"updateBook", update_book},
    {"deleteBook", delete_book},
    {"uploadCover", upload_cover},
    {"listReviews", list_reviews},
    {"createReview", create_review},
    {"getReview", get_review},
    {"deleteReview", delete_review},
    {"getShelf", get_shelf},
    {"putShelf", put_shelf},
    {"deleteShelf", delete_shelf},
});

}  // namespace

std::span<const Handler> catalog_handlers() {
  return catalog_table;
}

}  // namespace unrest::demo
