#include "dashboard/api/store_view.hpp"

#include "bots/reporter/stored_report.hpp"
#include "bots/stored_document.hpp"
#include "oracle/invariants/oracle_set.hpp"
#include "store/record_codec.hpp"
#include "store/snapshots.hpp"

namespace unrest::review {

void each_field(Pairing& pairing, auto&& visit) {
  visit("first", pairing.first);
  visit("second", pairing.second);
  visit("same", pairing.same);
}

}  // namespace unrest::review

namespace unrest::dashboard {

void each_field(ReviewNotes& notes, auto&& visit) {
  visit("pairings", notes.pairings);
  visit("skipped", notes.skipped);
}

namespace {

// A report has no version to ask for.
constexpr Duration report_lifetime = std::chrono::seconds(5);
constexpr const char* review_snapshot = "review";
constexpr std::size_t most_review_notes = 2000;  // of each kind

void keep_latest(auto& items) {
  if (items.size() > most_review_notes) items.erase(items.begin(), items.end() - most_review_notes);
}

}  // namespace

Store& StoreView::store() {
  if (store_ == nullptr) store_ = open_store(location_);
  return *store_;
}

void StoreView::disconnect() {
  *this = StoreView(location_);
}

std::vector<Target> StoreView::targets() {
  std::vector<Target> targets = store().targets();
  for (const BotRecord& bot : store().fleet().bots()) {
    if (std::ranges::find(targets, bot.api, &Target::api) == targets.end()) targets.push_back({bot.api});
  }
  std::ranges::sort(targets, {}, &Target::api);
  return targets;
}

const Report& StoreView::last_run(const Target& target) {
  const auto now = std::chrono::steady_clock::now();
  KeptRun& kept = runs_[target.api];
  // A run that has only begun gives its report at any moment, and costs nothing to ask for.
  if (now >= kept.stale || kept.tested != target.tested || kept.report.coverage.operations.empty())
    kept = {target.tested, now + report_lifetime, load_last_run(store(), target).report};
  return kept.report;
}

std::set<std::string> StoreView::operations(const Target& target) {
  const Report& run = last_run(target);
  std::set<std::string> names;
  for (const OperationReport& operation : run.operations) names.insert(operation.name);
  for (const OperationCoverage& covered : run.coverage.operations) names.insert(covered.operation);
  return names;
}

const std::vector<review::OracleQuestion>& StoreView::oracles(const std::string& api) {
  const std::int64_t version = store().snapshot(api, oracles_snapshot).version;
  auto& kept = oracles_[api];
  if (kept.version == version) return kept.value;

  std::vector<Oracle> stored = store().oracles(api);
  std::unordered_map<std::string, review::OracleQuestion*> known;
  for (review::OracleQuestion& question : kept.value) known[question.id] = &question;
  std::vector<review::OracleQuestion> questions;
  questions.reserve(stored.size());
  for (Oracle& oracle : stored) {
    const auto same = known.extract(oracle_id(oracle));
    if (same && key_of(same.mapped()->oracle) == key_of(oracle)) {
      questions.emplace_back(std::move(*same.mapped())).update(std::move(oracle));
    } else {
      questions.emplace_back(std::move(oracle));
    }
  }
  kept = {version, std::move(questions)};
  return kept.value;
}

review::OracleReview StoreView::oracle_review(const std::string& api) {
  return {oracles(api), store().fault_heads(api)};
}

Api* StoreView::document(const std::string& api) {
  const std::int64_t version = store().snapshot_versions(api)[snapshot_name::document];
  if (document_api_ != api || document_.version != version) {
    Result<std::unique_ptr<Api>> opened = open_stored_document(load_document_files(store(), api));
    document_ = {version, opened ? std::move(*opened) : nullptr};
    document_api_ = api;
  }
  return document_.value.get();
}

ReviewNotes StoreView::review_notes(const std::string& api) {
  return load_record<ReviewNotes>(store(), api, review_snapshot);
}

void StoreView::revise_review_notes(const std::string& api, const std::function<void(ReviewNotes&)>& revise) {
  store().atomically(api, [&] {
    ReviewNotes notes = review_notes(api);
    revise(notes);
    keep_latest(notes.pairings);
    keep_latest(notes.skipped);
    save_record(store(), api, review_snapshot, notes);
  });
}

}  // namespace unrest::dashboard
