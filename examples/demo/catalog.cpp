#include <algorithm>
#include <array>

#include "core/text/text.hpp"
#include "examples/demo/handlers.hpp"

// Authors, reviews and shelves, which all users share.
namespace unrest::demo {
namespace {

// Even the shelf that `growing_shelf` appends to must not grow for ever.
constexpr std::size_t max_grown_topics = 100;

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

Response list_authors(Call& call) {
  if (call.planted("page_overflow") && call.parameters["limit"] == 100) return crash();
  const int offset = call.parameters["offset"].get<int>();
  if (call.planted("overlapping_pages") && offset > 3) call.parameters["offset"] = offset - 1;
  Rows authors;
  for (const Row* author : call.shop.authors.where([](const Row&) { return true; })) {
    authors.push_back(author);
    if (call.planted("doubled_author") && call.shop.books.count_children(author->key) > 2)
      authors.push_back(author);
  }
  Page page = page_of(call, authors);
  for (Json& author : page.items) {
    const int born = author.value("born", 1900);
    if (call.planted("wrong_century") && born < 1900) author["born"] = 1900 + born % 100;
  }
  return listed(page);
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

Response list_reviews(Call& call) {
  const Page page =
      page_of(call, call.shop.reviews.where([&](const Row& row) { return row.parent == call.book->key; }));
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
