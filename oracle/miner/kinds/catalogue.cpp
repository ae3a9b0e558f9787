#include "oracle/miner/kinds/catalogue.hpp"

namespace unrest::mining {

std::span<const Kind> catalogue() {
  static constexpr Kind kinds[] = {
      {"echo", propose_echoes},        {"equal", propose_equalities},  {"default", propose_defaults},
      {"template", propose_templates}, {"search", propose_searches},   {"member", propose_memberships},
      {"subset", propose_subsets},     {"count", propose_counts},      {"limit", propose_limits},
      {"range", propose_ranges},       {"order", propose_orders},      {"formula", propose_formulas},
      {"sum", propose_sums},           {"sorted", propose_sortings},   {"unique", propose_uniqueness},
      {"present", propose_presence},   {"values", propose_value_sets}, {"bound", propose_bounds},
      {"size", propose_sizes},         {"format", propose_formats},    {"outline", propose_outlines},
      {"length", propose_lengths},     {"affix", propose_affixes},     {"alphabet", propose_alphabets},
  };
  return kinds;
}

}  // namespace unrest::mining
