#include "cli/setup/known_faults.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "cli/setup/files.hpp"
#include "cli/setup/selection.hpp"
#include "cli/terminal/advice.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// A rule may name a check by its alias, and an operation by its id.
Waiver with_own_names(Waiver rule, const Api& api) {
  const std::set<std::string> operations = operations_named(api, rule.operations, rule.where);
  rule.operations.assign(operations.begin(), operations.end());
  if (rule.check.empty()) return rule;
  if (const auto chosen = CheckSet::select({rule.check}, {}); !chosen)
    throw Fatal({rule.where, chosen.problem().message, chosen.problem().remedy});
  const auto check = std::ranges::find(all_checks(), rule.check, &Check::alias);
  if (check != all_checks().end()) rule.check = check->name;
  if (rule.check == "all") rule.check.clear();
  return rule;
}

bool is_same_path(const std::filesystem::path& left, const std::filesystem::path& right) {
  std::error_code error;
  return weakly_canonical(absolute(left, error), error) == weakly_canonical(absolute(right, error), error);
}

}  // namespace

KnownFaults::KnownFaults(const Options& options, const ApiConfig& config, const Api& api, Instant now)
    : path_(options.baseline.empty() ? config.baseline : options.baseline),
      adds_(options.baseline_update),
      prunes_(options.baseline_prune),
      checks_(*CheckSet::select(config.checks, config.exclude_checks)),
      today_(std::chrono::floor<std::chrono::days>(now)) {
  for (const Waiver& rule : config.ignore) rules_.push_back(with_own_names(rule, api));
  if (path_.empty() && (adds_ || prunes_))
    throw Fatal(
        {adds_ ? "--baseline-update" : "--baseline-prune", "there is no baseline", "pass --baseline FILE"});
  if (path_.empty()) return;
  if (std::ranges::any_of(options.reports, [&](const std::string& report) {
        return is_same_path(cut(report, "=").second, path_);
      }))
    throw Fatal({"--report", "the report would replace the baseline", "give another path"});
  std::error_code error;
  is_first_use_ = !std::filesystem::exists(path_, error);
  if (!is_first_use_) baseline_ = *read_baseline(path_, *read_file(path_));
  adds_ = adds_ || is_first_use_;
  if (const auto problem = (adds_ || prunes_) && !options.dry_run ? check_writable(path_) : std::nullopt)
    throw Fatal(*problem);
}

std::size_t KnownFaults::count_new(const FaultBook& book, Severity least) {
  const std::size_t all = least == Severity::error ? book.count(least) : book.size();
  if (std::exchange(faults_counted_, all) == all) return new_faults_;
  new_faults_ = static_cast<std::size_t>(std::ranges::count_if(book.faults(), [&](const Fault& fault) {
    return fault.severity >= least && !excuse_for(fault, baseline_, rules_, today_);
  }));
  return new_faults_;
}

void KnownFaults::update(const Report& report) {
  // That a fault did not show says something only where it had its chance.
  const auto seems_fixed = [&](const Waiver& entry) {
    const auto operation =
        std::ranges::find(report.operations, entry.operations.front(), &OperationReport::name);
    return std::ranges::find(report.faults, entry.id, &Fault::id) == report.faults.end() &&
           checks_.includes(entry.check) && operation != report.operations.end() &&
           operation->tally.successes > 0;
  };
  const std::size_t dropped = prunes_ ? std::erase_if(baseline_, seems_fixed) : 0;
  // An entry would outlast the rule that ignores its fault.
  std::vector<Fault> faults = adds_ ? report.faults : std::vector<Fault>();
  std::erase_if(faults, [&](const Fault& fault) { return excuse_for(fault, {}, rules_, Day()).has_value(); });
  changes_ = {add_to_baseline(baseline_, faults), dropped};
}

void KnownFaults::apply(Report& report, bool ran_in_full) {
  const bool tested = (report.count_reached() > 0 || !report.faults.empty()) && !was_turned_away(report);
  if ((adds_ || prunes_) && ran_in_full && tested) update(report);
  for (const Fault& fault : report.faults) {
    if (auto excuse = excuse_for(fault, baseline_, rules_, today_))
      report.known[fault.id] = std::move(*excuse);
  }
  for (const std::vector<Waiver>* waivers : {&rules_, &baseline_}) {
    for (const Waiver& waiver : *waivers) {
      if (!has_expired(waiver, today_)) continue;
      report.notes.push_back({"expired_rule", join(waiver.operations, ", "),
                              fmt::format("{}: it expired on {}{}", waiver.where, waiver.expires,
                                          waiver.reason.empty() ? "" : " (" + waiver.reason + ")")});
    }
  }
}

bool KnownFaults::save(Terminal& terminal) const {
  if (!adds_ && !prunes_) return true;
  if (!changes_) {
    print_problem({path_, "the baseline was not written, since the run could not test in full"}, "warning");
    return true;
  }
  const auto [added, dropped] = *changes_;
  if (const auto problem = is_first_use_ || added + dropped > 0 ? write_file(path_, write_baseline(baseline_))
                                                                : std::nullopt) {
    print_problem(*problem);
    return false;
  }
  terminal.line(
      is_first_use_
          ? fmt::format("Wrote the baseline {} with {}. Commit it, and only new faults will fail.", path_,
                        counted(added, "fault"))
          : fmt::format("The baseline {} gained {} and lost {}.", path_, counted(added, "fault"), dropped));
  return true;
}

}  // namespace unrest
