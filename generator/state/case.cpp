#include "generator/state/case.hpp"

namespace unrest {

bool Case::is_about_target(const ResourceModel& model) const {
  const Part& part = model.part_of(*operation);
  if (target == nullptr || !part.on_item) return target != nullptr && part.addressed != nullptr;
  return target->kind == part.subject ||
         (target->kind->noun == part.subject->noun && part.subject->parent == nullptr);
}

}  // namespace unrest
