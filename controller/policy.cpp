#include "controller/policy.hpp"

#include <algorithm>

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration first_restart_delay = 100ms;
constexpr Duration longest_restart_delay = 60s;
constexpr Duration longest_delay_after_kill = 2s;
constexpr Duration life_that_forgives = 60s;
constexpr int crashes_that_show = 4;
constexpr int most_delay_doublings = 10;

}  // namespace

Duration BackOff::after_crash(Duration lifetime, bool by_itself) {
  if (lifetime >= life_that_forgives) forgive();
  const Duration delay = first_restart_delay * (1 << std::min(crashes_in_a_row_++, most_delay_doublings));
  return std::min(delay, by_itself ? longest_restart_delay : longest_delay_after_kill);
}

bool BackOff::keeps_crashing() const {
  return crashes_in_a_row_ >= crashes_that_show;
}

std::ptrdiff_t room_for_bots(const Worker& self, std::size_t roster_size, const std::vector<Worker>& workers,
                             const std::vector<BotRecord>& bots) {
  std::vector<std::string> others;
  for (const Worker& worker : workers) {
    if (worker.roster == self.roster && worker.id != self.id) others.push_back(worker.id);
  }
  const auto share = static_cast<std::ptrdiff_t>((roster_size + others.size()) / (others.size() + 1));
  const auto room_of = [&](const std::string& id) {
    return share - std::ranges::count(bots, id, &BotRecord::worker);
  };
  std::ptrdiff_t room_elsewhere = 0;
  for (const std::string& other : others) room_elsewhere += std::max<std::ptrdiff_t>(room_of(other), 0);
  return std::max(room_of(self.id), -room_elsewhere);
}

int leaving_order(std::string_view kind) {
  return kind == "tester" ? 0 : kind == "collector" ? 1 : 2;
}

}  // namespace unrest
