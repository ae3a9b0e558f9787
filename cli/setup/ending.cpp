#include "cli/setup/ending.hpp"

#include <filesystem>

#include "cli/setup/files.hpp"
#include "cli/setup/oracle_files.hpp"
#include "cli/terminal/advice.hpp"
#include "cli/terminal/summary.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// An oracle file that exists holds people's verdicts and comments.
void write_report(const ReportFormat& format, const std::string& path, const Report& report) {
  if (format.name != "oracles") {
    if (const auto problem = write_file(path, format.write(report))) throw Fatal(*problem);
    return;
  }
  OracleFile file = load_or_begin_oracle_file(path);
  file.oracles = merge_mined(file.oracles, report.invariants);
  save_oracle_file(path, file);
}

}  // namespace

std::optional<Problem> write_report_file(std::string_view format, const std::string& path,
                                         const Report& report) {
  try {
    write_report(*std::ranges::find(all_report_formats(), format, &ReportFormat::name), path, report);
    return std::nullopt;
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
}

Ending::Ending(const Options& options) {
  std::vector<std::string> formats;
  for (const ReportFormat& format : all_report_formats()) formats.emplace_back(format.name);
  for (const std::string& request : options.reports) {
    const auto [name, path] = cut(request, "=");
    if (path.empty())
      throw Fatal({"--report", "\"" + request + "\" lacks a format or a path",
                   "write it like --report json=report.json"});
    const auto format = std::ranges::find(all_report_formats(), name, &ReportFormat::name);
    if (format == all_report_formats().end())
      throw Fatal({"--report", "this version has no format named \"" + std::string(name) + "\"",
                   suggest_name(name, formats)});
    if (const auto problem = options.dry_run ? std::nullopt : check_writable(std::string(path)))
      throw Fatal(*problem);
    std::error_code error;
    if (std::filesystem::equivalent(path, options.spec, error))
      throw Fatal({"--report", "the report would replace the document", "give another path"});
    const auto is_it = [&, &path = path](const std::string& input) {
      return std::filesystem::equivalent(path, input, error);
    };
    if (std::ranges::any_of(options.arguments, is_it) ||
        (name != "oracles" && std::ranges::any_of(options.oracles, is_it)))
      throw Fatal({"--report", "the report would replace one of the inputs", "give another path"});
    if (name == "oracles" && !options.dry_run) load_or_begin_oracle_file(std::string(path));
    reports.emplace_back(&*format, path);
  }
  if (!is_one_of(options.fail_on, {"error", "warning"}))
    throw Fatal({"--fail-on", "\"" + options.fail_on + "\" is not a severity", "use error or warning"});
  fail_on = options.fail_on == "error" ? Severity::error : Severity::warning;
  min_reached =
      options.min_reached.empty() ? 0 : parse_number(cut(options.min_reached, "%").first).value_or(-1);
  if (min_reached < 0 || min_reached > 100)
    throw Fatal({"--min-reached", "\"" + options.min_reached + "\" is not a percentage",
                 "give a number from 0 to 100"});
}

bool Ending::reached_too_few(const Report& report) const {
  return 100.0 * static_cast<double>(report.count_reached()) <
         min_reached * static_cast<double>(report.count_tested());
}

bool Ending::write_reports(const Report& report) const {
  bool all_written = true;
  for (const auto& [format, path] : reports) {
    if (const auto problem = write_report_file(format->name, path, report)) {
      print_problem(*problem);
      all_written = false;
    } else if (format->name == "oracles") {
      Terminal terminal;
      print_next_steps(terminal, {commit_hint(path)});
    }
  }
  return all_written;
}

bool Ending::writes(std::string_view format) const {
  return std::ranges::any_of(reports, [&](const auto& report) { return report.first->name == format; });
}

int Ending::conclude(Report& report, const std::optional<Problem>& cut_short, Mode mode) const {
  // Refusing every invalid request is the right answer, and known faults show that the API was there.
  const bool answered_as_expected = (mode == Mode::negative || !report.known.empty()) &&
                                    report.total.requests > 0 && !was_turned_away(report);
  const bool untested = report.count_reached() == 0 && !answered_as_expected;
  report.fail_on = fail_on;
  report.setback = report.interrupted        ? "the run was interrupted"
                   : cut_short               ? cut_short->text()
                   : untested                ? "not one request got a 2xx"
                   : reached_too_few(report) ? "too few operations gave a 2xx for --min-reached"
                                             : "";
  if (report.interrupted) return exit_status::interrupted;
  if (std::ranges::any_of(report.faults, [&](const Fault& fault) { return report.is_failed_by(fault); }))
    return exit_status::failed;
  if (cut_short || untested) return exit_status::could_not_test;
  return reached_too_few(report) ? exit_status::failed : exit_status::passed;
}

}  // namespace unrest
