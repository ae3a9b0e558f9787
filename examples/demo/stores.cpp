#include <algorithm>
#include <array>
#include <cstdlib>

#include "examples/demo/handlers.hpp"

// The store finder. It has two rules between its parameters that the document does not state.
namespace unrest::demo {
namespace {

constexpr int usual_radius = 100;

struct Branch {
  std::string_view town;
  int kilometre;  // all lie along one road
  int opens;
  int closes;
  bool cafe;
};

constexpr auto shop_branches = std::to_array<Branch>({
    {"Bath", 0, 9, 18, true},
    {"Hay-on-Wye", 95, 10, 17, false},
    {"Sedbergh", 330, 10, 16, false},
    {"York", 390, 8, 20, true},
    {"Wigtown", 520, 11, 15, true},
});

// The shop's clock says nothing of the time of day, so it is always noon.
constexpr int hour_now = 12;

bool is_wanted(const Branch& branch, const Json& wishes) {
  const auto* near = std::ranges::find(shop_branches, text_member(wishes, "near"), &Branch::town);
  if (near != shop_branches.end() &&
      std::abs(near->kilometre - branch.kilometre) > wishes.value("radius", usual_radius))
    return false;
  const int hour = wishes.value("open_at", hour_now);
  const bool must_be_open = wishes.contains("open_at") || wishes.value("open_now", false);
  if (must_be_open && (hour < branch.opens || hour >= branch.closes)) return false;
  return wishes.value("cafe", branch.cafe) == branch.cafe;
}

Response find_stores(Call& call) {
  const Json& wishes = call.parameters;
  if (wishes.contains("radius") && !wishes.contains("near")) return refusal(400, {{"radius", "needs near"}});
  if (wishes.contains("open_at") && wishes.contains("open_now"))
    return refusal(400, {{"open_at", "cannot be combined with open_now"}});
  Json found = Json::array();
  for (const Branch& branch : shop_branches) {
    if (!is_wanted(branch, wishes)) continue;
    found.push_back(
        {{"town", branch.town}, {"opens", branch.opens}, {"closes", branch.closes}, {"cafe", branch.cafe}});
  }
  return answer(found);
}

constexpr auto store_table = std::to_array<Handler>({{"findStores", find_stores}});

}  // namespace

std::span<const Handler> store_handlers() {
  return store_table;
}

}  // namespace unrest::demo
