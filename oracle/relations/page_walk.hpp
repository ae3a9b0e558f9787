#pragma once

#include "core/random.hpp"
#include "oracle/relations/listing.hpp"
#include "oracle/relations/relation.hpp"

namespace unrest {

// Reads a list in small pages from its start. Put together, they must be the start of the baseline.
class PageWalk {
 public:
  // Nothing if the list cannot be paged, or is too short to fill two pages.
  static std::optional<PageWalk> over(const Baseline& baseline, const ListControls& controls, Random& random);

  // In pages of that size, for a list whose controls have paging and a size.
  PageWalk(const Baseline& baseline, const ListControls& controls, std::size_t size);

  std::string expression() const;
  // The parameters of the next page by name; null once the walk is over.
  const Json& next() const { return next_; }
  void take(const Listing& page);
  const std::optional<RelationTrial>& trial() const { return trial_; }

 private:
  void ask(Json position);
  void ask_for_page();
  void advance(const Listing& page);
  bool is_explained_by_ties(const Listing& page) const;
  void conclude(std::string breach);

  const Baseline* baseline_;
  const Parameter* size_parameter_;
  Paging paging_;
  std::size_t size_;
  Json next_;
  std::size_t pages_ = 0;
  std::size_t seen_ = 0;    // items
  std::string short_page_;  // the breach, should a page that was not full turn out to be the last
  std::optional<RelationTrial> trial_;
};

}  // namespace unrest
