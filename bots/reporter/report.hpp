#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bots/collector/collector.hpp"
#include "bots/coverage/coverage_bot.hpp"
#include "bots/reporter/reporter.hpp"
#include "core/findings/oracle.hpp"
#include "oracle/triage/curl.hpp"
#include "specs/api/operation.hpp"

namespace unrest {

struct OperationReport {
  std::string name;
  Tally tally;
  std::string left_out;    // why it was not tested, and how to have it tested; empty if it was
  std::uint32_t line = 0;  // in the document; 0 when it is not known
};

// An operation that has oracles in force.
struct OracleSubject {
  const Operation* operation;
  std::optional<Request> example;  // one that succeeded; its URL starts after the base URL
};

// Of traffic that was read, and not sent.
struct RecordedTraffic {
  std::vector<std::uint64_t> failed;  // indexes, from 0 and across all files
  std::uint64_t unmatched = 0;
};

// All that a run has to say, for the terminal and for every report format.
struct Report {
  std::string document;
  std::string base_url;
  Writes writes = Writes::none;
  std::uint64_t seed = 0;
  Duration elapsed{};
  bool interrupted = false;
  Tally total;
  std::uint64_t failed_exchanges = 0;
  std::vector<OperationReport> operations;
  std::vector<Fault> faults;
  std::vector<Note> notes;
  std::vector<Leftover> left_behind;
  std::vector<Problem> problems;  // of the document, and whatever cut the run short
  CurlOptions curl;
  std::vector<Oracle> invariants;
  std::vector<OracleSubject> subjects;
  std::optional<RecordedTraffic> recorded;
  std::vector<LearnedRule> dependencies;  // in the order of their operations' names
  std::size_t lessons_recalled = 0;       // operations whose learning went on from an earlier run
  Instant started;
  Coverage coverage;
  std::vector<CoveringCall> covering_calls;
  std::vector<KeptExchange> traffic;         // a sample, loaded only for a format that shows it
  std::map<std::string, std::string> known;  // by fault id: why it does not fail the run
  Severity fail_on = Severity::error;
  std::string setback;  // what went wrong with the run, other than faults

  bool is_failed_by(const Fault& fault) const {
    return fault.severity >= fail_on && !known.contains(fault.id);
  }
  std::string excuse_of(const Fault& fault) const;  // empty for a new fault
  std::size_t count_new(Severity severity) const;
  // "2 errors and 1 warning, besides 3 known faults"
  std::string describe_faults() const;
  std::size_t count_tested() const;
  std::size_t count_reached() const;
};

struct ReportFormat {
  std::string_view name;
  std::string (*write)(const Report& report);
};

std::span<const ReportFormat> all_report_formats();

}  // namespace unrest
