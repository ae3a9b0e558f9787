#include "examples/demo/handlers.hpp"

namespace unrest::demo {

Page page_of(const Call& call, const Rows& rows) {
  const auto limit = member(call.parameters, "limit").get<std::size_t>();
  const auto offset = member(call.parameters, "offset").get<std::size_t>();
  Page page{.total = rows.size()};
  for (std::size_t i = offset; i < rows.size() && i < offset + limit; ++i)
    page.items.push_back(rows[i]->value);
  return page;
}

Response listed(const Page& page) {
  Response response = answer(page.items);
  response.headers.add("X-Total-Count", std::to_string(page.total));
  return response;
}

}  // namespace unrest::demo
