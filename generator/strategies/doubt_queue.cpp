#include "generator/strategies/doubt_queue.hpp"

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "generator/cases/slots.hpp"
#include "generator/strategies/memory.hpp"
#include "generator/values/numbers.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

// Asking the miner costs as much as some dozens of requests.
constexpr std::size_t turns_between_askings = 12;
constexpr double share_with_unusual_texts = 0.4;
constexpr long double large_ordinary_number = 100'000;
constexpr std::size_t long_ordinary_list = 8;

// Each keeps the text whole, since it may hold the run's marker.
std::vector<Json> unusual_forms_of(const std::string& text) {
  return {"Ab CD " + text,      " " + text + " ",    text + ", & co. (no. 2)",
          text + " Ünïcödé 中", "7" + text + "_X-9", " Two  Spaces " + text + " É "};
}

std::vector<Json> extremes_for(const Slot& slot, ValueMaker& maker) {
  const Shape& shape = slot.shape;
  if (shape.likely_types() == type::array) {
    std::vector<Json> lists;
    for (const std::size_t size :
         {shape.item_count.least, std::min(shape.item_count.most, long_ordinary_list)}) {
      Shape sized = shape;
      sized.item_count = {size, size};
      sized.examples.clear();
      Json& list = lists.emplace_back(maker.make(sized, slot.name));
      if (!list.empty() && list[0].is_string())
        lists.push_back(Json::array({maker.random().pick(unusual_forms_of(string_of(list[0])))}));
    }
    return lists;
  }
  const bool whole = (shape.types & type::fraction) == 0;
  const long double least = shape.minimum ? std::max(shape.minimum->value, -large_ordinary_number) : -1;
  return {nearest_number(shape, whole, least), nearest_number(shape, whole, 0),
          nearest_number(shape, whole, 1), nearest_number(shape, whole, large_ordinary_number)};
}

std::vector<Json> answers_to(const Doubt& doubt, const Slot& slot, const Json& made, ValueMaker& maker) {
  switch (doubt.change) {
    case Doubt::Change::choice: return {doubt.value};
    case Doubt::Change::extreme: return extremes_for(slot, maker);
    case Doubt::Change::unusual: return unusual_forms_of(plain_text(made));
    default: return {made};
  }
}

// Names and free text all hold the request's marker, and so would seem to be one another's copies.
void make_texts_differ(Case& subject, Random& random) {
  for (const Slot& slot : slots_of(*subject.operation, subject.inputs)) {
    Json& value = *find_at(subject.inputs.values, slot.pointer);
    if (slot.in_path() || value != subject.marker) continue;
    Json longer = subject.marker + random.text(2);
    if (fit_of(slot.declared, longer, Role::request) == Fit::yes) value = std::move(longer);
  }
}

// Whatever an API trims, folds or collapses, at any depth. Ids, and texts that have a form to keep, are
// spared.
void make_texts_unusual(Case& subject, Random& random) {
  for (const Slot& slot : slots_of(*subject.operation, subject.inputs)) {
    Json& value = *find_at(subject.inputs.values, slot.pointer);
    if (!slot.in_body() || !value.is_string() || slot.shape.is_binary() || is_id_name(slot.name) ||
        has(subject.references, slot.pointer) || random.chance(0.5))
      continue;
    Json unusual = random.pick(unusual_forms_of(string_of(value)));
    if (fit_of(slot.declared, unusual, Role::request) != Fit::yes) continue;
    value = std::move(unusual);
    subject.ordinary = false;
  }
}

}  // namespace

void DoubtQueue::aim(Case& subject, const World& world) {
  if (world.random.chance(share_with_unusual_texts)) make_texts_unusual(subject, world.random);
  make_texts_differ(subject, world.random);
  if (turns_to_wait_ > 0) --turns_to_wait_;
  if (pending_.empty() && turns_to_wait_ == 0 && has_source()) {
    pending_ = source_();
    world.random.shuffle(pending_);
    open_ = !pending_.empty();
    turns_to_wait_ = turns_between_askings;
  }
  if (pending_.empty()) return;
  const Doubt doubt = std::move(pending_.back());
  pending_.pop_back();
  if (doubt.change == Doubt::Change::absent) {
    if (erase_at(subject.inputs.values, doubt.pointer)) subject.varied = doubt.pointer;
    return;
  }

  ValueMaker maker = maker_for(subject, world, {1, 0, 0.2});
  const Inputs donor = maker.make_inputs(*subject.operation);
  const std::vector<Slot> slots = slots_of(*subject.operation, donor);
  const auto slot = std::ranges::find(slots, doubt.pointer, &Slot::pointer);
  if (slot == slots.end() || slot->in_path() || donor.content != subject.inputs.content) return;
  std::vector<Json> values = answers_to(doubt, *slot, *find_at(donor.values, slot->pointer), maker);
  std::erase_if(values,
                [&](const Json& value) { return fit_of(slot->declared, value, Role::request) != Fit::yes; });
  if (values.empty()) return;
  apply_edit(subject.inputs.values, {slot->pointer, world.random.pick(values)}, donor.values);
  subject.ordinary = false;
  if (doubt.change != Doubt::Change::fresh) subject.varied = slot->pointer;
}

}  // namespace unrest
