#include "bots/reporter/alerts/planner.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

// Oracles that break within the first of these are taken for one bug, and within the second if they have an
// operation or a field in common.
constexpr Duration broken_at_once = std::chrono::seconds(10);
constexpr Duration broken_in_turn = std::chrono::hours(1);

Instant onset_of(const Fault& fault) {
  return std::max(fault.watch.since, fault.first_seen);
}

// The last name of each path in its message: "total" of response.order.total.
std::set<std::string> fields_named_by(const Fault& fault) {
  const auto in_name = [](char c) { return is_alphanumeric(c) || c == '_'; };
  std::set<std::string> fields;
  const std::vector<std::string> pieces = split(fault.message, ".");
  for (std::size_t index = 1; index < pieces.size(); ++index) {
    const std::string& piece = pieces[index];
    const auto end = std::ranges::find_if_not(piece, in_name);
    const bool is_last = end == piece.end() ? index + 1 == pieces.size() : *end != '[';
    if (is_last && end != piece.begin() && !is_digit(piece.front())) fields.emplace(piece.begin(), end);
  }
  return fields;
}

// What holds up one method of a path holds up the others, and an overload holds up every path at once.
bool is_held_up_alike(const Fault& fault, const Fault& told, Duration apart) {
  return is_one_of(fault.check, {"slow_answer", "no_answer"}) && fault.check == told.check &&
         (apart <= broken_at_once ||
          cut(fault.operations.front(), " ").second == cut(told.operations.front(), " ").second);
}

bool shares_cause(const Fault& fault, const Fault& told) {
  // An error is never hidden behind a warning.
  if (fault.severity > told.severity || told.fixed || told.watch.muted) return false;
  const Duration apart = std::chrono::abs(onset_of(fault) - onset_of(told));
  if (apart > broken_in_turn) return false;
  if (!breaks_oracle(fault)) return is_held_up_alike(fault, told, apart);
  if (!breaks_oracle(told) && fault.severity == Severity::error) return false;
  const bool same_operation =
      std::ranges::find_first_of(fault.operations, told.operations) != fault.operations.end();
  if (!breaks_oracle(told)) return same_operation && apart <= broken_at_once;
  const std::set<std::string> fields = fields_named_by(fault);
  return apart <= broken_at_once || same_operation ||
         std::ranges::find_first_of(fields, fields_named_by(told)) != fields.end();
}

void add_to_notice(std::vector<FaultNotice>& notices, FaultNotice::Kind kind, const Fault& fault) {
  const auto found = std::ranges::find(notices, fault.watch.alert, &FaultNotice::key);
  FaultNotice& notice =
      found != notices.end() ? *found : notices.emplace_back(FaultNotice{kind, fault.watch.alert});
  notice.ids.insert(contains(notice.key, ":" + fault.id + ":") ? notice.ids.begin() : notice.ids.end(),
                    fault.id);
}

}  // namespace

std::vector<FaultNotice> plan_notices(const std::string& api, std::vector<Fault> faults,
                                      const std::function<bool(const Fault&)>& is_excused) {
  std::ranges::stable_sort(faults, std::greater(), &Fault::severity);
  std::vector<FaultNotice> notices;
  for (Fault& fault : faults) {
    const Watch& watch = fault.watch;
    const bool matters = fault.severity == Severity::error || breaks_oracle(fault);
    if (!matters || !watch.confirmed || fault.fixed || watch.muted || !watch.alert.empty() ||
        is_excused(fault))
      continue;
    const auto kin = std::ranges::find_if(
        faults, [&](const Fault& told) { return !told.watch.alert.empty() && shares_cause(fault, told); });
    fault.watch.alert = kin != faults.end() ? kin->watch.alert
                                            : fmt::format("{}:{}:{}", api, fault.id,
                                                          onset_of(fault).time_since_epoch().count());
    add_to_notice(notices, kin != faults.end() ? FaultNotice::Kind::joined : FaultNotice::Kind::opened,
                  fault);
  }

  // One that has come back but is not confirmed holds the notice up too: its bug may never have gone.
  std::set<std::string> lasting;
  for (const Fault& fault : faults) {
    if (!fault.fixed) lasting.insert(fault.watch.alert);
  }
  for (const Fault& fault : faults) {
    if (!fault.watch.alert.empty() && !lasting.contains(fault.watch.alert))
      add_to_notice(notices, FaultNotice::Kind::fixed, fault);
  }
  return notices;
}

}  // namespace unrest
