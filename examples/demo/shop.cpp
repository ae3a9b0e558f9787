#include "examples/demo/shop.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/time.hpp"

namespace unrest::demo {
namespace {

constexpr Day opening_day = std::chrono::year(2024) / 1 / 1;

// The shop's clock moves only when something is written.
constexpr std::chrono::seconds time_a_write{433};

}  // namespace

Row* Table::find(const Json& id) {
  const auto found = std::ranges::find(rows_, plain_text(id), &Row::key);
  return found == rows_.end() ? nullptr : &*found;
}

Rows Table::where(const std::function<bool(const Row&)>& wanted) const {
  Rows found;
  for (const Row& row : rows_) {
    if (wanted(row)) found.push_back(&row);
  }
  return found;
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

double in_cents(double amount) {
  return std::round(amount * 100) / 100;
}

std::string link_to(std::string_view collection, const Json& id) {
  return fmt::format("https://shop.example.com/{}/{}", collection, plain_text(id));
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
  fields["author_url"] = link_to("authors", fields["author_id"]);
  fields["url"] = link_to("books", id);
  Row book = new_row(std::move(fields), id, author);
  book.value["updated_at"] = book.value["created_at"];
  return book;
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
  fields["reference"] = "ORD-" + random_.text(6, "0123456789");
  Row order = new_row(std::move(fields), next_order_++, owner);
  order.value["updated_at"] = order.value["created_at"];
  return order;
}

Json Shop::new_line(Json fields, const Row& book) {
  fields["id"] = next_line_++;
  fields["title"] = member(book.value, "title");
  const double price = in_cents(member(book.value, "price").get<double>());
  fields["price"] = price;
  fields["amount"] = in_cents(price * fields["quantity"].get<double>());
  return fields;
}

void Shop::move_order(Row& order, std::string_view status) {
  order.value["status"] = status;
  if (status == "shipped") order.value["tracking_code"] = "RM" + random_.text(9, "0123456789") + "GB";
  touch(order.value);
}

void Shop::touch(Json& fields) {
  fields["updated_at"] = tick();
}

std::string Shop::tick() {
  return format_date_time(opening_day + time_a_write * writes_++);
}

std::string Shop::new_token() {
  return fmt::format("tok_{:016x}", random_.bits());
}

Row Shop::new_row(Json fields, const Json& id, std::string_view parent) {
  fields["id"] = id;
  fields["created_at"] = tick();
  return {plain_text(id), std::string(parent), std::move(fields)};
}

}  // namespace unrest::demo
