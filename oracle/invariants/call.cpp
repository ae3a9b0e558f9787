#include "oracle/invariants/call.hpp"

#include "core/text/text.hpp"

namespace unrest {

Call make_call(const Operation& operation, Json values, const Response& response, Json body) {
  Call call{.operation = &operation, .status = response.status, .response = std::move(body)};
  for (const char* place : {"path", "query", "body", "header", "cookie"}) {
    for (const auto& [name, value] : members_of(member(values, place))) call.input.emplace(name, value);
  }
  call.request = std::move(values);
  for (const auto& [name, value] : response.headers) call.headers.emplace(lower(name), value);
  return call;
}

}  // namespace unrest
