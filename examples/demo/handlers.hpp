#pragma once

#include <span>
#include <string>
#include <string_view>

#include "examples/demo/answers.hpp"
#include "examples/demo/faults.hpp"
#include "examples/demo/shop.hpp"

namespace unrest::demo {

// A request on its way to a handler. By the time it arrives it is authorised and valid, and every row
// that its path names is there.
struct Call {
  Shop& shop;
  const Planted& planted;
  const Request& request;
  std::string operation_id;
  std::string user;  // empty where no credentials are needed
  Json parameters;
  Json body;
  Row* author = nullptr;
  Row* book = nullptr;
  Row* review = nullptr;
  Row* order = nullptr;
};

struct Handler {
  std::string_view operation_id;
  Response (*handle)(Call&);
};

std::span<const Handler> service_handlers();
std::span<const Handler> catalog_handlers();
std::span<const Handler> book_handlers();
std::span<const Handler> order_handlers();
std::span<const Handler> store_handlers();

// Whom the credentials belong to, or nobody. This spends one use of a bearer token.
std::string authenticate(Shop& shop, const Headers& headers);

struct Page {
  Json items = Json::array();
  std::size_t total = 0;  // on all pages
};

// The rows that fall within the call's `limit` and `offset`.
Page page_of(const Call& call, const Rows& rows);
// The items as a bare array, with the total in X-Total-Count.
Response listed(const Page& page);

}  // namespace unrest::demo
