#include "bots/tester/lulls.hpp"

namespace unrest {
namespace {

constexpr Duration lull_poll = std::chrono::milliseconds(2);
// A creation that hangs is not worth stopping the others for.
constexpr Duration longest_wait_for_lull = std::chrono::seconds(2);

}  // namespace

bool Lulls::is_held(const Kind& kind) const {
  const auto hold = holds_.find(kind.index);
  return hold != holds_.end() && !hold->second.expired();
}

Task<Lulls::Hold> Lulls::hold_if_asked(const Kind* kind) {
  if (is_held(*kind) || asked_.erase(kind->index) == 0) co_return nullptr;
  const Hold hold = std::make_shared<const Kind*>(kind);
  holds_[kind->index] = hold;
  Clock& clock = session_.courier.clock();
  const Instant deadline = clock.now() + longest_wait_for_lull;
  while (!session_.inventory.lull_in(*kind)) {
    if (clock.now() >= deadline) co_return nullptr;
    co_await clock.sleep(lull_poll);
  }
  co_return hold;
}

Task<> Lulls::wait_out(const Operation* creator) {
  const std::vector<Yield>& yields = session_.world.model.part_of(*creator).yields;
  const auto must_wait = [&](const Yield& yield) { return is_held(*yield.kind); };
  while (std::ranges::any_of(yields, must_wait)) co_await session_.courier.clock().sleep(lull_poll);
}

}  // namespace unrest
