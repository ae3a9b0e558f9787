
#include "bots/reporter/stored_report.hpp"
#include "cli/commands/commands.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/ending.hpp"
#include "cli/setup/oracle_files.hpp"
#include "cli/setup/recordings.hpp"
#include "cli/terminal/summary.hpp"
#include "oracle/invariants/oracle_set.hpp"
#include "store/location.hpp"

namespace unrest {
namespace {

// Only the exports of oracles need the document, which may be gone by now.
class StoredDocument {
 public:
  StoredDocument(const Options& given, const Target& target)
      : options_{.spec = given.spec.empty() ? target.document : given.spec, .ignore_config = true} {}

  std::vector<OracleSubject> subjects(const StoredReport& stored) {
    try {
      settings_ = read_settings(options_);
      return subjects_of(stored.report.invariants, document_.emplace(options_, settings_, loop_).api(),
                         stored.examples);
    } catch (const Fatal& fatal) {
      print_problem({fatal.problem().where, fatal.problem().message,
                     "the exports lack their oracles until the document is given as SPEC"},
                    "warning");
      return {};
    }
  }

 private:
  Options options_;
  Settings settings_;
  EventLoop loop_;
  std::optional<Document> document_;
};

}  // namespace

int run_report(const Options& options) {
  const Ending ending(options);
  const std::string location = store_location(options);
  if (!store_exists(location))
    throw Fatal({store_name(location), "there is no store here", "run unrest fuzz first, or pass --store"});
  const std::unique_ptr<Store> store = open_store(location);
  const std::string api = stored_api(*store, location, options.stored_api);
  const std::vector<Target> targets = store->targets();
  const Target& target = *std::ranges::find(targets, api, &Target::api);
  StoredReport stored = load_report(*store, target);
  Report& report = stored.report;

  if (ending.reports.empty()) {
    Terminal terminal(options.no_color);
    print_summary(terminal, report);
    return exit_status::passed;
  }
  StoredDocument document(options, target);
  if ((ending.writes("pytest") || ending.writes("postman")) &&
      std::ranges::any_of(report.invariants, is_enforced))
    report.subjects = document.subjects(stored);
  if (ending.writes("har")) report.traffic = sample_of_traffic(*store, api);
  return ending.write_reports(report) ? exit_status::passed : exit_status::could_not_test;
}

}  // namespace unrest
