#include <set>

#include <fmt/format.h>

#include "bots/miner/discretion.hpp"
#include "cli/commands/commands.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/oracle_files.hpp"
#include "cli/setup/recordings.hpp"
#include "cli/terminal/summary.hpp"
#include "core/text/text.hpp"
#include "oracle/invariants/enforcer.hpp"
#include "oracle/miner/miner.hpp"

namespace unrest {
namespace {

// Mines recorded traffic, and holds it against the oracles that are known already.
class Mining {
 public:
  Mining(const std::vector<Oracle>& known, const Secrets& secrets)
      : known_(known), enforcer_(known), discretion_(secrets) {}

  void take(Record record) {
    if (!record.response.succeeded() || !record.has_response_body || record.response.trouble != Trouble::none)
      return;
    ++successes_;
    Call call = make_call(*record.operation, std::move(record.values), record.response,
                          parse_answer(record.response).value.value_or(nullptr));
    if (!record.has_response_headers) call.headers = nullptr;
    for (const Oracle* oracle : enforcer_.broken_by(call)) broken_.insert(key_of(*oracle));
    discretion_.notice(record.request, call);
    miner_.note_server(record.base_url);
    miner_.observe(call);
  }

  std::uint64_t successes() const { return successes_; }

  std::vector<Oracle> oracles() const {
    std::vector<Oracle> standing = known_;
    std::erase_if(standing, [&](const Oracle& oracle) { return is_miners(oracle) && is_broken(oracle); });
    return merge_mined(standing, discretion_.screen(miner_.oracles()));
  }

  std::vector<Note> notes() const {
    std::vector<Note> notes;
    for (const Oracle& oracle : known_) {
      if (!is_broken(oracle)) continue;
      notes.push_back({"broken_oracle", oracle.operation,
                       "this traffic breaks " + oracle.expression +
                           (is_miners(oracle) ? ", which was dropped"
                                              : ", which is yours and stays; unrest check shows where")});
    }
    std::ranges::move(discretion_.screen(miner_.notes()), std::back_inserter(notes));
    return notes;
  }

 private:
  static bool is_miners(const Oracle& oracle) { return !is_verdict(oracle.state) && !oracle.kind.empty(); }
  bool is_broken(const Oracle& oracle) const { return broken_.contains(key_of(oracle)); }

  std::vector<Oracle> known_;
  Enforcer enforcer_;
  Discretion discretion_;
  Miner miner_;
  std::set<OracleKey> broken_;
  std::uint64_t successes_ = 0;
};

}  // namespace

int run_mine(const Options& options) {
  if (options.output.empty()) throw Fatal({"", "no file was named for the oracles", "pass -o oracles.yaml"});
  OracleFile file = load_or_begin_oracle_file(options.output);
  Settings settings = read_settings(options);
  EventLoop loop;
  Document document(options, settings, loop);
  Recordings recordings(options, document.api());
  Mining mining(file.oracles, settings.secrets);
  recordings.read([&](Record record, std::uint64_t) { mining.take(std::move(record)); });
  if (mining.successes() == 0)
    throw Fatal({options.arguments.front(), "no record has a 2xx and its body, so there is nothing to mine",
                 "record successful calls with their content"});
  file.oracles = mining.oracles();
  save_oracle_file(options.output, file);

  Terminal terminal(options.no_color);
  terminal.line(recordings.summary());
  for (const Note& note : mining.notes())
    terminal.add("note ", Tone::faint).add(note.operation, Tone::strong).line("  " + note.message);
  terminal.line(fmt::format("Wrote {} to {}: {}.", counted(file.oracles.size(), "oracle"), options.output,
                            count_by_state(file.oracles)));
  print_next_steps(terminal, {commit_hint(options.output)});
  return exit_status::passed;
}

}  // namespace unrest
