#include "generator/state/endings.hpp"

#include <utility>

namespace unrest {
namespace {

constexpr std::size_t most_endings = 500;

}  // namespace

void Endings::add(const Thing& ended, std::shared_ptr<const Deed> ending) {
  if (ended.creation == nullptr) return;
  endings_.push_back({ended.creation->number, std::move(ending)});
  if (endings_.size() > most_endings) endings_.pop_front();
}

Deeds Endings::undoing(const DeedsInOrder& deeds, std::uint64_t moment) const {
  Deeds found;
  for (const auto& [creation, deed] : endings_) {
    if (deed->number < moment && deeds.contains(creation)) found.push_back(deed);
  }
  return found;
}

std::optional<Draft> deletion_of(const Thing& thing) {
  const Operation* deleter = thing.kind->deleter;
  if (deleter == nullptr || thing.creation == nullptr ||
      std::cmp_not_equal(std::ranges::count(deleter->path, '{'), thing.keys.size()))
    return std::nullopt;
  Draft deletion{.operation = deleter, .user = thing.creation->user};
  for (std::size_t key = 0; key < thing.keys.size(); ++key) {
    const Parameter& parameter = deleter->parameters.at(key);
    deletion.inputs.set(parameter, thing.keys[key]);
    deletion.uses.emplace_back(parameter.pointer(), thing.provenance.at(key));
  }
  return deletion;
}

}  // namespace unrest
