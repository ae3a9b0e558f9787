#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "oracle/miner/model/field.hpp"

// Pieces of expressions.
namespace unrest::mining {

std::string literal(std::string_view text);
// `holder.name`, or `holder["name"]` where the name is no identifier.
std::string member_of(const std::string& holder, std::string_view name);
std::string variable_for(const Field& list);

// The field as a number (a list's size, a moment's seconds), and as a string.
std::string as_number(const Field& field);
std::string as_text(const Field& field);
// "x == 1", or "x in [1, 2]".
std::string is_among(const std::string& subject, const std::vector<Json>& values);
std::string matches(const std::string& subject, std::string_view pattern);
std::string escape_pattern(std::string_view text);

// What the elements of a scope are taken from.
std::string elements_in(const Scope& scope);
// The list of an expression's values for each of them.
std::string for_each_in(const Scope& scope, const std::string& expression);
// The condition, said of every row of the scope.
std::string throughout(const Scope& scope, std::string condition);

}  // namespace unrest::mining
