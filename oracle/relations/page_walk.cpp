#include "oracle/relations/page_walk.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/relations/likeness.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_walked_pages = 4;
// With pages of one, an offset cannot be told from a page number.
constexpr std::size_t smallest_walked_page = 2;
constexpr std::size_t page_sizes_to_try = 8;

}  // namespace

std::optional<PageWalk> PageWalk::over(const Baseline& baseline, const ListControls& controls,
                                       Random& random) {
  const std::size_t least = std::max(smallest_walked_page, static_cast<std::size_t>(controls.least_size));
  if (!controls.paging || controls.size == nullptr || baseline.ids().size() <= least) return std::nullopt;
  return PageWalk(baseline, controls,
                  least + random.below(std::min(page_sizes_to_try, baseline.ids().size() - least)));
}

PageWalk::PageWalk(const Baseline& baseline, const ListControls& controls, std::size_t size)
    : baseline_(&baseline),
      size_parameter_(controls.size),
      paging_(controls.paging.value_or(Paging())),
      size_(size) {
  // Position 1 is valid wherever counting starts, and its answer tells where that is.
  ask(paging_.style == Paging::Style::cursor ? Json() : Json(paging_.origin.value_or(1)));
}

std::string PageWalk::expression() const {
  return relation_expression("pages", {paging_.position->name, size_parameter_->name});
}

void PageWalk::ask(Json position) {
  next_ = {{size_parameter_->name, size_}};
  if (!position.is_null()) next_[paging_.position->name] = std::move(position);
}

void PageWalk::ask_for_page() {
  const std::size_t step = paging_.style == Paging::Style::page ? 1 : size_;
  ask(static_cast<std::size_t>(paging_.origin.value_or(0)) + pages_ * step);
}

void PageWalk::take(const Listing& page) {
  const Json asked = std::exchange(next_, nullptr);
  const std::vector<Json>& all = baseline_->ids();
  std::vector<Json> got = baseline_->ids_of(page.items);
  // A size that is not honoured leaves nothing to say of positions.
  if (got.size() > size_) return;
  if (!paging_.origin && paging_.style != Paging::Style::cursor) {
    paging_.origin = !got.empty() && got.front() == all.front() ? 1 : 0;
    if (paging_.origin == 0) return ask_for_page();
  }
  // Pages may be capped, or thinned after they were cut. Then only an early end is wrong.
  if (!short_page_.empty()) {
    if (got.empty()) conclude(short_page_);
    return;
  }
  const std::span<const Json> due = std::span(all).subspan(seen_, std::min(size_, all.size() - seen_));
  const std::string breach =
      fmt::format("expected {} for {}, but got {}", quote_evidence(Json::array_t(due.begin(), due.end())),
                  quote_evidence(asked), quote_evidence(got));
  got.resize(std::min(got.size(), due.size()));
  if (!std::equal(got.begin(), got.end(), due.begin())) {
    if (!is_explained_by_ties(page)) conclude(breach);
    return;
  }
  seen_ += got.size();
  ++pages_;
  if (got.size() < due.size() && paging_.style != Paging::Style::cursor) short_page_ = breach;
  advance(page);
}

void PageWalk::advance(const Listing& page) {
  const std::vector<Json>& all = baseline_->ids();
  if (short_page_.empty() && (seen_ == all.size() || pages_ == most_walked_pages)) return conclude("");
  if (paging_.style != Paging::Style::cursor) return ask_for_page();
  if (!page.cursor.is_null()) return ask(page.cursor);
  // With no cursor on the first page either, we may just not know where to find it.
  if (pages_ > 1)
    conclude(fmt::format("expected a page with {}, but got no cursor for it", quote_evidence(all[seen_])));
}

// A database may order ties differently for each size of page, and rows in any way if it is told no order.
bool PageWalk::is_explained_by_ties(const Listing& page) const {
  const Json& items = baseline_->items();
  bool has_order = false;
  for (const auto& [name, value] : members_of(items.front())) {
    const Trend trend = trend_of(items, name);
    has_order = has_order || trend == Trend::strict;
    bool ties = trend == Trend::with_ties || (trend == Trend::constant && looks_dated(value));
    for (std::size_t i = 0; ties && i < page.size() && seen_ + i < items.size(); ++i)
      ties = member(page.items[i], name) == member(items[seen_ + i], name);
    if (ties) return true;
  }
  const std::vector<Json> got = baseline_->ids_of(page.items);
  const bool shifted = got.size() > 1 && !std::ranges::search(baseline_->ids(), got).empty();
  return !has_order && !shifted;
}

void PageWalk::conclude(std::string breach) {
  const std::vector<Json> seen(baseline_->ids().begin(),
                               baseline_->ids().begin() + static_cast<std::ptrdiff_t>(seen_));
  trial_ = {.expression = expression(),
            .key = json_hash(Json::array({size_, seen})),
            .breach = std::move(breach),
            .promised = paging_.promised && pages_ > 0};
}

}  // namespace unrest
