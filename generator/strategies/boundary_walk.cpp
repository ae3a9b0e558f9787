#include "generator/strategies/boundary_walk.hpp"

#include "core/json/pointer.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_slots_walked = 200;
constexpr int last_opening_round = 1;
constexpr int last_round = 3;

}  // namespace

bool is_worth_varying(const Slot& slot, const Operation& operation, const World& world) {
  const bool guarded = !is_read_method(operation.method) && world.policy.level_for(operation) < Writes::all;
  return !slot.in_path() || !guarded || slot.shape.choices;
}

std::vector<BoundaryWalk::Stop> BoundaryWalk::stops_of_round(int round, const Operation& operation,
                                                             Random& random) const {
  std::vector<Stop> stops;
  for (const Variation& variation : all_variations()) {
    for (std::size_t slot = 0; variation.round == round && slot < slots_.size(); ++slot)
      stops.push_back({slot, &variation});
  }
  if (round == 0 && !is_read_method(operation.method)) {
    // On a large API few walks get far. Operations share their parsers, so together they try all damage
    // early.
    stops.push_back({.damage = &random.pick(damage_for(operation))});
  } else if (round == 1) {
    stops.emplace_back();
    for (std::size_t content = 1; content < operation.bodies.size(); ++content)
      stops.push_back({.content = content});
  } else if (round == 2) {
    for (const Damage& damage : damage_for(operation)) stops.push_back({.damage = &damage});
  }
  return stops;
}

void BoundaryWalk::plan(const Case& base, const World& world) {
  const Operation& operation = *base.operation;
  donor_ = ValueMaker(world.random, world.today, {1, 0, 0}, base.marker).make_inputs(operation);
  slots_ = slots_of(operation, donor_);
  std::erase_if(slots_, [&](const Slot& slot) {
    const std::string last = pointer_steps(slot.pointer).back();
    const bool later_item = find_at(donor_.values, pointer_parent(slot.pointer))->is_array() && last != "0";
    return later_item || !is_worth_varying(slot, operation, world);
  });
  std::ranges::stable_sort(slots_, {},
                           [](const Slot& slot) { return std::ranges::count(slot.pointer, '/'); });
  slots_.resize(std::min(slots_.size(), most_slots_walked));

  stops_.clear();
  for (int round = 0; round <= last_round; ++round) {
    std::vector<Stop> stops = stops_of_round(round, operation, world.random);
    world.random.shuffle(stops);
    stops_.insert(stops_.end(), stops.begin(), stops.end());
    if (round == last_opening_round) opening_stops_ = stops_.size();
  }
  next_ = 0;
  ++passes_;
}

void BoundaryWalk::step(Case& base, const World& world, Keep keep) {
  ValueMaker maker(world.random, world.today, fill::least, base.marker);
  while (pending_.empty()) {
    if (next_ == stops_.size()) plan(base, world);
    const Stop& stop = stops_[next_++];
    if (stop.variation == nullptr) {
      base.damage = stop.damage;
      if (stop.content) {
        base.inputs.content = *stop.content;
        base.inputs.values["body"] = maker.make(Shape::of(base.operation->bodies[*stop.content].schema), "");
      }
      return;
    }
    const Slot& slot = slots_[stop.slot];
    const Json* accepted = find_at(base.inputs.values, slot.pointer);
    const Json& made = *find_at(donor_.values, slot.pointer);
    for (auto& value : stop.variation->replacements(
             slot, accepted != nullptr && type_of(*accepted) == type_of(made) ? *accepted : made, maker,
             keep)) {
      if (value || accepted != nullptr || slot.required) pending_.push_back({slot.pointer, std::move(value)});
    }
    std::ranges::reverse(pending_);
  }
  apply_edit(base.inputs.values, pending_.back(), donor_.values);
  base.varied = pending_.back().pointer;
  pending_.pop_back();
  world.marker.renew(base.inputs.values, base.marker);
}

bool BoundaryWalk::is_opening() const {
  return passes_ == 0 || (passes_ == 1 && next_ < opening_stops_ + (pending_.empty() ? 0 : 1));
}

double BoundaryWalk::unwalked() const {
  if (passes_ != 1) return passes_ == 0 ? 1 : 0;
  return static_cast<double>(stops_.size() - next_) / static_cast<double>(stops_.size());
}

}  // namespace unrest
