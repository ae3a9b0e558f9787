#pragma once

#include <map>
#include <string>

#include "cli/monitor/bot_setup.hpp"
#include "specs/api/changes.hpp"

namespace unrest {

// When each operation last changed. Its traffic from before then teaches nothing.
using ChangeTimes = std::map<std::string, Instant>;
ChangeTimes load_change_times(Store& store, const std::string& api);

// Keeps the store's copy of an API's document current. All bots work from that copy, so they agree on it,
// fetch nothing themselves, and can start while the API is down.
class DocumentKeeper {
 public:
  DocumentKeeper(Post& post, const BotSetup& setup);

  // Looks if it is time to. An API that is not being tested is not asked for its document either.
  void tend(bool is_being_tested);
  bool has_document() const { return has_document_; }

 private:
  bool have_files_changed();
  bool may_fetch();
  void look();
  void adopt(BotSetup& fresh);
  void forget_lessons(const DocumentChanges& changes);
  Duration time_between_looks(std::size_t bytes) const;

  Post& post_;
  const BotSetup& setup_;
  Maintenance maintenance_;
  std::map<std::string, std::string> stamps_;  // of its local files
  Instant next_look_;
  Duration retry_pause_{};
  std::int64_t runs_done_;
  bool has_document_;
};

}  // namespace unrest
