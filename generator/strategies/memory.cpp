#include "generator/strategies/memory.hpp"

#include "core/json/pointer.hpp"
#include "generator/constraints/satisfy.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_seeds = 8;
constexpr std::size_t most_repairs = 40;
constexpr std::size_t most_reads_remembered = 4096;
constexpr std::size_t largest_seed = 20'000;
// A repair may be a coincidence, and the inputs that it fixes need testing too.
constexpr double repair_share = 0.85;

}  // namespace

Case OperationMemory::fresh_case(const World& world, Fill fill) const {
  Case fresh;
  fresh.operation = operation_;
  fresh.user = user;
  fresh.ordinary = fill.wild == 0;
  fresh.marker = world.marker.next();
  fresh.inputs =
      ValueMaker(world.random, world.today, fill, is_read_method(operation_->method) ? "" : fresh.marker)
          .make_inputs(*operation_);
  for (const Edit& repair : repairs_) {
    if (world.random.chance(repair_share)) apply_edit(fresh.inputs.values, repair, nullptr);
  }
  world.marker.renew(fresh.inputs.values, fresh.marker);
  keep_dependencies(fresh, world);
  return fresh;
}

Case OperationMemory::seeded_case(const World& world, bool plainest) const {
  if (seeds_.empty()) return fresh_case(world, fill::least);
  const Seed& seed = plainest ? seeds_.front() : world.random.pick(seeds_);
  Case again;
  again.operation = operation_;
  again.user = user;
  again.marker = world.marker.next();
  again.inputs = seed.inputs;
  again.references = seed.references;
  again.settled = true;
  again.ordinary = plainest;
  world.marker.renew(again.inputs.values, again.marker);
  if (operation_->method != "POST") return again;

  // What may have to be unique, and could not carry the marker, is made anew.
  ValueMaker maker(world.random, world.today, {0, 0, 0}, again.marker);
  for (const Slot& slot : slots_of(*operation_, again.inputs)) {
    const Json& value = *find_at(again.inputs.values, slot.pointer);
    if (!slot.is_body_field() || !value.is_string() ||
        string_of(value).find(again.marker) != std::string::npos)
      continue;
    const bool taught = std::ranges::find(repairs_, slot.pointer, &Edit::pointer) != repairs_.end();
    if (!taught && may_have_to_be_unique(slot.shape, slot.name))
      set_at(again.inputs.values, slot.pointer, maker.make(slot.shape, slot.name));
  }
  keep_dependencies(again, world);
  return again;
}

void OperationMemory::remember_accepted(const Case& accepted, Random& random) {
  Seed seed{accepted.inputs, {}, json_text(accepted.inputs.values).size()};
  if (seed.size > largest_seed) return;
  for (const auto& [pointer, provenance] : accepted.uses) seed.references.push_back(pointer);
  if (seeds_.size() >= most_seeds)
    seeds_.erase(seeds_.begin() + 1 + static_cast<std::ptrdiff_t>(random.below(most_seeds - 1)));
  // A shorter one must also be no odder: the plainest seed is the base of every boundary request.
  const bool plainest =
      !seeds_.empty() && accepted.varied.empty() && accepted.ordinary && seed.size < seeds_.front().size;
  seeds_.insert(plainest ? seeds_.begin() : seeds_.end(), std::move(seed));
}

bool OperationMemory::repeats(const Case& bound) {
  if (!bound.is_read() || bound.damage != nullptr) return false;
  if (reads_.size() >= most_reads_remembered) reads_.clear();
  return !reads_.insert(json_hash(bound.inputs.values)).second;
}

void OperationMemory::learn(const std::vector<Edit>& edits) {
  for (const Edit& edit : edits) {
    std::erase_if(repairs_, [&](const Edit& repair) { return repair.pointer == edit.pointer; });
    if (repairs_.size() < most_repairs) repairs_.push_back(edit);
  }
}

ValueMaker maker_for(const Case& subject, const World& world, Fill fill) {
  return {world.random, world.today, fill, subject.is_read() ? "" : subject.marker};
}

void keep_dependencies(Case& subject, const World& world) {
  const Operation& operation = *subject.operation;
  if (operation.dependencies.empty() || subject.breaks_rule) return;
  // The user's fixed values will be sent whatever is chosen here.
  std::vector<std::string> pinned =
      apply_value_rules(world.rules, operation, subject.inputs, subject.varied, world.random).fixed;
  if (!subject.varied.empty()) pinned.push_back(subject.varied);
  ValueMaker maker = maker_for(subject, world);
  subject.breaks_rule = !satisfy_dependencies(operation, subject.inputs, maker, pinned);
}

}  // namespace unrest
