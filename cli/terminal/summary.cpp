#include "cli/terminal/summary.hpp"

#include <fmt/format.h>

#include "bots/reporter/formats/remarks.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// The rest is for the report: a summary that scrolls for pages is not read.
constexpr std::size_t most_errors_shown = 40;
constexpr std::size_t most_warnings_shown = 10;
constexpr std::size_t most_rows_shown = 8;
constexpr std::size_t longest_curl_shown = 3000;

void print_rows(Terminal& terminal, const std::string& heading, const std::vector<std::string>& rows) {
  if (rows.empty()) return;
  terminal.line();
  terminal.line(heading, Tone::strong);
  for (std::size_t i = 0; i < std::min(rows.size(), most_rows_shown); ++i) terminal.line("  " + rows[i]);
  if (rows.size() > most_rows_shown)
    terminal.line(fmt::format("  and {} more; --report json=PATH lists them", rows.size() - most_rows_shown),
                  Tone::faint);
}

void print_fault(Terminal& terminal, const Fault& fault, const CurlOptions& options) {
  const std::size_t others = fault.operations.size() - 1;
  terminal.line();
  terminal.add(name_of(fault.severity), fault.severity == Severity::error ? Tone::bad : Tone::warning)
      .add(" " + fault.operations.front(), Tone::strong)
      .add(others == 0   ? ""
           : others == 1 ? " and " + fault.operations.back()
                         : fmt::format(" and {} more", others))
      .line(fmt::format("  {}, {}, {}", fault.check, fault.id, counted(fault.count, "time")), Tone::faint);
  terminal.line("  " + fault.message);
  for (const std::string& remark : remarks_on(fault)) terminal.line("  " + remark);
  const std::string curl = curl_line(fault.steps, options);
  terminal.line("  " + (curl.size() <= longest_curl_shown
                            ? curl
                            : "(its curl line is too long to show; --report json=PATH has it)"),
                Tone::faint);
}

void print_faults(Terminal& terminal, const Report& report, Severity severity, std::size_t most) {
  std::size_t count = 0;
  for (const Fault& fault : report.faults) {
    if (fault.severity == severity && !report.known.contains(fault.id) && ++count <= most)
      print_fault(terminal, fault, report.curl);
  }
  if (count <= most) return;
  terminal.line();
  terminal.line(
      fmt::format("and {} more; --report json=PATH has them all", counted(count - most, name_of(severity))),
      Tone::strong);
}

void print_learned_rules(Terminal& terminal, const Report& report) {
  std::vector<std::string> rows;
  rows.reserve(report.dependencies.size());
  for (const LearnedRule& learned : report.dependencies)
    rows.push_back(learned.operation + "  " + learned.rule);
  print_rows(terminal, "Rules that the API enforces and the document lacks (--report overlay=PATH adds them)",
             rows);
  if (report.lessons_recalled == 0) return;
  terminal.line();
  terminal.line(fmt::format("What earlier runs learned of {} carried over from the store.",
                            counted(report.lessons_recalled, "operation")),
                Tone::faint);
}

std::string usual_answer(const Tally& tally) {
  if (tally.requests == 0)
    return "never sent: the budget ran out, or it had no id that is safe to write to (see allow_writes)";
  const int status =
      std::ranges::max_element(tally.statuses, {}, [](const auto& entry) { return entry.second; })->first;
  return fmt::format("{} in {}", status == 0 ? "mostly no answer" : fmt::format("mostly {}", status),
                     counted(tally.requests, "request"));
}

void print_operations(Terminal& terminal, const Report& report) {
  std::vector<std::string> unreached;
  std::map<std::string, std::vector<std::string>> left_out;
  for (const OperationReport& operation : report.operations) {
    if (operation.tally.successes > 0) continue;
    if (operation.left_out.empty())
      unreached.push_back(operation.name + "  " + usual_answer(operation.tally));
    if (!operation.left_out.empty()) left_out[operation.left_out].push_back(operation.name);
  }
  print_rows(terminal, "No 2xx from " + counted(unreached.size(), "operation"), unreached);
  for (const auto& [reason, names] : left_out) print_rows(terminal, "Left out: " + reason, names);
}

void print_known_faults(Terminal& terminal, const Report& report) {
  std::vector<std::string> rows;
  for (const Fault& fault : report.faults) {
    if (report.known.contains(fault.id))
      rows.push_back(fmt::format("{}  {}, {}, {}", fault.operations.front(), fault.check, fault.id,
                                 report.excuse_of(fault)));
  }
  print_rows(terminal, "Known faults, which do not fail the run", rows);
}

void print_notes(Terminal& terminal, const Report& report, std::string_view kind,
                 const std::string& heading) {
  std::vector<std::string> rows;
  for (const Note& note : report.notes) {
    if (note.kind == kind) rows.emplace_back(trim(note.operation + "  " + note.message));
  }
  print_rows(terminal, heading, rows);
}

// A mishap that went on to become a fault has been shown as one.
void print_mishaps(Terminal& terminal, const Report& report) {
  std::vector<std::string> rows;
  for (const Note& note : report.notes) {
    const auto explains_it = [&](const Fault& fault) {
      return is_one_of(fault.check, {"no_answer", "server_error"}) && has(fault.operations, note.operation);
    };
    if (note.kind == "mishap" && std::ranges::none_of(report.faults, explains_it))
      rows.push_back(note.operation + "  " + note.message);
  }
  print_rows(terminal, "Mishaps that may be the network's or an outage's, and so are no faults", rows);
}

void print_findings(Terminal& terminal, const Report& report) {
  print_faults(terminal, report, Severity::error, most_errors_shown);
  print_faults(terminal, report, Severity::warning, most_warnings_shown);
  print_known_faults(terminal, report);
  print_mishaps(terminal, report);
  print_notes(terminal, report, "past_limits", "Answers past Unrest's limits, which were not judged");
  print_notes(terminal, report, "expired_rule", "Rules that no longer apply");
  print_notes(terminal, report, "earlier_fault", "From earlier runs");
  std::vector<std::string> problems;
  problems.reserve(report.problems.size());
  for (const Problem& problem : report.problems) problems.push_back(problem.text());
  print_rows(terminal, "Problems", problems);
  print_notes(terminal, report, "idle_oracle", "Idle oracles");
}

Terminal& add_fault_count(Terminal& terminal, const Report& report) {
  terminal.line();
  return terminal.add(report.describe_faults(), report.count_new(Severity::error) > 0     ? Tone::bad
                                                : report.count_new(Severity::warning) > 0 ? Tone::warning
                                                                                          : Tone::good);
}

}  // namespace

void print_leftovers(Terminal& terminal, const std::vector<Leftover>& leftovers) {
  std::map<std::string, std::vector<const Leftover*>> groups;
  for (const Leftover& left : leftovers) groups[left.operation + ": " + left.reason].push_back(&left);
  std::vector<std::string> rows;
  for (const auto& [what, group] : groups) {
    const Leftover& first = *group.front();
    rows.push_back(
        fmt::format("{} from {}{}", first.certain ? std::to_string(group.size()) : "possibly some", what,
                    first.url.empty() ? "" : " (" + first.url + (group.size() > 1 ? ", …)" : ")")));
  }
  print_rows(terminal, "Left behind", rows);
}

void print_summary(Terminal& terminal, const Report& report) {
  print_findings(terminal, report);
  print_learned_rules(terminal, report);
  print_operations(terminal, report);
  print_leftovers(terminal, report.left_behind);

  const std::size_t left_out = report.operations.size() - report.count_tested();
  add_fault_count(terminal, report)
      .line(fmt::format(
          ". Reached {} of {}{} with {} in {}{}.{}", report.count_reached(),
          counted(report.count_tested(), "operation"),
          left_out > 0 ? fmt::format(" ({} more left out)", left_out) : "",
          counted(report.total.requests, "request"), describe_duration(report.elapsed),
          report.interrupted ? ", until interrupted" : "",
          report.left_behind.empty() && report.writes != Writes::none ? " Nothing was left behind." : ""));
  if (!report.coverage.operations.empty())
    terminal.line("Coverage: " + describe_coverage(report.coverage.shares) +
                  " (--report html=PATH says why).");
}

void print_audit_summary(Terminal& terminal, const Report& report) {
  print_findings(terminal, report);
  add_fault_count(terminal, report)
      .line(fmt::format(". {} of {} failed, in {}.", report.failed_exchanges,
                        counted(report.total.requests, "exchange"),
                        counted(report.operations.size(), "operation")));
}

std::string commit_hint(const std::string& oracle_file) {
  return fmt::format("commit {0}, and pass --oracles {0} in CI", oracle_file);
}

void print_next_steps(Terminal& terminal, const std::vector<std::string>& steps) {
  for (const std::string& step : steps) terminal.add("Next: ", Tone::strong).line(step);
}

}  // namespace unrest
