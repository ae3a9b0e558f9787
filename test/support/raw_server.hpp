#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/http/url.hpp"
#include "core/text/text.hpp"

namespace unrest::test {

inline sockaddr_in loopback_address(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

// One end of a blocking connection on loopback. A read gives up after a while, so that no test hangs.
class RawSocket {
 public:
  explicit RawSocket(int descriptor) : descriptor_(descriptor) {
    const timeval patience{.tv_sec = 20};
    setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  }
  // Connects to the URL's port.
  explicit RawSocket(const std::string& url) : RawSocket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address = loopback_address(parse_url(url)->port);
    if (connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      throw std::runtime_error("cannot connect to " + url);
    }
  }
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;
  ~RawSocket() { close(descriptor_); }

  int descriptor() const { return descriptor_; }

  bool write(std::string_view bytes) const {
    return send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
  }

  // Empty once the peer has closed.
  std::string read_some() {
    if (pending_.empty()) fill();
    return take(pending_.size());
  }

  // Up to and with the blank line; empty if the peer closed first.
  std::string read_head() {
    while (!contains(pending_, "\r\n\r\n")) {
      if (!fill()) return "";
    }
    return take(pending_.find("\r\n\r\n") + 4);
  }

  // A head, and as much body as its Content-Length says.
  std::string read_message() {
    const std::string head = read_head();
    const auto length = parse_integer(cut(cut(head, "Content-Length: ").second, "\r").first).value_or(0);
    while (std::ssize(pending_) < length && fill()) continue;
    return head + take(static_cast<std::size_t>(length));
  }

  std::string read_to_end() {
    while (fill()) continue;
    return take(pending_.size());
  }

 private:
  bool fill() {
    std::array<char, 1 << 16> buffer;
    const ssize_t size = recv(descriptor_, buffer.data(), buffer.size(), 0);
    if (size > 0) pending_.append(buffer.data(), static_cast<std::size_t>(size));
    return size > 0;
  }

  std::string take(std::size_t size) {
    std::string taken = pending_.substr(0, size);
    pending_.erase(0, size);
    return taken;
  }

  int descriptor_;
  std::string pending_;
};

// A server that says exactly what a test wants said. Each connection runs the script on a thread of its
// own and is closed after it. Declare it before its clients, so that they hang up first.
class RawServer {
 public:
  using Script = std::function<void(RawSocket& peer, int number)>;  // the first connection is number 0

  explicit RawServer(Script script)
      : script_(std::move(script)), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address = loopback_address(0);
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_, generic, size) != 0 || listen(listener_, SOMAXCONN) != 0 ||
        getsockname(listener_, generic, &size) != 0) {
      throw std::runtime_error("cannot listen on loopback");
    }
    port_ = std::to_string(ntohs(address.sin_port));
    acceptor_ = std::thread([this] { accept_all(); });
  }
  RawServer(const RawServer&) = delete;
  RawServer& operator=(const RawServer&) = delete;
  ~RawServer() {
    stop_listening();
    acceptor_.join();
    close(listener_);
  }

  const std::string& port() const { return port_; }
  std::string url() const { return "http://127.0.0.1:" + port_; }
  int connections() const { return connections_; }
  void stop_listening() const { shutdown(listener_, SHUT_RDWR); }

 private:
  void accept_all() {
    // For scripts that write through OpenSSL. The code under test runs on other threads, unprotected.
    sigset_t pipe_signal;
    sigemptyset(&pipe_signal);
    sigaddset(&pipe_signal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_signal, nullptr);
    std::vector<std::jthread> sessions;
    for (int peer = 0; (peer = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      sessions.emplace_back([this, peer, number = connections_++] {
        RawSocket socket(peer);
        script_(socket, number);
      });
    }
  }

  Script script_;
  int listener_;
  std::string port_;
  std::atomic<int> connections_ = 0;
  std::thread acceptor_;
};

}  // namespace unrest::test
