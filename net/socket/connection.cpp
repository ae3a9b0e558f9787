#include "net/socket/connection.hpp"

namespace unrest {

Task<bool> Connection::start_tls(const TlsContext& context, std::string host) {
  const TlsSession& session = tls_.emplace(context, host);
  feed_tls(std::exchange(input_, {}));
  while (session.phase() == TlsSession::Phase::handshake && may_wait()) co_await exchange_bytes();
  co_return end_ == End::none;
}

void Connection::send(std::string_view bytes) {
  if (tls_) {
    tls_->encrypt(bytes);
    tls_->take_output(output_);
  } else {
    output_ += bytes;
  }
  write_available();
}

Task<bool> Connection::flush() {
  while (!output_.empty() && may_wait()) {
    co_await socket_.wait(Socket::Event::writable, deadline_);
    write_available();
  }
  co_return all_sent();
}

Task<bool> Connection::receive() {
  const std::size_t before = input_.size();
  while (input_.size() == before && may_wait()) co_await exchange_bytes();
  co_return input_.size() > before;
}

bool Connection::is_quiet() {
  if (end_ == End::none) read_available();
  return end_ == End::none && input_.empty();
}

std::string Connection::describe_end() const {
  switch (end_) {
    case End::none: return "the connection is open";
    case End::closed: return "the connection was closed";
    case End::reset: return "the connection was reset";
    case End::tls_failed: return tls_ ? tls_->failure() : "";
    case End::timed_out: return "the time ran out";
    case End::cancelled: return "cancelled";
  }
  return "";
}

// It always waits first, so that a fast peer cannot keep other tasks from their turn, and always reads
// afterwards, so that an answer that came while this thread was busy does not count as late.
Task<> Connection::exchange_bytes() {
  const Socket::Event event = output_.empty() ? Socket::Event::readable : Socket::Event::either;
  socket_.acknowledge_promptly();
  co_await socket_.wait(event, deadline_);
  read_available();
  write_available();
}

bool Connection::may_wait() {
  if (end_ == End::none && socket_.cancelled()) end_ = End::cancelled;
  if (end_ == End::none && loop_.now() >= deadline_) end_ = End::timed_out;
  return end_ == End::none;
}

// A refused write does not end the connection: the peer's last words may still be there to read.
void Connection::write_available() {
  if (output_.empty()) return;
  const auto taken = socket_.write(std::string_view(output_).substr(written_));
  output_refused_ = output_refused_ || !taken;
  written_ = taken ? written_ + *taken : output_.size();
  if (written_ < output_.size()) return;
  std::string().swap(output_);
  written_ = 0;
}

void Connection::read_available() {
  std::string encrypted;
  const Socket::Input state = socket_.read(tls_ ? encrypted : input_);
  if (!encrypted.empty()) feed_tls(encrypted);
  if (end_ == End::none && state != Socket::Input::open) {
    end_ = state == Socket::Input::ended ? End::closed : End::reset;
  }
}

void Connection::feed_tls(std::string_view received) {
  if (!tls_) return;
  tls_->decrypt(received, input_);
  tls_->take_output(output_);
  write_available();
  if (tls_->phase() == TlsSession::Phase::closed) end_ = End::closed;
  if (tls_->phase() == TlsSession::Phase::failed) end_ = End::tls_failed;
}

}  // namespace unrest
