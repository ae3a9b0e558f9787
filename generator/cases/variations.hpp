#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "generator/cases/slots.hpp"
#include "generator/values/maker.hpp"

namespace unrest {

// What may stand in a slot's place; nothing stands for leaving it out.
using Replacements = std::vector<std::optional<Json>>;

// Where only valid requests are wanted, most of the time would go into making and judging the others.
enum class Keep { all, fitting };

// One way to change one value. Whether the result is valid is judged afterwards, from its bytes.
struct Variation {
  std::string_view name;
  int round;  // the boundary strategy finishes one round on all slots before the next
  Replacements (*vary)(const Slot& slot, const Json& value, ValueMaker& maker);

  Replacements replacements(const Slot& slot, const Json& value, ValueMaker& maker, Keep keep) const;
};

std::span<const Variation> all_variations();

}  // namespace unrest
