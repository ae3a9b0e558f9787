// Numbers and times in order. Unrelated ones are in order all the time, so only names can propose a pair.

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

// Pairs are sought among so many of a row's fields of one sort.
constexpr std::size_t max_compared_fields = 48;

template <class Test>
Hypothesis::Fields some_of(const Hypothesis::Fields& fields, Test test) {
  Hypothesis::Fields chosen;
  for (const Field* field : fields) {
    if (chosen.size() < max_compared_fields && test(*field)) chosen.push_back(field);
  }
  return chosen;
}

Hypothesis::Fields lists_in(const Meeting& meeting) {
  return some_of(meeting.own, [](const Field& field) { return field.reading == Reading::list; });
}

// A number that is a list's size, or that the size stays within.
class Capacity : public Hypothesis {
 public:
  enum class Sort { count, total, limit };

  Capacity(const Field* number, const Field* list, Sort sort) : Hypothesis({number, list}), sort_(sort) {}

  Claims conclude(const Setting& setting) const override {
    // Only meeting at several sizes shows that the two have to do with each other.
    if (!subject().is_measurable() || sizes_met_.count() < 2) return {};
    const std::string number = as_number(subject());
    const std::string size = as_number(other());
    // A total is the size only until a page is full.
    const bool may_exceed = sort_ == Sort::limit || (sort_ == Sort::total && !is_whole_list(setting));
    if (!exceeded_ && !may_exceed) return {{number + " == " + size, odds::good, witnesses()}};
    const bool may_be_zero =
        sort_ == Sort::limit && subject().is_amount() &&
        (lifted_ || !subject().shape.minimum || subject().shape.minimum->admits_from_below(0));
    return {{fmt::format("{}{} <= {}", may_be_zero ? number + " <= 0 || " : "", size, number), odds::strong,
             witnesses()}};
  }

 private:
  bool is_whole_list(const Setting& setting) const {
    const auto pages = [](const auto& member) { return member.second->is(role::paging | role::count); };
    return !setting.has_input(role::paging) && std::ranges::none_of(subject().holder->members, pages);
  }

  Outcome test(const Row& row) override {
    const double number = subject().cell.number;
    const double size = other().cell.number;
    if (sort_ == Sort::limit && subject().is_amount() && number <= 0) {
      lifted_ = true;
      return {};
    }
    if (!(size <= number)) return broken();
    exceeded_ = exceeded_ || size < number;
    const bool met = size == number && size > 0;
    if (met) sizes_met_.add(other().cell.hash);
    return witnessed(mix(row.occasion, row.entity), met);
  }

  Sort sort_;
  bool exceeded_ = false;
  bool lifted_ = false;
  Distinct sizes_met_;
};

// A filter such as "min_price" or "since".
class Range : public Hypothesis {
 public:
  Range(const Field* field, const Field* input, int side) : Hypothesis({field, input}), side_(side) {}

  Claims conclude(const Setting& /*setting*/) const override {
    if (!subject().is_measurable() || !other().is_measurable()) return {};
    const std::string bound = as_number(other());
    const bool may_be_zero = other().is_amount() && side_ > 0;
    return {{fmt::format("{}{} {} {}", may_be_zero ? bound + " == 0 || " : "", as_number(subject()),
                         side_ < 0 ? ">=" : "<=", bound),
             odds::good, witnesses()}};
  }

 private:
  Outcome test(const Row& row) override {
    // Many servers take a zero for no maximum.
    if (other().is_amount() && side_ > 0 && other().cell.number == 0) return {};
    const double value = subject().cell.number * side_;
    const double bound = other().cell.number * side_;
    if (!(value <= bound)) return broken();
    farthest_ = std::max(farthest_, value);
    // It is evidence only if some item is known that the bound shuts out.
    return witnessed(row.request, farthest_ > bound);
  }

  int side_;
  double farthest_ = -std::numeric_limits<double>::infinity();
};

class Order : public Hypothesis {
 public:
  Order(const Field* low, const Field* high, bool by_name) : Hypothesis({low, high}), by_name_(by_name) {}

  Claims conclude(const Setting& setting) const override {
    if (!subject().is_measurable() || !other().is_measurable()) return {};
    const int ours = (setting.is_ours(subject()) ? 1 : 0) + (setting.is_ours(other()) ? 1 : 0);
    // One of ours against the server's clock shows only what we chose; two, that it may refuse the reverse.
    if (ours == 1 || (ours == 2 && !by_name_)) return {};
    const double belief = ours == 2 ? odds::weak : by_name_ ? odds::good : odds::even;
    return {{as_number(subject()) + " <= " + as_number(other()), belief, witnesses()}};
  }

 private:
  Outcome test(const Row& row) override {
    const double low = subject().cell.number;
    const double high = other().cell.number;
    if (!(low <= high)) return broken();
    // Without the names' word for it, the two must differ, and overlap so that other pairings would fail.
    greatest_low_ = std::max(greatest_low_, low);
    least_high_ = std::min(least_high_, high);
    return witnessed(row.entity_of(subject()), by_name_ || (low < high && greatest_low_ > least_high_));
  }

  bool by_name_;
  double greatest_low_ = -std::numeric_limits<double>::infinity();
  double least_high_ = std::numeric_limits<double>::infinity();
};

bool may_count(const Field& number, const Field& list) {
  if (std::ranges::any_of(number.words, names_a_subject)) return share_a_subject(number.words, list.words);
  return number.holder == list.holder || (number.scope->parent == nullptr && list.depth <= 2);
}

// "shipped_at" tells of something that happened, after the thing was made.
bool follows_creation(const Field& low, const Field& high) {
  return !low.words.empty() && !high.words.empty() && low.words[0] == "created" &&
         is_one_of(high.words[0],
                   {"updated", "modified", "edited", "changed", "closed", "completed", "finished", "paid",
                    "shipped", "delivered", "cancelled", "canceled", "deleted", "expires"});
}

}  // namespace

void propose_counts(Meeting& meeting) {
  const auto numbers = some_of(meeting.own, [](const Field& field) {
    return field.is_amount() && field.holder != nullptr && field.is(role::count | role::total) &&
           !field.is(role::limit);
  });
  for (const Field* list : lists_in(meeting)) {
    for (const Field* number : numbers) {
      if (may_count(*number, *list) && meeting.is_first({number, list}))
        meeting.propose<Capacity>(number, list,
                                  number->is(role::total) ? Capacity::Sort::total : Capacity::Sort::count);
    }
    for (const Field* input : meeting.inputs) {
      const bool has_objects = input->reading == Reading::list && !input->cell.json->empty() &&
                               input->cell.json->front().is_object();
      if (has_objects && input->words == list->words && meeting.is_first({input, list}))
        meeting.propose<Capacity>(input, list, Capacity::Sort::count);
    }
  }
}

void propose_limits(Meeting& meeting) {
  if (meeting.scope.parent != nullptr) return;
  auto limits = some_of(meeting.inputs, [&](const Field& input) {
    return input.reading == Reading::list ? input.is(role::identifier) && meeting.setting.reads()
                                          : input.is_amount() && input.is(role::limit | role::count);
  });
  for (const Field* field : meeting.own) {
    if (field->is_amount() && field->is(role::limit)) limits.push_back(field);
  }
  for (const Field* list : lists_in(meeting)) {
    for (const Field* limit : limits) {
      if (meeting.is_first({limit, list})) meeting.propose<Capacity>(limit, list, Capacity::Sort::limit);
    }
  }
}

void propose_ranges(Meeting& meeting) {
  if (meeting.scope.parent == nullptr) return;
  for (const Field* input : meeting.inputs) {
    const bool is_moment = input->reading == Reading::moment;
    if (!is_moment && !input->is_amount()) continue;
    for (const Field* field : meeting.own) {
      if (!(is_moment ? field->reading == Reading::moment : field->is_amount()) ||
          !meeting.is_first({field, input}))
        continue;
      if (const int side = bounding_side(input->words, field->words, is_moment))
        meeting.propose<Range>(field, input, side);
    }
  }
}

void propose_orders(Meeting& meeting) {
  const auto moments =
      some_of(meeting.own, [](const Field& field) { return field.reading == Reading::moment; });
  const auto amounts = some_of(
      meeting.own, [](const Field& field) { return field.is_amount() && !field.is(role::identifier); });
  for (const Hypothesis::Fields* fields : {&moments, &amounts}) {
    for (const Field* low : *fields) {
      for (const Field* high : *fields) {
        if (low == high || low->holder != high->holder || !meeting.is_first({low, high})) continue;
        const bool by_name =
            names_in_order(low->words, high->words) || (fields == &moments && follows_creation(*low, *high));
        if (by_name || (fields == &moments && low->cell.number <= high->cell.number))
          meeting.propose<Order>(low, high, by_name);
      }
    }
  }
}

}  // namespace unrest::mining
