#include "dashboard/api/routes/routes.hpp"
#include "dashboard/api/standing.hpp"

namespace unrest::dashboard {
namespace {

constexpr std::array<std::string_view, 3> order_names = {"work", "pause", "stop"};
constexpr std::pair<std::string_view, Orders> bot_actions[] = {
    {"start", Orders::work}, {"resume", Orders::work}, {"pause", Orders::pause}, {"stop", Orders::stop}};

Json bot_as_json(const BotRecord& bot) {
  const bool held = !bot.worker.empty();
  return {{"api", bot.api},
          {"name", bot.name},
          {"kind", bot.kind},
          {"state", state_of(bot)},
          {"orders", order_names.at(static_cast<std::size_t>(bot.orders))},
          {"held", held},
          {"activity", held ? bot.activity : ""},
          {"pid", held && bot.pid != 0 ? Json(bot.pid) : Json()},
          {"restarts", bot.restarts},
          {"since", time_as_json(held ? bot.since : Instant())}};
}

// Testers first.
std::vector<BotRecord> bots_asked_for(const Inquiry& inquiry) {
  const std::vector<Target> targets = inquiry.apis();
  std::vector<BotRecord> bots = inquiry.view.store().fleet().bots();
  std::erase_if(bots, [&](const BotRecord& bot) {
    return std::ranges::find(targets, bot.api, &Target::api) == targets.end() ||
           !inquiry.allows("name", bot.name);
  });
  std::ranges::stable_sort(bots, {},
                           [](const BotRecord& bot) { return std::pair(bot.api, bot.kind != "tester"); });
  return bots;
}

BotRecord the_bot_named(const Inquiry& inquiry) {
  const std::vector<BotRecord> bots = bots_asked_for(inquiry);
  if (bots.empty() || bots.front().name != inquiry.text("name")) throw not_found("bot", inquiry.text("name"));
  if (bots.size() > 1) throw needs_api();
  return bots.front();
}

}  // namespace

Json list_bots(const Inquiry& inquiry) {
  return inquiry.page("bots", bots_asked_for(inquiry), bot_as_json);
}

Json order_bot(const Inquiry& inquiry) {
  const BotRecord bot = the_bot_named(inquiry);
  const std::string action = inquiry.text("action");
  Fleet& fleet = inquiry.view.store().fleet();
  const auto* order = std::ranges::find_if(bot_actions, [&](const auto& row) { return row.first == action; });
  if (order != std::end(bot_actions)) {
    fleet.order(bot.api, bot.name, order->second);
  } else if (action != "run") {
    throw not_found("action", action);
  } else if (bot.kind != "tester" || bot.orders != Orders::work) {
    throw Refusal(409, "only a tester that is neither paused nor stopped can be asked to run");
  } else {
    fleet.ask_to_run(bot.api, bot.name);
  }
  return bot_as_json(the_bot_named(inquiry));
}

}  // namespace unrest::dashboard
