#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/socket/socket.hpp"
#include "net/socket/tls.hpp"

namespace unrest {

// A buffered stream of bytes, plain or in TLS, under a deadline. It writes while it waits to read, so
// it hears a peer that answers before it has taken everything, and never deadlocks with one.
class Connection {
 public:
  enum class End { none, closed, reset, tls_failed, timed_out, cancelled };

  explicit Connection(EventLoop& loop) : loop_(loop), socket_(loop) {}

  Socket& socket() { return socket_; }
  void set_deadline(Instant deadline) { deadline_ = deadline; }

  // Those that return false have set `end`.
  Task<bool> start_tls(const TlsContext& context, std::string host);
  // Queues the bytes, and sends what it can without waiting.
  void send(std::string_view bytes);
  Task<bool> flush();
  // Waits until `input` has grown.
  Task<bool> receive();

  // Received and not yet used; the caller erases what it uses.
  std::string& input() { return input_; }
  bool all_sent() const { return output_.empty() && !output_refused_; }
  // Looks, without waiting, whether the peer has neither closed nor sent anything.
  bool is_quiet();

  std::optional<Instant> certificate_expiry() const {
    return tls_ ? tls_->certificate_expiry() : std::nullopt;
  }
  End end() const { return end_; }
  std::string describe_end() const;

 private:
  Task<> exchange_bytes();
  bool may_wait();
  void write_available();
  void read_available();
  void feed_tls(std::string_view received);

  EventLoop& loop_;
  Socket socket_;
  std::optional<TlsSession> tls_;
  Instant deadline_;
  std::string input_;
  std::string output_;
  std::size_t written_ = 0;  // of `output_`
  bool output_refused_ = false;
  End end_ = End::none;
};

}  // namespace unrest
