#pragma once

#include <optional>
#include <string>

#include "bots/collector/collector.hpp"
#include "bots/duty/journal_writer.hpp"
#include "bots/duty/lookout.hpp"
#include "bots/duty/post.hpp"
#include "bots/duty/shared_limiter.hpp"
#include "bots/duty/timetable.hpp"
#include "net/client/http_client.hpp"
#include "net/pacing/paced_transport.hpp"

namespace unrest {

// The snapshot that holds when the API's certificate expires, in seconds since 1970.
constexpr const char* certificate_snapshot = "certificate";

// Notes that nothing is waiting to be deleted any more.
void forgive_backlog(Post& post);

struct OutpostSettings {
  CourierSettings courier;
  ConnectionOptions connection;
  Rate rate;
  std::optional<std::int64_t> daily_quota;
  std::vector<MaintenanceWindow> maintenance;
  bool writes = false;
  std::uint64_t journal_bytes = 0;  // its share of the bound
};

// Everything between a bot that sends and its API, and every reason not to send.
class Outpost {
 public:
  Outpost(Post& post, OutpostSettings settings, Secrets& secrets);
  Outpost(const Outpost&) = delete;
  Outpost& operator=(const Outpost&) = delete;
  ~Outpost();

  Courier& courier() { return courier_; }
  ExchangeStream& stream() { return stream_; }
  Lookout& lookout() { return lookout_; }

  // Whether testing has to stop, or not to start.
  bool is_hindered() const {
    return post_.is_leaving() || is_obstructed() || lookout_.outage() || !logged_in_;
  }
  bool lacks_only_login() const {
    return !logged_in_ && !is_obstructed() && outage_pause_ == Duration::zero();
  }
  // Does one step toward ending that: waits, logs in or probes. Says whether the way is clear.
  Task<bool> clear_the_way();
  // What keeps a new collector from creating more of what cannot be deleted.
  Backlog backlog() const;
  // Deletes what the collector holds, past any hindrance but an outage or maintenance.
  Task<> clean_up(Collector* collector, std::size_t workers);
  Task<bool> log_in();

  // A bot at work writes its exchanges out, and hears its orders, several times a second.
  void set_busy(bool busy);
  void flush() { journal_.flush(); }

 private:
  void look_around();
  std::string find_obstacle();
  bool is_obstructed() const { return post_.is_paused() || !obstacle_.empty() || limiter_.is_quota_spent(); }
  bool is_barred();
  void save_certificate();
  void save_canaries();
  void add_to_backlog(const Backlog& more);

  Post& post_;
  OutpostSettings settings_;
  Maintenance maintenance_;
  HttpClient client_;
  SharedLimiter limiter_;
  PacedTransport paced_;
  JournalWriter journal_;
  ExchangeStream stream_;
  Courier courier_;
  Lookout lookout_;

  std::string obstacle_;
  std::optional<Instant> certificate_;
  std::size_t canaries_saved_ = 0;
  Duration outage_pause_{};
  int cleaning_ = 0;
  bool logged_in_ = false;
  std::optional<bool> busy_;
};

}  // namespace unrest
