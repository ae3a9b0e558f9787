#include "generator/cases/draft.hpp"

namespace unrest {

std::shared_ptr<const Deed> make_deed(const Draft& draft, std::uint64_t number) {
  constexpr std::size_t deepest_deed = 12;
  Deed deed{draft, number};
  for (auto& [pointer, provenance] : deed.uses) {
    if (provenance.deed != nullptr && provenance.deed->depth >= deepest_deed) provenance = {};
    if (provenance.deed != nullptr) deed.depth = std::max(deed.depth, provenance.deed->depth + 1);
  }
  return std::make_shared<const Deed>(std::move(deed));
}

Request Draft::encode(const std::string& base_url) const {
  Request request = encode_request(*operation, inputs, base_url);
  if (damage != nullptr && can_be_damaged(request, *operation)) damage->apply(request);
  if (!method.empty()) request.method = method;
  return request;
}

}  // namespace unrest
