#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the conventions of API design say that a name stands for. They make an invariant more or less likely,
// and never true.
namespace unrest::mining {

using Roles = unsigned;
namespace role {
constexpr Roles identifier = 1U << 0;  // "id", "petId"
constexpr Roles identity = 1U << 1;    // "id" alone
constexpr Roles count = 1U << 2;       // of things at hand
constexpr Roles total = 1U << 3;       // of things, of which some may be at hand
constexpr Roles limit = 1U << 4;
constexpr Roles paging = 1U << 5;
constexpr Roles ordinal = 1U << 6;    // counts from one
constexpr Roles magnitude = 1U << 7;  // is never negative
constexpr Roles score = 1U << 8;      // has a round maximum
constexpr Roles result = 1U << 9;     // of a calculation
constexpr Roles kind = 1U << 10;      // says what sort of object this is
constexpr Roles choice = 1U << 11;    // one of a few words
constexpr Roles prose = 1U << 12;
constexpr Roles link = 1U << 13;
constexpr Roles search = 1U << 14;
constexpr Roles sorting = 1U << 15;
constexpr Roles account = 1U << 16;    // names a user or tenant
constexpr Roles local = 1U << 17;      // depends on the deployment, or on who asks
constexpr Roles transient = 1U << 18;  // differs between two answers that say the same
constexpr Roles money = 1U << 20;
constexpr Roles secret = 1U << 19;
}  // namespace role

using Words = std::vector<std::string>;

Roles roles_of(std::string_view name);

// Whether the names differ in one word only, which is the lesser in `low`: "min_price" and "max_price".
bool names_in_order(const Words& low, const Words& high);
// For an input that bounds a field, as "min_price" does "price": -1 from below, 1 from above, or else 0.
int bounding_side(const Words& input, const Words& field, bool is_moment);
// "price" says what a field is about; "id" and "count" do not.
bool names_a_subject(std::string_view word);
// As "forks" and "fork_count" do.
bool share_a_subject(const Words& left, const Words& right);

}  // namespace unrest::mining
