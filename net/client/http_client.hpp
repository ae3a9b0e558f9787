#pragma once

#include <map>
#include <memory>

#include "core/http/connection_options.hpp"
#include "core/http/transport.hpp"
#include "net/event_loop.hpp"

namespace unrest {

// HTTP/1.1 over kept-alive connections, as many as there are requests in flight.
class HttpClient final : public Transport {
 public:
  // Throws Fatal if a certificate, key or proxy URL cannot be used.
  HttpClient(EventLoop& loop, ConnectionOptions options);
  ~HttpClient() override;

  Task<Response> send(Request request) override;
  // Ends the reads in flight as cancelled. Writes go on, since their answers say what to clean up.
  void cancel_reads();

  // By origin, as of its latest handshake.
  const std::map<std::string, Instant>& certificate_expiries() const;

 private:
  class Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace unrest
