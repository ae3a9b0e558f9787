#include "net/socket/socket.hpp"

#include <array>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fcntl.h>
#include <netinet/tcp.h>

#include "core/problem.hpp"
#include "core/text/text.hpp"
#include "net/async/wakeup.hpp"

// NOLINTBEGIN(bugprone-unused-return-value): Asio returns the error that it also stores.
namespace unrest {
namespace {

using Tcp = boost::asio::ip::tcp;
using SocketError = boost::system::error_code;

constexpr std::size_t socket_read_size = 64 << 10;
// Out of descriptors, accepting again at once would spin.
constexpr Duration pause_after_failed_accept = std::chrono::milliseconds(50);

// A child process that held on to a socket would keep it from closing.
void hide_from_children(int descriptor) {
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

}  // namespace

// Shared with the handler, which may outlive a task that gave up on it.
struct SocketOutcome {
  SocketError error = boost::asio::error::timed_out;
  std::vector<Tcp::endpoint> addresses;
};

struct Socket::State {
  explicit State(EventLoop& event_loop) : loop(event_loop), socket(loop.context()), timer(loop.context()) {}

  void configure() {
    SocketError ignored;  // a socket that refuses these is dead, as its first read will tell
    socket.non_blocking(true, ignored);
    socket.set_option(Tcp::no_delay(true), ignored);
    hide_from_children(socket.native_handle());
  }

  // Waits for the operations that were started with `wakeup`, and drops those that have not ended.
  Task<> race(Wakeup& wakeup, Instant until) {
    timer.expires_after(cancelled ? Duration::zero() : until - loop.now());
    timer.async_wait(wakeup.trigger());
    co_await wakeup;
    SocketError ignored;
    timer.cancel();
    socket.cancel(ignored);
  }

  Task<SocketOutcome> resolve(std::string host, std::uint16_t port, Instant until) {
    const auto outcome = std::make_shared<SocketOutcome>();
    SocketError not_numeric;
    outcome->addresses.emplace_back(boost::asio::ip::make_address(host, not_numeric), port);
    if (!not_numeric) co_return *outcome;
    outcome->addresses.clear();
    Wakeup wakeup;
    Tcp::resolver resolver(loop.context());
    resolver.async_resolve(host, std::to_string(port), Tcp::resolver::numeric_service,
                           [outcome, done = wakeup.trigger()](const SocketError& error,
                                                              const Tcp::resolver::results_type& found) {
                             outcome->error = error;
                             outcome->addresses.assign(found.begin(), found.end());
                             done();
                           });
    co_await race(wakeup, until);
    co_return *outcome;
  }

  Task<SocketError> connect(Tcp::endpoint address, Instant until) {
    const auto outcome = std::make_shared<SocketOutcome>();
    SocketError ignored;
    socket.close(ignored);
    Wakeup wakeup;
    socket.async_connect(address, [outcome, done = wakeup.trigger()](const SocketError& error) {
      outcome->error = error;
      done();
    });
    co_await race(wakeup, until);
    co_return outcome->error;
  }

  EventLoop& loop;
  Tcp::socket socket;
  boost::asio::steady_timer timer;
  bool cancelled = false;
};

Socket::Socket(EventLoop& loop) : state_(std::make_unique<State>(loop)) {}
Socket::~Socket() = default;

Task<std::optional<std::string>> Socket::connect(std::string host, std::uint16_t port, Instant deadline) {
  const SocketOutcome found = co_await state_->resolve(host, port, deadline);
  if (found.addresses.empty()) co_return "the name was not resolved: " + lower(found.error.message());
  SocketError error = boost::asio::error::operation_aborted;
  for (const Tcp::endpoint& address : found.addresses) {
    if (cancelled()) break;
    // An address that swallows packets, as IPv6 often does, must leave time for the next.
    const Instant now = state_->loop.now();
    const Instant until = &address == &found.addresses.back() ? deadline : now + (deadline - now) / 2;
    error = co_await state_->connect(address, until);
    if (error) continue;
    state_->configure();
    co_return std::nullopt;
  }
  co_return lower(error.message());
}

std::string Socket::local_address() const {
  SocketError error;
  const Tcp::endpoint own = state_->socket.local_endpoint(error);
  return error ? "" : own.address().to_string();
}

Socket::Input Socket::read(std::string& into) {
  std::array<char, socket_read_size> buffer;
  SocketError error;
  into.append(buffer.data(), state_->socket.read_some(boost::asio::buffer(buffer), error));
  if (!error || error == boost::asio::error::would_block) return Input::open;
  return error == boost::asio::error::eof ? Input::ended : Input::reset;
}

std::optional<std::size_t> Socket::write(std::string_view bytes) {
  SocketError error;
  const std::size_t taken = state_->socket.write_some(boost::asio::buffer(bytes.data(), bytes.size()), error);
  if (error && error != boost::asio::error::would_block) return std::nullopt;
  return taken;
}

Task<> Socket::wait(Event event, Instant until) {
  Wakeup wakeup;
  if (event == Event::readable || event == Event::either) {
    state_->socket.async_wait(Tcp::socket::wait_read, wakeup.trigger());
  }
  if (event == Event::writable || event == Event::either) {
    state_->socket.async_wait(Tcp::socket::wait_write, wakeup.trigger());
  }
  co_await state_->race(wakeup, until);
}

void Socket::acknowledge_promptly() {
#ifdef TCP_QUICKACK
  const int on = 1;
  setsockopt(state_->socket.native_handle(), IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
#endif
}

void Socket::end_output() {
  SocketError ignored;
  state_->socket.shutdown(Tcp::socket::shutdown_send, ignored);
}

void Socket::cancel() {
  state_->cancelled = true;
  state_->timer.cancel();
}

bool Socket::cancelled() const {
  return state_->cancelled;
}

struct Acceptor::State {
  explicit State(EventLoop& event_loop) : loop(event_loop), acceptor(loop.context()) {}

  EventLoop& loop;
  Tcp::acceptor acceptor;
};

Acceptor::Acceptor(EventLoop& loop, const std::string& host, std::uint16_t port)
    : state_(std::make_unique<State>(loop)) {
  try {
    Tcp::resolver resolver(loop.context());
    const auto found = resolver.resolve(host, std::to_string(port), Tcp::resolver::numeric_service);
    state_->acceptor = Tcp::acceptor(loop.context(), found.begin()->endpoint(), /*reuse_addr=*/true);
    hide_from_children(state_->acceptor.native_handle());
  } catch (const boost::system::system_error& error) {
    throw Fatal({host + ":" + std::to_string(port), "cannot listen: " + lower(error.code().message()),
                 "choose a free port on an address of this machine"});
  }
}

Acceptor::~Acceptor() = default;

std::uint16_t Acceptor::port() const {
  return state_->acceptor.local_endpoint().port();
}

Task<bool> Acceptor::accept(Socket& peer) {
  while (state_->acceptor.is_open()) {
    Wakeup wakeup;
    state_->acceptor.async_accept(peer.state_->socket, wakeup.trigger());
    co_await wakeup;
    if (!state_->acceptor.is_open()) break;
    if (peer.state_->socket.is_open()) {
      peer.state_->configure();
      co_return true;
    }
    co_await state_->loop.sleep(pause_after_failed_accept);
  }
  co_return false;
}

void Acceptor::close() {
  SocketError ignored;
  state_->acceptor.close(ignored);
}

}  // namespace unrest
// NOLINTEND(bugprone-unused-return-value)
