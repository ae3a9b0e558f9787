#include "net/client/answer.hpp"

#include <tuple>

#include "core/http/media_type.hpp"
#include "core/text/text.hpp"
#include "net/wire/compression.hpp"
#include "net/wire/message_reader.hpp"

namespace unrest {
namespace {

using Progress = MessageReader::Progress;

// Compression makes what it cannot shrink a little longer.
std::size_t max_body_on_wire(std::size_t max_body) {
  return std::max(max_body, max_body + max_body / 64 + 1024);
}

bool is_interim_status(int status) {
  return status / 100 == 1 && status != 101;
}

// Such a body never ends, so the head is all the answer that there is to wait for.
bool is_event_stream(const WireMessage& message) {
  return message.status >= 200 && media_essence(message.headers.get("Content-Type")) == "text/event-stream";
}

// Whether any byte came.
Task<bool> receive_message(Connection& connection, MessageReader& reader) {
  bool began = !connection.input().empty();
  reader.read(connection.input());
  while (reader.wants_more() && !is_event_stream(reader.message())) {
    const bool received = co_await connection.receive();
    if (!received) {
      // A server that closes with some of our request unread resets the connection after its answer.
      const bool cut_us_off = connection.end() == Connection::End::reset && reader.message().status >= 400;
      if (connection.end() == Connection::End::closed || cut_us_off) reader.read_end();
      break;
    }
    began = true;
    reader.read(connection.input());
  }
  co_return began;
}

std::pair<Trouble, std::string> trouble_of_end(const Connection& connection, bool began, Duration timeout) {
  switch (connection.end()) {
    case Connection::End::cancelled: return {Trouble::cancelled, "the request was cancelled"};
    case Connection::End::timed_out:
      return {Trouble::timeout,
              (began ? "the answer did not end within " : "no answer within ") + describe_duration(timeout)};
    case Connection::End::tls_failed: return {Trouble::closed, "TLS failed: " + connection.describe_end()};
    default:
      return {Trouble::closed,
              connection.describe_end() + (began ? " before the answer ended" : " without an answer")};
  }
}

std::pair<Trouble, std::string> trouble_of_message(const MessageReader& reader, std::size_t max_body) {
  switch (reader.progress()) {
    case Progress::malformed: return {Trouble::malformed, "the answer is not HTTP: " + reader.error()};
    case Progress::body_too_large:
      return {Trouble::too_large, "the body is longer than " + counted(max_body, "byte")};
    default: return {Trouble::too_large, "the headers are longer than " + counted(max_response_head, "byte")};
  }
}

ReceivedAnswer conclude_answer(Connection& connection, MessageReader& reader, bool began,
                               const ConnectionOptions& options) {
  WireMessage& message = reader.message();
  const bool endless = is_event_stream(message);
  ReceivedAnswer answer{.response = {.status = message.status}, .began = began};
  Response& response = answer.response;
  if (message.status != 0) response.headers = std::move(message.headers);
  if (endless) return answer;
  if (reader.progress() != Progress::done) {
    std::tie(response.trouble, response.detail) = reader.wants_more()
                                                      ? trouble_of_end(connection, began, options.timeout)
                                                      : trouble_of_message(reader, options.max_body);
    return answer;
  }
  response.body = std::move(message.body);
  decompress_body(response, options.max_body);
  // Many servers close after a 5xx without saying so.
  answer.reusable = message.keep_alive && message.status != 101 && message.status < 500 &&
                    connection.all_sent() && connection.input().empty() &&
                    connection.end() == Connection::End::none;
  return answer;
}

}  // namespace

Task<ReceivedAnswer> receive_answer(Connection& connection, std::string method,
                                    const ConnectionOptions& options) {
  const bool bodiless = is_one_of(method, {"HEAD", "CONNECT"});
  const auto kind = bodiless ? MessageReader::Kind::response_without_body : MessageReader::Kind::response;
  for (bool first = true;; first = false) {
    MessageReader reader(kind, max_response_head, max_body_on_wire(options.max_body));
    const bool began = co_await receive_message(connection, reader);
    if (reader.progress() == Progress::done && is_interim_status(reader.message().status)) continue;
    co_return conclude_answer(connection, reader, began || !first, options);
  }
}

}  // namespace unrest
