#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.hpp"

// What several answers must have in common. A relation is written as an oracle's expression, such as
// relation.pages("offset", "limit").
namespace unrest {

// The `kind` of every such oracle, and the name of the check that enforces them.
constexpr std::string_view relation_kind = "relation";

struct RelationForm {
  std::string_view name;
  std::string_view arguments;  // what each stands for, with commas between
  std::string_view meaning;
};

std::span<const RelationForm> relation_forms();

std::string relation_expression(std::string_view name, const std::vector<std::string>& arguments);
// Whether it is meant as a relation, however badly it is written.
bool is_relation_expression(std::string_view expression);
// The expression as `relation_expression` would write it.
Result<std::string> read_relation(std::string_view expression);

// What one trial says of one relation. A trial that shows nothing either way gives none.
struct RelationTrial {
  std::string expression;
  std::uint64_t key = 0;  // trials with the same key count as one
  std::string breach;     // expected and actual values; empty when the relation held
  std::string field;      // the member of the items that it is about, if any
  std::string reader;     // the second operation, if there is one
  Json witness;           // the item that breaks it, if one does
  bool promised = false;  // the document says so in its own words

  bool held() const { return breach.empty(); }
};

// A value as a breach quotes it.
std::string quote_evidence(const Json& value);

}  // namespace unrest
