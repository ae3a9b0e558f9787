#pragma once

#include <span>
#include <string_view>

#include "oracle/miner/model/hypothesis.hpp"

namespace unrest::mining {

struct Kind {
  std::string_view name;
  void (*propose)(Meeting& meeting);
};

// Of two claims that imply each other, that of the earlier kind stays.
std::span<const Kind> catalogue();

void propose_echoes(Meeting& meeting);
void propose_equalities(Meeting& meeting);
void propose_defaults(Meeting& meeting);
void propose_templates(Meeting& meeting);
void propose_searches(Meeting& meeting);
void propose_memberships(Meeting& meeting);
void propose_subsets(Meeting& meeting);
void propose_counts(Meeting& meeting);
void propose_limits(Meeting& meeting);
void propose_ranges(Meeting& meeting);
void propose_orders(Meeting& meeting);
void propose_formulas(Meeting& meeting);
void propose_sums(Meeting& meeting);
void propose_sortings(Meeting& meeting);
void propose_uniqueness(Meeting& meeting);
void propose_presence(Meeting& meeting);
void propose_value_sets(Meeting& meeting);
void propose_bounds(Meeting& meeting);
void propose_sizes(Meeting& meeting);
void propose_formats(Meeting& meeting);
void propose_outlines(Meeting& meeting);
void propose_lengths(Meeting& meeting);
void propose_affixes(Meeting& meeting);
void propose_alphabets(Meeting& meeting);

}  // namespace unrest::mining
