#include "oracle/invariants/call.hpp"

#include "core/http/media_type.hpp"
#include "core/text/text.hpp"

namespace unrest {

ParsedJson parse_answer(const Response& response) {
  const std::string type = response.headers.get("Content-Type");
  const std::string_view text =
      std::string_view(response.body).substr(response.body.starts_with("\xef\xbb\xbf") ? 3 : 0);
  // A mislabelled answer still holds ids worth having.
  const bool json = syntax_of(type) == Syntax::json || text.starts_with('{') || text.starts_with('[');
  return json && response.trouble == Trouble::none && !text.empty() ? parse_json(text) : ParsedJson{};
}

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
