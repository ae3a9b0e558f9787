#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/http/message.hpp"
#include "specs/resources/model.hpp"

// Finding resources, and their keys, in the bodies of answers.
namespace unrest {

// The pointer to the one resource that a body stands for, inside any envelope.
std::string single_resource(const Json& body, std::string_view noun);
// The array of resources in a body, if there is one.
const Json* listed_resources(const Json& body, std::string_view noun);

// One way to read a kind's own keys out of a resource.
struct KeyGuess {
  std::vector<std::string> pointers;
  std::vector<Json> values;
  int likelihood = 100;
};

// The likeliest first. A resource that is a bare string or number is its own key.
std::vector<KeyGuess> guess_keys(const Kind& kind, const Json& resource);
std::optional<KeyGuess> read_keys(const Kind& kind, const Json& resource,
                                  const std::vector<std::string>& pointers);

// Whether it says that it is gone. Deleting softly is a design, not a fault.
bool looks_retired(const Json& resource);

// The members that stay the same all through a resource's life and tell it from others, by pointer.
NamedValues fingerprint_of(const Json& resource);
// False if the resource has another value for any of them.
bool fits_fingerprint(const Json& resource, const NamedValues& fingerprint);

}  // namespace unrest
