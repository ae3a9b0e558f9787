#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "core/http/message.hpp"

namespace unrest {

// An HTTP/1.1 server on a thread of its own, from construction to destruction.
class HttpServer {
 public:
  // Called on the server's thread, one request at a time. The request's `url` is its target: path and
  // query. A response with status 0 closes the connection unanswered; `elapsed` delays the answer
  // without holding up other connections. An exception becomes a 500.
  using Handler = std::function<Response(const Request&)>;

  static constexpr std::size_t max_head = 1 << 20;   // past it 414, or 431 if the first line fitted
  static constexpr std::size_t max_body = 16 << 20;  // past it 413
  static constexpr Duration usual_patience = std::chrono::seconds(60);

  // Port 0 takes a free one. Throws Fatal if it cannot listen. A client has `patience` to send each
  // request, idle time included, and as long again to take the answer.
  explicit HttpServer(Handler handler, const std::string& host = "127.0.0.1", std::uint16_t port = 0,
                      Duration patience = usual_patience, std::size_t largest_body = max_body);
  ~HttpServer();

  const std::string& url() const;  // "http://127.0.0.1:4242"

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace unrest
