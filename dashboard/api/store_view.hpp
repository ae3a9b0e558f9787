#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "bots/reporter/report.hpp"
#include "oracle/review/fault_review.hpp"
#include "oracle/review/oracle_review.hpp"
#include "specs/api/api.hpp"
#include "store/store.hpp"

namespace unrest::dashboard {

// What people have told the review queue about one API, other than verdicts on oracles. The latest are last.
struct ReviewNotes {
  std::vector<review::Pairing> pairings;
  std::vector<std::string> skipped;  // the ids of questions
};

// The store, with what is costly to read from it kept until it changes. A reference lasts until the next call
// of the same function for that API.
class StoreView {
 public:
  explicit StoreView(std::string location) : location_(std::move(location)) {}

  const std::string& location() const { return location_; }
  Store& store();  // connects as needed
  void disconnect();

  // By name, with those whose bots have yet to start.
  std::vector<Target> targets();
  // Its operations, coverage, rules and curl options, a few seconds old at most.
  const Report& last_run(const Target& target);
  std::set<std::string> operations(const Target& target);  // of that run, tested or not
  const std::vector<review::OracleQuestion>& oracles(const std::string& api);
  review::OracleReview oracle_review(const std::string& api);
  // Null if the store has none that can be read. Only one is kept, whatever its API.
  Api* document(const std::string& api);

  ReviewNotes review_notes(const std::string& api);
  void revise_review_notes(const std::string& api, const std::function<void(ReviewNotes&)>& revise);

 private:
  template <class Value>
  struct Kept {
    std::optional<std::int64_t> version;
    Value value;
  };
  struct KeptRun {
    Instant tested;
    std::chrono::steady_clock::time_point stale;
    Report report;
  };

  std::string location_;
  std::unique_ptr<Store> store_;
  std::map<std::string, KeptRun> runs_;
  std::map<std::string, Kept<std::vector<review::OracleQuestion>>> oracles_;
  std::string document_api_;
  Kept<std::unique_ptr<Api>> document_;
};

}  // namespace unrest::dashboard
