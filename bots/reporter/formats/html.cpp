#include <fmt/format.h>

#include "bots/reporter/formats/formats.hpp"
#include "bots/reporter/formats/markup.hpp"
#include "bots/reporter/formats/remarks.hpp"
#include "core/text/text.hpp"
#include "core/version.hpp"
#include "oracle/invariants/oracle_set.hpp"

namespace unrest {

namespace embedded {
std::string_view page_style();
}

namespace {

// The JSON report has the rest.
constexpr std::size_t most_rows_a_table = 2000;

// Made only by `html`, so that text cannot get into the page unescaped.
struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

template <class Part>
std::string as_markup(const Part& part) {
  if constexpr (std::is_same_v<Part, Html>) {
    return part.markup;
  } else {
    return markup_text(fmt::to_string(part));
  }
}

template <class... Parts>
Html html(std::string_view pattern, const Parts&... parts) {
  return {fmt::format(fmt::runtime(pattern), as_markup(parts)...)};
}

class HtmlTable {
 public:
  HtmlTable(std::initializer_list<std::string_view> columns) {
    for (const std::string_view column : columns) head_ += html("<th>{}</th>", column);
  }

  template <class... Cells>
  void add(const Cells&... cells) {
    if (++rows_ > most_rows_a_table) return;
    Html row;
    ((row += html("<td>{}</td>", cells)), ...);
    body_ += html("<tr>{}</tr>\n", row);
  }

  // Nothing, if it has no rows.
  Html under(std::string_view heading, const Html& preface = {}) const {
    if (rows_ == 0) return {};
    Html section = html("<h2>{}</h2>\n{}<table><tr>{}</tr>\n{}</table>\n", heading, preface, head_, body_);
    if (rows_ > most_rows_a_table)
      section +=
          html("<p class=\"faint\">And {} more, which the JSON report has.</p>\n", rows_ - most_rows_a_table);
    return section;
  }

 private:
  Html head_;
  Html body_;
  std::size_t rows_ = 0;
};

Html html_header(const Report& report) {
  const bool failed =
      std::ranges::any_of(report.faults, [&](const Fault& fault) { return report.is_failed_by(fault); });
  Html header = html(R"(<h1 class="{}">{}</h1>
<p>{} reached {} of {} with {} in {}.</p>
<p class="faint">{} · {} · writes {} · seed {} · Unrest {}</p>
)",
                     failed || !report.setback.empty() ? "error" : "good", report.describe_faults(),
                     html("Testing <strong>{}</strong>", report.base_url), report.count_reached(),
                     counted(report.count_tested(), "operation"), counted(report.total.requests, "request"),
                     describe_duration(report.elapsed), report.document, format_date_time(report.started),
                     name_of(report.writes), report.seed, version());
  if (!report.setback.empty()) header += html("<p class=\"error\">{}</p>\n", report.setback);
  return header;
}

Html html_fault(const Fault& fault, const Report& report) {
  const std::string excuse = report.excuse_of(fault);
  Html remarks;
  for (const std::string& remark : remarks_on(fault)) remarks += html("<p>{}</p>", remark);
  Html more;
  if (fault.operations.size() > 1)
    more += html("<details><summary>{}</summary><pre>{}</pre></details>",
                 counted(fault.operations.size(), "operation"), join(fault.operations, "\n"));
  if (fault.status != 0)
    more +=
        html("<details><summary>The answer: {}</summary><pre>{}</pre></details>", fault.status, fault.answer);
  return html(R"(<article id="fault-{0}"><h3><span class="{1}">{2}</span> {3}</h3>
<p class="faint">{4} · <a href="#fault-{0}">{0}</a> · {5}{6}</p>
<p>{7}</p>{10}
<pre class="curl">{8}</pre>{9}</article>
)",
              fault.id, excuse.empty() ? name_of(fault.severity) : "known", name_of(fault.severity),
              fault.operations.front(), fault.check, counted(fault.count, "time"),
              excuse.empty() ? "" : " · " + excuse, fault.message, curl_line(fault.steps, report.curl), more,
              remarks);
}

Html html_faults(const Report& report, bool known) {
  Html list;
  for (const Fault& fault : report.faults) {
    if (report.known.contains(fault.id) == known) list += html_fault(fault, report);
  }
  return list.markup.empty() ? list : html("<h2>{}</h2>\n{}", known ? "Known faults" : "Faults", list);
}

Html html_criteria(const Coverage& coverage) {
  if (coverage.operations.empty()) return {};
  HtmlTable table{"Criterion", "Needed for", "Covered", ""};
  for (std::size_t row = 0; row < criterion_table.size(); ++row) {
    const auto [covered, total] = coverage.shares.at(row);
    const auto& [name, level] = criterion_table.at(row);
    table.add(replace_all(name, "_", " "), html("TCL{}", level), html("{} of {}", covered, total),
              total == 0 ? Html() : html(R"(<meter value="{}" max="{}"></meter>)", covered, total));
  }
  return table.under("Coverage", html("<p>{}.</p><p class=\"faint\">Measured with {}.</p>\n",
                                      describe_coverage(coverage.shares), coverage_variant));
}

Html html_gaps(const OperationCoverage& coverage) {
  if (coverage.gaps.empty()) return html("{}", level_name(coverage.shares));
  Html list;
  for (const CoverageGap& gap : coverage.gaps)
    list += html(R"(<li>{}: <code>{}</code> <span class="faint">{}</span></li>)",
                 replace_all(gap.criterion, "_", " "), gap.element, gap.why);
  return html("<details><summary>{}</summary><ul>{}</ul></details>", describe_coverage(coverage.shares),
              list);
}

Html html_operations(const Report& report) {
  HtmlTable table{"Operation", "Requests", "Answers", "Coverage"};
  const std::vector<OperationCoverage>& measured = report.coverage.operations;
  for (const OperationReport& operation : report.operations) {
    std::vector<std::string> answers;
    for (const auto& [status, count] : operation.tally.statuses)
      answers.push_back(fmt::format("{} ×{}", status == 0 ? "none" : std::to_string(status), count));
    const auto coverage = std::ranges::find(measured, operation.name, &OperationCoverage::operation);
    table.add(
        html(R"(<code class="{}">{}</code>)", operation.tally.successes > 0 ? "" : "warning", operation.name),
        operation.tally.requests, answers.empty() ? operation.left_out : join(answers, ", "),
        coverage != measured.end() ? html_gaps(*coverage) : Html());
  }
  return table.under("Operations");
}

Html html_mishaps(const Report& report) {
  HtmlTable left{"Created by", "URL", "Why"};
  for (const Leftover& one : report.left_behind)
    left.add(one.operation, one.url, (one.certain ? "" : "possibly left: ") + one.reason);
  HtmlTable problems{"Where", "What"};
  for (const Problem& problem : report.problems)
    problems.add(problem.where, Problem{"", problem.message, problem.remedy}.text());
  return left.under("Left behind") += problems.under("Problems");
}

Html html_lessons(const Report& report) {
  HtmlTable rules{"Operation", "Rule"};
  for (const LearnedRule& learned : report.dependencies)
    rules.add(learned.operation, html("<code>{}</code>", learned.rule));
  HtmlTable oracles{"Operation", "Holds", "State"};
  for (const Oracle& oracle : report.invariants) {
    if (is_enforced(oracle))
      oracles.add(oracle.operation, html("<code>{}</code>", oracle.expression), name_of(oracle.state));
  }
  HtmlTable notes{"Operation", "Kind", "Note"};
  for (const Note& note : report.notes) notes.add(note.operation, note.kind, note.message);
  return html("{}{}{}", rules.under("Rules that the document lacks"), oracles.under("Oracles"),
              notes.under("Notes"));
}

}  // namespace

// The page needs no script and no other file, and its policy lets it have none.
std::string write_html_report(const Report& report) {
  Html body;
  for (const Html& part :
       {html_header(report), html_faults(report, false), html_faults(report, true), html_mishaps(report),
        html_criteria(report.coverage), html_operations(report), html_lessons(report)})
    body += part;
  return html(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Unrest: {}</title>
<style>
{}</style>
</head>
<body>
{}</body>
</html>
)",
              report.base_url, Html{std::string(embedded::page_style())}, body)
      .markup;
}

}  // namespace unrest
