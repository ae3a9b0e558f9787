#pragma once

#include <vector>

#include "core/marker.hpp"
#include "core/random.hpp"
#include "generator/cases/value_rules.hpp"
#include "generator/state/inventory.hpp"
#include "generator/state/policy.hpp"

namespace unrest {

// What choosing requests draws on.
struct World {
  const ResourceModel& model;
  const WritePolicy& policy;
  Inventory& inventory;
  const std::vector<ValueRule>& rules;
  Random& random;
  Marker& marker;
  Day today;
};

struct Binding {
  bool usable = true;               // false when no request within --writes can be made of it now
  std::vector<const Kind*> wanted;  // what listing or creating would make it better
};

// Points a request at real resources, around `focus` if one is given. Every request passes through here
// after its inputs were varied, so this is what keeps writes off what is not ours.
Binding bind_case(Case& subject, const World& world, const ThingPtr& focus = nullptr);

}  // namespace unrest
