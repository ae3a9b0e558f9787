#include "generator/strategies/strategy.hpp"

#include <bit>
#include <cmath>

#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/constraints/constraint_strategy.hpp"
#include "generator/learning/learner.hpp"

namespace unrest {
namespace {

constexpr int adaptive_candidates = 6;
constexpr std::size_t adaptive_history = 40;

Keep keep_for(Mode mode) {
  return mode == Mode::positive ? Keep::fitting : Keep::all;
}

Case propose_example(OperationMemory& memory, const World& world, Mode mode) {
  Case subject = memory.fresh_case(world, {memory.examples_sent++ < 4 ? 0 : 0.3, 1, 0});
  if (mode == Mode::negative) vary_one_input(subject, world);
  return subject;
}

Case propose_boundary(OperationMemory& memory, const World& world, Mode mode) {
  Case subject = memory.seeded_case(world, true);
  memory.walk.step(subject, world, keep_for(mode));
  return subject;
}

Case propose_random(OperationMemory& memory, const World& world, Mode mode) {
  Case subject =
      memory.fresh_case(world, {world.random.fraction(), 0.1, world.random.pick(std::array{0.0, 0.1, 0.5})});
  if (mode == Mode::negative || (mode == Mode::all && world.random.chance(0.2)))
    vary_one_input(subject, world);
  return subject;
}

Case propose_perturbation(OperationMemory& memory, const World& world, Mode mode) {
  Case subject = memory.seeded_case(world, false);
  const Inputs donor = memory.fresh_case(world, {1, 0.1, 0.2}).inputs;
  const std::vector<Slot> slots =
      donor.content == subject.inputs.content ? slots_of(memory.operation(), donor) : std::vector<Slot>{};
  for (std::size_t swaps = slots.empty() ? 0 : world.random.below(3); swaps > 0; --swaps) {
    const Slot& slot = world.random.pick(slots);
    if (!slot.name.empty())
      apply_edit(subject.inputs.values, {slot.pointer, *find_at(donor.values, slot.pointer)}, donor.values);
  }
  if (mode != Mode::positive && subject.inputs.body() != nullptr && world.random.chance(0.04)) {
    subject.damage = &world.random.pick(damage_for(memory.operation()));
  } else if (mode == Mode::negative || world.random.chance(0.7)) {
    vary_one_input(subject, world, keep_for(mode));
  }
  world.marker.renew(subject.inputs.values, subject.marker);
  return subject;
}

// Which inputs a request has, and roughly what they hold.
void add_features(const Json& value, std::uint64_t place, std::vector<std::uint64_t>& features) {
  const bool exact = value.is_boolean() || (value.is_string() && string_of(value).size() <= 8);
  const std::size_t size = value.is_number()
                               ? static_cast<std::size_t>(std::min(std::fabs(value.get<double>()), 1e15))
                               : plain_text(value.is_object() ? Json() : value).size();
  features.push_back(place ^ (exact ? json_hash(value) : std::bit_width(size) * 128 + type_of(value)));
  for (const auto& [name, inner] : members_of(value)) add_features(inner, stable_hash(name, place), features);
}

Case propose_farthest(OperationMemory& memory, const World& world, Mode mode) {
  Case best;
  std::vector<std::uint64_t> best_features;
  double best_distance = -1;
  for (int i = 0; i < adaptive_candidates; ++i) {
    Case candidate = propose_random(memory, world, mode);
    std::vector<std::uint64_t> features;
    add_features(candidate.inputs.values, 0, features);
    std::ranges::sort(features);
    double distance = 1;
    std::vector<std::uint64_t> shared;
    for (const auto& earlier : memory.recent) {
      shared.clear();
      std::ranges::set_intersection(features, earlier, std::back_inserter(shared));
      distance =
          std::min(distance, 1 - static_cast<double>(shared.size()) /
                                     static_cast<double>(features.size() + earlier.size() - shared.size()));
    }
    if (distance > best_distance)
      std::tie(best, best_features, best_distance) =
          std::tuple(std::move(candidate), std::move(features), distance);
  }
  memory.recent.push_back(std::move(best_features));
  if (memory.recent.size() > adaptive_history) memory.recent.pop_front();
  return best;
}

bool has_dependencies(const OperationMemory& memory) {
  return !memory.operation().dependencies.empty();
}

bool has_learner(const OperationMemory& memory) {
  return memory.learner() != nullptr;
}

Case propose_learned(OperationMemory& memory, const World& world, Mode mode) {
  if (!has_learner(memory) || mode == Mode::negative) return propose_random(memory, world, mode);
  Case subject = memory.fresh_case(world, fill::usual);
  ValueMaker maker = maker_for(subject, world, fill::usual);
  memory.learner()->propose(subject.inputs, maker);
  world.marker.renew(subject.inputs.values, subject.marker);
  return subject;
}

bool is_mined(const OperationMemory& memory) {
  return memory.doubts.has_source();
}

// Half are new throughout, since what only mirrors our own habits falls to any other input.
Case propose_challenge(OperationMemory& memory, const World& world, Mode mode) {
  if (mode == Mode::negative) return propose_random(memory, world, mode);
  Case subject = world.random.chance(0.5) ? memory.seeded_case(world, false)
                                          : memory.fresh_case(world, {world.random.fraction(), 0.1, 0});
  memory.doubts.aim(subject, world);
  return subject;
}

constexpr Strategy strategy_table[] = {
    {.name = "examples",
     .summary = "the document's examples and defaults",
     .propose = propose_example,
     .manner = Strategy::Manner::repetitive},
    {.name = "boundary",
     .summary = "each bound, choice and constraint of each input, met once and broken once",
     .propose = propose_boundary,
     .unfinished = unfinished::boundaries,
     .manner = Strategy::Manner::exhaustive},
    {"random", "believable and wild values, with any of the optional inputs", propose_random},
    {"perturb", "an accepted request with a few things changed", propose_perturbation},
    {"adaptive", "of several random requests, the one farthest from those before", propose_farthest},
    {"constraint", "requests that keep the declared rules between inputs, or break just one",
     propose_constrained, has_dependencies, unfinished::declared_rules},
    {"learned", "what teaches most about which requests are accepted, and then new ones that will be",
     propose_learned, has_learner, unfinished::hidden_rules, Strategy::Manner::inquiring},
    {.name = "stateful",
     .summary = "create, read, change, act on and delete a resource, checking each step",
     .unfinished = unfinished::flows},
    {"challenge", "valid requests aimed at breaking the invariants mined so far", propose_challenge, is_mined,
     unfinished::doubts},
};

}  // namespace

bool suits_mode(const Verdict& verdict, Mode mode) {
  if (mode == Mode::all) return true;
  return mode == Mode::positive ? verdict.validity == Validity::valid : verdict.validity == Validity::invalid;
}

void vary_one_input(Case& subject, const World& world, Keep keep) {
  std::vector<Slot> slots = slots_of(*subject.operation, subject.inputs);
  std::erase_if(slots, [&](const Slot& slot) { return !is_worth_varying(slot, *subject.operation, world); });
  ValueMaker maker(world.random, world.today, fill::least, subject.marker);
  // Most variations do not apply to a given value.
  for (int attempt = 0; attempt < 20 && !slots.empty(); ++attempt) {
    const Slot& slot = world.random.pick(slots);
    const Replacements replacements =
        world.random.pick(all_variations())
            .replacements(slot, *find_at(subject.inputs.values, slot.pointer), maker, keep);
    if (replacements.empty()) continue;
    apply_edit(subject.inputs.values, {slot.pointer, world.random.pick(replacements)}, nullptr);
    subject.varied = slot.pointer;
    return;
  }
}

std::span<const Strategy> all_strategies() {
  return strategy_table;
}

const Strategy& strategy_named(std::string_view name) {
  return *std::ranges::find(strategy_table, name, &Strategy::name);
}

std::vector<const Strategy*> strategies_for(const OperationMemory& memory,
                                            const std::vector<const Strategy*>& chosen) {
  std::vector<const Strategy*> suited = chosen;
  std::erase_if(suited, [&](const Strategy* strategy) {
    return strategy->suits != nullptr && !strategy->suits(memory);
  });
  return suited.empty() ? chosen : suited;
}

Result<std::vector<const Strategy*>> select_strategies(const std::vector<std::string>& names) {
  std::vector<const Strategy*> chosen;
  std::vector<std::string> known = {"auto"};
  for (const Strategy& strategy : strategy_table) {
    known.emplace_back(strategy.name);
    if (names.empty() || has(names, "auto") || has(names, strategy.name)) chosen.push_back(&strategy);
  }
  for (const std::string& name : names) {
    if (!has(known, name))
      return Problem{"--strategy", "this version has no strategy named \"" + name + "\"",
                     suggest_name(name, known)};
  }
  return chosen;
}

}  // namespace unrest
