#pragma once

#include <vector>

#include "generator/state/case.hpp"

namespace unrest {

// A guess at the address of what a creation made.
struct Candidate {
  ThingPtr thing;
  bool sure = false;    // the API, its document or our own choice says that these are its keys
  bool marked = false;  // it carries our marker
};

struct CreationAnswer {
  const Case& sent;
  std::shared_ptr<const Deed> deed;
  const Response& response;
  const Json& body;
  std::string_view run_marker;
};

// The likeliest first. With `key_pointers`, those alone are tried.
std::vector<Candidate> candidates_for(const CreationAnswer& answer, const Yield& yield,
                                      const std::vector<std::string>& key_pointers);

// The kind that a Location header points at, for a creation that the document gave no hint of.
const Kind* kind_at_location(const ResourceModel& model, const Response& response);

// Whether a 2xx that is not a 201 shows a resource other than the one that we sent, as when a server
// answers a creation with what it already had: one that lacks our marker, or is days old.
bool answers_with_another(const CreationAnswer& answer, std::string_view noun, Day today);

}  // namespace unrest
