#pragma once

#include <memory>
#include <optional>

#include "bots/duty/outpost.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/plan.hpp"

namespace unrest {

// The snapshot that says of which configured document the store's copy is.
constexpr const char* source_snapshot = "source";

// One bot's view of the configuration, and the plan that follows from it. Throws Fatal.
class BotSetup {
 public:
  // `bot` is a tester's name, or else all of the API's operations are meant.
  BotSetup(const Config& config, const std::string& api, const std::string& bot);
  BotSetup(const BotSetup&) = delete;
  BotSetup& operator=(const BotSetup&) = delete;

  // Reads the document from where it lives.
  void fetch_document(EventLoop& loop);
  // Takes the store's copy, once there is one, and has the bot leave when it changes. False if it leaves
  // first.
  bool await_document(Post& post);
  // For a bot that seldom needs it, and has no plan. There must be one.
  Document& stored_document(Post& post);
  std::string source_of_document() const;

  const ApiMonitoring& monitoring() const { return settings.api.monitoring; }
  std::uint64_t journal_share() const;
  // These need the document.
  Document& document() { return *document_; }
  Plan& plan() { return *plan_; }
  OutpostSettings outpost_settings(const Post& post);

  const Config& config;
  Settings settings;
  const BotConfig* tester = nullptr;
  std::string folder;  // of the configuration

 private:
  void make_plan();

  Options options_;
  std::optional<Document> document_;
  std::optional<Plan> plan_;
};

// Lends an exchange from the journal its parsed values again, if it was sound, for as long as `use` runs.
void with_parsed(Exchange& exchange, Plan& plan, const std::function<void()>& use);

// Gives a lookout that has none the reads that are known to work, and that take no inputs.
void add_known_canaries(Lookout& lookout, Plan& plan, const std::vector<OperationTotals>& totals);

}  // namespace unrest
