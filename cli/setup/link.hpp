#pragma once

#include <memory>

#include "bots/collector/collector.hpp"
#include "cli/setup/settings.hpp"
#include "net/client/http_client.hpp"
#include "net/pacing/paced_transport.hpp"

namespace unrest {

// 20 a second, and no limit on loopback, unless the user says otherwise.
Rate rate_for(const ApiConfig& api, const std::string& base_url);

// Everything between one process's bots and one API: the client, its pace, the courier and the stream.
// It also hears Ctrl-C: the first asks the bots to stop, and the second ends the process.
class ApiLink {
 public:
  ApiLink(EventLoop& loop, Settings& settings, CourierSettings courier_settings);
  ApiLink(const ApiLink&) = delete;
  ApiLink& operator=(const ApiLink&) = delete;
  ~ApiLink();

  // A wait that the API asks for is not sat out past this.
  void wait_at_most(Duration duration) { paced_.set_deadline(loop_.now() + duration); }
  // The least time between two requests.
  Duration gap() const {
    return rate_.count > 0 ? std::chrono::duration_cast<Duration>(rate_.period / rate_.count)
                           : Duration::zero();
  }
  bool interrupted() const { return interrupted_; }
  ExchangeStream& stream() { return stream_; }
  Courier& courier() { return courier_; }

 private:
  EventLoop& loop_;
  HttpClient client_;
  Rate rate_;
  LocalRateLimiter limiter_;
  PacedTransport paced_;
  ExchangeStream stream_;
  Courier courier_;
  bool interrupted_ = false;
};

}  // namespace unrest
