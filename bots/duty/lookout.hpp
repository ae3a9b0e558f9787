#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bots/courier.hpp"
#include "net/async/turnstile.hpp"

namespace unrest {

// Tells an outage from a fault, before anyone judges or learns from an answer. At a bad answer of a new kind
// it sends canaries: reads that have succeeded before. If most of those fail too, the API is down, the answer
// is withheld, and nothing more is sent until `probe` finds the API back.
class Lookout {
 public:
  // Escorts all that the courier delivers. `slow_down` is called while the API struggles.
  Lookout(Courier& courier, std::function<void(Duration pause)> slow_down);
  Lookout(const Lookout&) = delete;
  Lookout& operator=(const Lookout&) = delete;

  // A read that is known to have succeeded.
  void add_canary(const std::string& operation, Request request);

  std::size_t count_canaries() const { return canaries_.size(); }
  // The best, with their operations.
  std::vector<std::pair<std::string, Request>> canaries(std::size_t most) const;

  // Why the API counts as down.
  const std::optional<std::string>& outage() const { return outage_; }
  Task<> probe();
  // For an API that lets nobody log in, which is as good as down.
  void report_lockout(const std::string& reason);

 private:
  struct Canary {
    std::string operation;
    Request request;
    bool is_plain = false;  // it names nothing that could have been deleted, so even a 404 is a failure
  };

  Task<Response> deliver(Request request, Sender sender, std::string operation);
  void note_success(const std::string& operation, const Request& request, const Response& response);
  bool is_familiar(std::uint64_t kind, const Response& response) const;
  Task<bool> vet(std::string operation, Response response, std::uint64_t kind);
  Task<bool> canaries_fail(std::string suspect, std::size_t others);
  std::vector<Canary> jury_for(const std::string& suspect, std::size_t most_others) const;

  Courier& courier_;
  std::function<void(Duration)> slow_down_;
  std::map<std::string, Canary> canaries_;       // by operation
  std::map<std::uint64_t, Instant> cleared_;     // kinds of bad answer that were no outage, and when
  std::map<std::string, double> usual_seconds_;  // by operation
  Turnstile vetting_;
  std::optional<std::string> outage_;
  int probes_ = 0;
  int bad_in_a_row_ = 0;
  bool shut_out_ = false;  // by a 401 since the last success
  int errors_in_a_row_ = 0;
  int strain_ = 0;  // slow answers in a row
};

}  // namespace unrest
