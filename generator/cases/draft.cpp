#include "generator/cases/draft.hpp"

namespace unrest {

Request Draft::encode(const std::string& base_url) const {
  Request request = encode_request(*operation, inputs, base_url);
  if (damage != nullptr && request.body) damage->apply(request);
  if (!method.empty()) request.method = method;
  return request;
}

}  // namespace unrest
