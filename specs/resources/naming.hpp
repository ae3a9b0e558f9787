#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the names of parameters and fields say about resources.
namespace unrest {

// "id", "petId", "tag_ids", "uuid".
bool is_id_name(std::string_view name);
// "name", "username", "email", "slug": what servers keep unique, and may look an existing resource up by.
bool is_handle_name(std::string_view name);

// Whether a whole segment of the path is "delete" or the like.
bool sounds_destructive(std::string_view path);
// "description", "comment": free text.
bool is_prose_name(std::string_view name);

// "petId", "pet_name" and "pets" all give "pet"; a bare "id" gives nothing.
std::string referent_of(std::string_view name);
// "Account id" and "The ID of the account" give "account"; other descriptions give nothing.
std::string noun_in_prose(std::string_view description);
// The nouns of the resources that an input may refer to, likeliest first.
std::vector<std::string> nouns_meant_by(std::string_view name);

// How likely it is, from 0 to 100, that a resource's field holds its value for a path parameter.
int key_likelihood(std::string_view field, std::string_view parameter, std::string_view noun);
// From here up, the names alone are evidence enough.
constexpr int sure_key_likelihood = 85;

}  // namespace unrest
