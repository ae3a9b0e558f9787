#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/event_loop.hpp"

namespace unrest {

// A TCP socket whose reads and writes never block and never raise SIGPIPE. One task uses it at a time.
class Socket {
 public:
  enum class Event { none, readable, writable, either };
  enum class Input { open, ended, reset };

  explicit Socket(EventLoop& loop);
  ~Socket();

  // Resolves the host and tries its addresses in turn. Gives the cause if none answered.
  Task<std::optional<std::string>> connect(std::string host, std::uint16_t port, Instant deadline);
  // This end's, in digits; empty unless connected.
  std::string local_address() const;

  // Appends what has arrived, which may be nothing.
  Input read(std::string& into);
  // How much was taken, or nothing if the peer takes no more.
  std::optional<std::size_t> write(std::string_view bytes);
  // Ends at the event, at `until`, or on `cancel`, whichever is first.
  Task<> wait(Event event, Instant until);

  // Asks that what arrives next be acknowledged at once. A peer that writes head and body apart may
  // otherwise hold the body back for the 40 ms of a delayed acknowledgement.
  void acknowledge_promptly();
  void end_output();
  // Ends the wait in progress, from the loop and not within this call, and all later ones.
  void cancel();
  bool cancelled() const;

 private:
  friend class Acceptor;
  struct State;
  std::unique_ptr<State> state_;
};

class Acceptor {
 public:
  // Throws Fatal if it cannot listen.
  Acceptor(EventLoop& loop, const std::string& host, std::uint16_t port);
  ~Acceptor();

  std::uint16_t port() const;
  // False once closed.
  Task<bool> accept(Socket& peer);
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace unrest
