#include "examples/demo/handlers.hpp"

namespace unrest::demo {

Page page_of(const Call& call, const Table& table, const std::function<bool(const Row&)>& wanted) {
  const auto limit = member(call.parameters, "limit").get<std::size_t>();
  const auto offset = member(call.parameters, "offset").get<std::size_t>();
  Page page;
  for (const Row& row : table) {
    if (!wanted(row)) continue;
    if (page.total >= offset && page.items.size() < limit) page.items.push_back(row.value);
    ++page.total;
  }
  return page;
}

Response listed(const Page& page) {
  Response response = answer(page.items);
  response.headers.add("X-Total-Count", std::to_string(page.total));
  return response;
}

}  // namespace unrest::demo
