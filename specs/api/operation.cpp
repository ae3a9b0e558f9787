#include "specs/api/operation.hpp"

#include "core/http/media_type.hpp"
#include "core/json/pointer.hpp"

namespace unrest {

std::string_view name_of(Location location) {
  constexpr std::array<std::string_view, 5> names = {"path", "query", "header", "cookie", "querystring"};
  return names.at(static_cast<std::size_t>(location));
}

std::string Parameter::pointer() const {
  return pointer_to(pointer_to("", name_of(in)), name);
}

const ResponseSpec* Operation::response_for(int status) const {
  for (const std::string& key :
       {std::to_string(status), std::to_string(status / 100) + "XX", std::string("default")}) {
    const auto found = std::ranges::find(responses, key, &ResponseSpec::status);
    if (found != responses.end()) return &*found;
  }
  return nullptr;
}

bool Operation::needs_credentials() const {
  return !security.empty() &&
         std::ranges::none_of(security, [](const auto& schemes) { return schemes.empty(); });
}

const Content* content_for(const std::vector<Content>& contents, std::string_view content_type) {
  const auto fit = [&](const Content& content) {
    return 2 * media_fit(content.media_type, content_type) + (content.media_type == content_type ? 1 : 0);
  };
  const auto best = std::ranges::max_element(contents, {}, fit);
  return best != contents.end() && fit(*best) > 0 ? &*best : nullptr;
}

}  // namespace unrest
