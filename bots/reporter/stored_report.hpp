#pragma once

#include <string>
#include <vector>

#include "bots/reporter/report.hpp"
#include "store/store.hpp"

// A store has tables for faults, totals, oracles and traffic. The rest of a report is kept as a lesson.
namespace unrest {

void save_report(Store& store, const std::string& api, const Report& report);

// For a monitor, which has no end of its run to wait for.
void save_coverage(Store& store, const std::string& api, Instant started, const Coverage& coverage);
void save_curl_options(Store& store, const std::string& api, Instant started, const CurlOptions& curl);

struct StoredReport {
  Report report;                            // with no subjects, which take the document
  std::map<std::string, Request> examples;  // for those, by operation
};

// All of the API's faults and oracles, with the figures of its last run. If that run did not finish, they
// are the totals of all runs.
StoredReport load_report(Store& store, const Target& target);
// Only what `save_report` kept of the last run, which is much less to read.
StoredReport load_last_run(Store& store, const Target& target);
// Adds the secrets that the faults' steps name.
CurlOptions curl_options_for(const std::vector<Fault>& faults, CurlOptions options);

// The latest few of each operation.
std::vector<KeptExchange> sample_of_traffic(Store& store, const std::string& api);

}  // namespace unrest
