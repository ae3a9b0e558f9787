#include "bots/duty/rounds.hpp"
#include "bots/program/conversation.hpp"
#include "bots/replayer/examiner.hpp"
#include "bots/replayer/follow_up.hpp"
#include "cli/monitor/duties.hpp"

namespace unrest {
namespace {

// Nothing can prove that a program's write touches only what is ours, so it needs the user's express leave.
std::vector<std::string> operations_open_to_programs(const Plan& plan) {
  std::vector<std::string> names;
  for (const Operation* operation : plan.tester.operations) {
    if (is_read_method(operation->method) || plan.policy.level_for(*operation) == Writes::all)
      names.push_back(operation->name);
  }
  return names;
}

// Runs a program once a round. Each whole round is also a try of the faults that it has reported before.
class ProgramDuty {
 public:
  ProgramDuty(Post& post, BotSetup& setup)
      : post_(post),
        setup_(setup),
        rules_{operations_open_to_programs(setup.plan()),
               [&setup](const Request& request) { return setup.plan().operation_of(request); },
               setup.tester->max_requests, setup.tester->max_time, setup.config.monitoring.heartbeat_timeout},
        outpost_(post, setup.outpost_settings(post), setup.settings.secrets),
        rounds_(post, outpost_, *setup.tester) {}

  void run() {
    try {
      post_.loop.run(rounds_.run([this] { return converse(); }));
    } catch (const Fatal&) {
      outpost_.flush();
      throw;
    }
  }

 private:
  Task<> converse() {
    add_known_canaries(outpost_.lookout(), setup_.plan(), post_.store.totals(post_.api));
    const std::vector<Fault> known = post_.store.fault_heads(post_.api);
    const std::vector<std::string>& command = setup_.tester->command;
    Conversation conversation(
        post_, outpost_, rules_,
        {.program = command.front(), .arguments = command, .folder = setup_.folder, .errors_apart = true});
    const bool whole = co_await conversation.hold();
    outpost_.flush();
    follow_up(known, conversation.faults(), whole);
  }

  void follow_up(const std::vector<Fault>& known, std::set<std::string> reported, bool whole) {
    for (const Fault& fault : known) {
      if (fault.fixed || fault.watch.finder != post_.name) continue;
      const bool again = reported.erase(fault.id) > 0;
      if (!again && !whole) continue;
      // With the round that first found it, that makes two.
      const Replay replay =
          again ? Replay{Replay::Status::failing, 2, 2} : Replay{Replay::Status::fixed, 1, 0};
      record_try(post_.store, post_.api, fault.id,
                 {.replay = replay, .time = post_.loop.now(), .conclusive = true});
    }
    // A new failure is worth a second look at once, but only one.
    const bool wants_another = !reported.empty() && !was_second_look_;
    if (wants_another) rounds_.ask_for_another();
    was_second_look_ = wants_another;
  }

  Post& post_;
  BotSetup& setup_;
  ProgramRules rules_;
  Outpost outpost_;
  Rounds rounds_;
  bool was_second_look_ = false;
};

}  // namespace

void work_as_program(Post& post, BotSetup& setup) {
  if (setup.await_document(post)) ProgramDuty(post, setup).run();
}

}  // namespace unrest
