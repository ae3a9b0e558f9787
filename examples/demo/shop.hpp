#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"
#include "core/random.hpp"

namespace unrest::demo {

struct Row {
  std::string key;     // as a path has it
  std::string parent;  // a book's author, a review's book, an order's owner
  Json value;
};

using Rows = std::vector<const Row*>;

// Rows, newest first. A row stays at its address until it is removed.
class Table {
 public:
  // With the document's limits on fields, this bounds the shop's memory.
  static constexpr std::size_t max_rows = 2000;

  bool full() const { return rows_.size() >= max_rows; }
  Row* find(const Json& id);
  Rows where(const std::function<bool(const Row&)>& wanted) const;
  std::size_t count_children(std::string_view parent) const;

  Row& add(Row row) { return rows_.emplace_front(std::move(row)); }
  void remove(const Row& row);
  void remove_children(std::string_view parent);

 private:
  std::list<Row> rows_;
};

double in_cents(double amount);
std::string link_to(std::string_view collection, const Json& id);

struct Session {
  std::string token;
  std::string username;
  int uses_left = 0;
};

// All that the API remembers. Ids, tokens and times follow from the requests alone.
class Shop {
 public:
  Shop();  // with the opening stock

  // These complete a valid request's fields with what the shop assigns.
  Row new_author(Json fields);
  Row new_book(Json fields);
  Row new_review(Json fields, const Row& book, std::string_view reviewer);
  Row new_order(Json fields, std::string_view owner, std::string_view channel);
  Json new_line(Json fields, const Row& book);
  std::string new_token();

  void move_order(Row& order, std::string_view status);
  // Records that a book or an order has changed.
  void touch(Json& fields);

  Table authors, books, reviews, shelves, orders;
  Table cached_reviews;          // empty unless `stale_review` is planted
  std::deque<Session> sessions;  // oldest first

 private:
  Row new_row(Json fields, const Json& id, std::string_view parent);
  std::string tick();

  Random random_{1};
  std::int64_t writes_ = 0;
  // Far apart, so that an id of one kind is seldom valid as another.
  std::int64_t next_author_ = 1, next_review_ = 10001, next_order_ = 20001, next_line_ = 30001;
};

}  // namespace unrest::demo
