#pragma once

#include <bitset>
#include <functional>
#include <optional>
#include <string_view>

#include "core/problem.hpp"
#include "core/time.hpp"

namespace unrest {

// How far a place's clocks are ahead of UTC at a moment.
using Zone = std::function<Duration(Instant)>;

// The five fields of a crontab line, or a word such as @daily.
class Cron {
 public:
  static Result<Cron> parse(std::string_view text);

  // The first of its minutes that starts after `moment`. An hour that the clocks skip has none, and one that
  // they repeat has its minutes twice.
  Instant next(Instant moment, const Zone& zone) const;

 private:
  using Field = std::bitset<64>;
  bool takes_day(Day day) const;

  Field minutes_;
  Field hours_;
  Field days_;
  Field months_;
  Field weekdays_;
  bool either_day_ = false;  // both kinds of day are named, and then one is enough
};

}  // namespace unrest
