#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "bots/duty/outpost.hpp"
#include "net/process/child.hpp"

namespace unrest {

// What a bot in another language may do.
struct ProgramRules {
  std::vector<std::string> operations;  // those that it may send
  std::function<std::string(const Request&)> operation_of;
  std::optional<std::size_t> max_requests;
  std::optional<Duration> max_time;
  Duration heartbeat_timeout{};
};

// One round of such a bot: one life of its program, which speaks the protocol of docs/bots.md. Its requests
// go through the courier, so it needs no credentials, and keeps to the limits as any bot does.
class Conversation {
 public:
  static constexpr int protocol = 1;

  Conversation(Post& post, Outpost& outpost, const ProgramRules& rules, const ChildPlan& program);

  // Says whether the program ran to its end. Throws Fatal if it fails, hangs or breaks the protocol.
  Task<bool> hold();
  const std::set<std::string>& faults() const { return faults_; }  // their ids

 private:
  Task<> heed(std::string line);
  Task<Json> send(Json message);
  Result<Request> request_in(const Json& message) const;
  void report(const Json& message);
  bool is_spent() const;

  Post& post_;
  Outpost& outpost_;
  const ProgramRules& rules_;
  Child program_;
  Instant started_;
  std::deque<Exchange> latest_;
  std::set<std::string> faults_;
  std::size_t sent_ = 0;
  bool cut_short_ = false;
};

}  // namespace unrest
