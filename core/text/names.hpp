#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace unrest {

// "petOwnerID", "pet_owner-id" and "Pet owner id" all give {"pet", "owner", "id"}.
std::vector<std::string> words_of(std::string_view name);
// The words run together, so that spellings of one name compare equal: "petownerid".
std::string plain_name(std::string_view name);
// Of a lower-case English noun: "categories" gives "category".
std::string singular(std::string_view word);

// The name that `wrong` most likely misspells, or nothing if none is close.
std::string nearest_name(std::string_view wrong, const std::vector<std::string>& names);
// A remedy for an unknown name: "did you mean x?", or else "use one of x, y, z".
std::string suggest_name(std::string_view wrong, const std::vector<std::string>& names);

}  // namespace unrest
