#include "generator/state/case.hpp"

namespace unrest {

bool Case::is_about_target(const ResourceModel& model) const {
  const Part& part = model.part_of(*operation);
  if (target == nullptr || !part.on_item) return target != nullptr && part.addressed != nullptr;
  return target->kind == part.subject ||
         (target->kind->noun == part.subject->noun && part.subject->parent == nullptr);
}

const Operation* Case::linked_from(const ResourceModel& model) const {
  if (target == nullptr || target->creation == nullptr || !method.empty()) return nullptr;
  const Operation& creator = *target->creation->operation;
  const bool by_link = std::ranges::any_of(model.part_of(creator).yields, [&](const Yield& yield) {
    return yield.kind == target->kind && !yield.linked.empty();
  });
  for (const ResponseSpec& response : creator.responses) {
    for (const Link& link : response.links) {
      if (by_link && leads_to(link, *operation)) return &creator;
    }
  }
  return nullptr;
}

}  // namespace unrest
