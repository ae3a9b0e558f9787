#include "generator/constraints/constraint_strategy.hpp"

#include "generator/constraints/domain.hpp"
#include "generator/constraints/goal.hpp"
#include "generator/constraints/satisfy.hpp"

namespace unrest {
namespace {

constexpr double rule_breaking_share = 0.5;
// A rule that others imply cannot be broken alone.
constexpr std::size_t most_rules_passed_over = 8;
constexpr int inputs_insisted_on = 2;

// Repair alone would seldom keep an input that excludes many others, or two such inputs together.
void insist_on_some_inputs(Case& subject, ValueMaker& maker) {
  const Operation& operation = *subject.operation;
  std::vector<std::string> pinned;
  for (int i = 0; i < inputs_insisted_on; ++i) {
    const std::vector<std::string> named = maker.random().pick(operation.dependencies).expression.inputs();
    if (named.empty()) continue;
    const InputDomain domain = InputDomain::of(operation, maker.random().pick(named), subject.inputs.content);
    if (domain.shapes.empty()) continue;
    const bool singled_out = !domain.choices.empty() && maker.random().chance(0.5);
    Inputs trial = subject.inputs;
    put_input({operation, subject.inputs, pinned}, trial.values, domain.pointer,
              singled_out ? maker.random().pick(domain.choices) : domain.sample(maker), maker);
    pinned.push_back(domain.pointer);
    if (!satisfy_dependencies(operation, trial, maker, pinned)) return;
    subject.inputs = std::move(trial);
  }
}

bool break_next_rule(Case& subject, OperationMemory& memory, ValueMaker& maker) {
  const std::vector<Dependency>& rules = subject.operation->dependencies;
  for (std::size_t tried = 0; tried < std::min(rules.size(), most_rules_passed_over); ++tried) {
    if (break_dependency(*subject.operation, memory.rules_broken++ % rules.size(), subject.inputs, maker))
      return true;
  }
  return false;
}

}  // namespace

Case propose_constrained(OperationMemory& memory, const World& world, Mode mode) {
  const bool has_rules = !memory.operation().dependencies.empty();
  const bool breaking =
      mode == Mode::negative || (mode == Mode::all && world.random.chance(rule_breaking_share));
  // Only a request that would otherwise be accepted can show that a rule is not enforced.
  const bool seeded = breaking && memory.has_seed() && world.random.chance(0.5);
  Case subject = seeded ? memory.seeded_case(world, true)
                        : memory.fresh_case(world, {world.random.fraction() / (breaking ? 3 : 1), 0.2, 0});
  ValueMaker maker = maker_for(subject, world);
  if (breaking) subject.breaks_rule = break_next_rule(subject, memory, maker);
  if (mode == Mode::negative && !subject.breaks_rule) vary_one_input(subject, world);
  if (!breaking && has_rules && !subject.breaks_rule) insist_on_some_inputs(subject, maker);
  world.marker.renew(subject.inputs.values, subject.marker);
  return subject;
}

}  // namespace unrest
