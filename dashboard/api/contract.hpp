#pragma once

#include "dashboard/api/inquiry.hpp"
#include "specs/api/api.hpp"

namespace unrest::dashboard {

// The dashboard's own OpenAPI document. It routes and validates every request, so the two cannot drift apart.
class Contract {
 public:
  Contract();

  const Json& document() const { return document_; }
  // Throws a Refusal for a request that the document does not allow.
  Inquiry read(Request request, StoreView& view);

 private:
  explicit Contract(OpenApiSource source);
  const Operation& operation_for(const Request& request);

  Json document_;
  Api api_;
};

}  // namespace unrest::dashboard
