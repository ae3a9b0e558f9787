#include "net/server/http_server.hpp"

#include <list>
#include <thread>

#include <fmt/format.h>

#include "core/http/date.hpp"
#include "core/text/text.hpp"
#include "net/socket/connection.hpp"
#include "net/wire/message_reader.hpp"

namespace unrest {
namespace {

// Further ones are closed at once.
constexpr std::size_t max_served_connections = 1000;
// Closing with bytes unread resets the connection, which can destroy an answer on its way.
constexpr Duration time_to_drain = std::chrono::seconds(2);

Response plain_answer(int status) {
  return {.status = status,
          .headers = {{"Content-Type", "text/plain"}},
          .body = std::string(reason_phrase(status)) + "\n"};
}

// Zero if nothing is wrong with the request.
int refusal_status(MessageReader& reader) {
  switch (reader.progress()) {
    case MessageReader::Progress::first_line_too_long: return 414;
    case MessageReader::Progress::head_too_large: return 431;
    case MessageReader::Progress::body_too_large: return 413;
    case MessageReader::Progress::malformed: return 400;
    default: break;
  }
  // With any coding but chunked, nobody can tell where the request ends.
  const std::string* coding = reader.message().headers.find("Transfer-Encoding");
  return coding != nullptr && !equal_ignoring_case(*coding, "chunked") ? 400 : 0;
}

bool is_sendable_answer(const Response& response) {
  return response.status >= 100 && response.status <= 999 &&
         std::ranges::all_of(response.headers, [](const NamedValue& field) {
           return is_http_token(field.first) && is_header_value(field.second);
         });
}

std::string answer_bytes(Response response, const WireMessage& request, bool keep_alive) {
  const bool never_has_body = response.status < 200 || response.status == 204 || response.status == 304;
  const bool is_head = request.method == "HEAD";
  Headers& headers = response.headers;
  headers.remove("Transfer-Encoding");
  if (never_has_body) {
    headers.remove("Content-Length");
  } else if (!is_head || headers.find("Content-Length") == nullptr) {
    headers.set("Content-Length", std::to_string(response.body.size()));
  }
  if (!keep_alive || request.is_http_1_0) headers.set("Connection", keep_alive ? "keep-alive" : "close");

  std::string bytes = fmt::format("HTTP/1.1 {} {}\r\n", response.status, reason_phrase(response.status));
  for (const auto& [name, value] : headers) bytes.append(name).append(": ").append(value).append("\r\n");
  bytes += "\r\n";
  if (!never_has_body && !is_head) bytes += response.body;
  return bytes;
}

// False if the client left or fell silent first.
Task<bool> receive_request(Connection& connection, MessageReader& reader) {
  bool invited = false;
  for (reader.read(connection.input()); reader.wants_more(); reader.read(connection.input())) {
    if (!invited && reader.progress() == MessageReader::Progress::in_body) {
      invited = true;
      const WireMessage& request = reader.message();
      if (!request.is_http_1_0 && lists_token(request.headers, "Expect", "100-continue")) {
        connection.send("HTTP/1.1 100 Continue\r\n\r\n");
      }
    }
    const bool received = co_await connection.receive();
    if (!received) co_return false;
  }
  co_return true;
}

}  // namespace

class HttpServer::Listener {
 public:
  Listener(Handler handler, const std::string& host, std::uint16_t port, Duration patience,
           std::size_t largest_body)
      : handler_(std::move(handler)),
        patience_(patience),
        largest_body_(largest_body),
        acceptor_(loop_, host, port),
        url_(fmt::format("http://{}:{}", has(host, ':') ? "[" + host + "]" : host, acceptor_.port())),
        thread_([this] { loop_.run(accept_all()); }) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): a thread that cannot be stopped must end the process.
  ~Listener() {
    loop_.post([this] { acceptor_.close(); });
    thread_.join();
  }

  const std::string& url() const { return url_; }

 private:
  // When this ends, the sessions are destroyed where they wait, and their connections with them.
  Task<> accept_all() {
    std::list<Task<>> sessions;
    while (true) {
      auto connection = std::make_unique<Connection>(loop_);
      const bool accepted = co_await acceptor_.accept(connection->socket());
      if (!accepted) break;
      sessions.remove_if([](const Task<>& session) { return session.done(); });
      if (sessions.size() < max_served_connections)
        sessions.emplace_back(serve(std::move(connection))).start();
    }
  }

  Task<> serve(std::unique_ptr<Connection> accepted) {
    // A local goes when the session ends; a parameter would stay until the session is cleared away.
    const std::unique_ptr<Connection> connection = std::move(accepted);
    bool open = true;
    while (open) open = co_await serve_one(*connection);
    connection->socket().end_output();
    connection->set_deadline(loop_.now() + time_to_drain);
    for (open = true; open; connection->input().clear()) open = co_await connection->receive();
  }

  // Whether the connection can take another request.
  Task<bool> serve_one(Connection& connection) {
    MessageReader reader(MessageReader::Kind::request, max_head, largest_body_);
    connection.set_deadline(loop_.now() + patience_);
    const bool received = co_await receive_request(connection, reader);
    if (!received) co_return false;

    WireMessage& request = reader.message();
    const int refusal = refusal_status(reader);
    Response response = refusal != 0 ? plain_answer(refusal) : handle(request);
    if (response.elapsed > Duration::zero()) co_await loop_.sleep(response.elapsed);
    if (response.status == 0) co_return false;
    if (response.headers.find("Date") == nullptr) response.headers.add("Date", format_http_date(loop_.now()));

    const bool keep_alive =
        refusal == 0 && request.keep_alive && !lists_token(response.headers, "Connection", "close");
    connection.set_deadline(loop_.now() + patience_);
    connection.send(answer_bytes(std::move(response), request, keep_alive));
    const bool sent = co_await connection.flush();
    co_return sent&& keep_alive;
  }

  Response handle(WireMessage& message) const {
    Request request{
        .method = message.method, .url = std::move(message.target), .headers = std::move(message.headers)};
    if (message.declares_body) request.body = std::move(message.body);
    try {
      Response response = handler_(request);
      return response.status == 0 || is_sendable_answer(response) ? response : plain_answer(500);
    } catch (...) {
      return plain_answer(500);
    }
  }

  Handler handler_;
  Duration patience_;
  std::size_t largest_body_;
  EventLoop loop_;
  Acceptor acceptor_;
  std::string url_;
  std::thread thread_;
};

HttpServer::HttpServer(Handler handler, const std::string& host, std::uint16_t port, Duration patience,
                       std::size_t largest_body)
    : listener_(std::make_unique<Listener>(std::move(handler), host, port, patience, largest_body)) {}

HttpServer::~HttpServer() = default;

const std::string& HttpServer::url() const {
  return listener_->url();
}

}  // namespace unrest
