#include "net/client/http_client.hpp"

#include <map>
#include <set>

#include "core/text/text.hpp"
#include "net/client/answer.hpp"
#include "net/client/idle_connections.hpp"
#include "net/client/request_bytes.hpp"
#include "net/wire/message_reader.hpp"

namespace unrest {
namespace {

// A run has a target, a token endpoint and a few documents.
constexpr std::size_t max_pooled_origins = 64;

Response troubled(Trouble trouble, std::string detail) {
  return {.trouble = trouble, .detail = std::move(detail)};
}

std::string describe_proxy_refusal(const Proxy& proxy, const Response& response) {
  const std::string subject = "the proxy " + host_and_port(proxy.url);
  if (response.status == 0) return subject + " opened no tunnel: " + response.detail;
  if (response.status != 407)
    return subject + " refused the tunnel with status " + std::to_string(response.status);
  return subject +
         (proxy.authorization.empty() ? " wants credentials (407)" : " refused its credentials (407)");
}

std::string describe_tls_failure(const Connection& connection, const Url& url) {
  return "TLS with " + host_and_port(url) + " failed: " + connection.describe_end();
}

}  // namespace

// A request that is ready to leave.
struct OutgoingRequest {
  std::string method;
  Url url;
  const Proxy* proxy = nullptr;
  std::string bytes;
  bool asks_to_close = false;
  Instant deadline;

  bool is_secure() const { return url.scheme == "https"; }
  bool is_forwarded() const { return proxy != nullptr && !is_secure(); }
  // Sending a POST twice might create something that nobody knows to delete.
  bool is_repeatable() const { return is_read_method(method) || is_one_of(method, {"PUT", "DELETE"}); }
};

// Lists a socket among those that `cancel_reads` ends, for as long as it lives.
class ReadInFlight {
 public:
  ReadInFlight(std::set<Socket*>& reads, Socket& socket, std::string_view method)
      : reads_(reads), socket_(&socket) {
    if (is_read_method(method)) reads_.insert(socket_);
  }
  ReadInFlight(const ReadInFlight&) = delete;
  ReadInFlight& operator=(const ReadInFlight&) = delete;
  ~ReadInFlight() { reads_.erase(socket_); }

 private:
  std::set<Socket*>& reads_;
  Socket* socket_;
};

class HttpClient::Pool {
 public:
  Pool(EventLoop& loop, ConnectionOptions options)
      : loop_(loop), options_(std::move(options)), proxies_(options_) {
    // Files that were named are checked now. The system's authorities take long to load, and can wait.
    if (!options_.ca_file.empty() || !options_.certificate_file.empty() || !options_.key_file.empty()) tls();
  }

  Task<Response> send(Request request) {
    const Instant start = loop_.now();
    const Result<OutgoingRequest> outgoing = prepare(request, start + options_.timeout);
    if (!outgoing) co_return troubled(Trouble::unsendable, outgoing.problem().message);
    Response response = co_await deliver(*outgoing);
    if (response.status == 407 && outgoing->is_forwarded()) {
      response = troubled(Trouble::unreachable, describe_proxy_refusal(*outgoing->proxy, response));
    }
    response.elapsed = loop_.now() - start;
    co_return response;
  }

  void cancel_reads() {
    for (Socket* socket : reads_) socket->cancel();
  }

  const std::map<std::string, Instant>& certificate_expiries() const { return expiries_; }

 private:
  Result<OutgoingRequest> prepare(const Request& request, Instant deadline) const {
    const Result<Url> url = parse_url(request.url);
    if (!url) return url.problem();
    OutgoingRequest outgoing{.method = request.method,
                             .url = *url,
                             .proxy = proxies_.proxy_for(*url),
                             .asks_to_close = lists_token(request.headers, "Connection", "close"),
                             .deadline = deadline};
    Result<std::string> bytes =
        request_bytes(request, *url, outgoing.is_forwarded() ? outgoing.proxy : nullptr);
    if (!bytes) return bytes.problem();
    outgoing.bytes = std::move(*bytes);
    return outgoing;
  }

  Task<Response> deliver(const OutgoingRequest& outgoing) {
    std::unique_ptr<Connection> connection = idle(outgoing.url).take(outgoing.is_repeatable(), loop_.now());
    if (!connection) {
      Response response = co_await deliver_afresh(outgoing);
      co_return response;
    }

    ReceivedAnswer answer = co_await ask(*connection, outgoing);
    const bool died = !answer.began && answer.response.trouble == Trouble::closed;
    if (answer.began || died) idle(outgoing.url).note_reuse(answer.began);
    if (died && outgoing.is_repeatable()) {
      Response second = co_await deliver_afresh(outgoing);
      // The request did leave once, and may be why the server is gone.
      if (second.trouble != Trouble::unreachable) co_return second;
    }
    if (answer.reusable) idle(outgoing.url).put(std::move(connection), loop_.now());
    co_return std::move(answer.response);
  }

  Task<Response> deliver_afresh(const OutgoingRequest& outgoing) {
    auto connection = std::make_unique<Connection>(loop_);
    const std::optional<std::string> failure = co_await open(*connection, outgoing);
    if (connection->socket().cancelled()) co_return troubled(Trouble::cancelled, "the request was cancelled");
    if (failure) co_return troubled(Trouble::unreachable, *failure);

    ReceivedAnswer answer = co_await ask(*connection, outgoing);
    // In TLS 1.3 a server refuses our certificate only after we have taken the handshake for done.
    if (!answer.began && connection->end() == Connection::End::tls_failed &&
        contains(connection->describe_end(), "alert")) {
      co_return troubled(Trouble::unreachable, describe_tls_failure(*connection, outgoing.url));
    }
    if (answer.reusable) idle(outgoing.url).put(std::move(connection), loop_.now());
    co_return std::move(answer.response);
  }

  // Gives the cause if it failed.
  Task<std::optional<std::string>> open(Connection& connection, const OutgoingRequest& outgoing) {
    const ReadInFlight listed(reads_, connection.socket(), outgoing.method);
    const Proxy* proxy = outgoing.proxy;
    const Url& peer = proxy != nullptr ? proxy->url : outgoing.url;
    const auto failure = co_await connection.socket().connect(peer.host, peer.port, outgoing.deadline);
    if (failure) {
      const std::string role = proxy != nullptr ? "the proxy " : "";
      co_return "cannot connect to " + role + host_and_port(peer) + ": " + *failure;
    }
    if (!outgoing.is_secure()) co_return std::nullopt;

    connection.set_deadline(outgoing.deadline);
    if (proxy != nullptr) {
      const std::string method = "CONNECT";
      connection.send(tunnel_request_bytes(outgoing.url, *proxy));
      const ReceivedAnswer tunnel = co_await receive_answer(connection, method, options_);
      if (!tunnel.response.succeeded()) co_return describe_proxy_refusal(*proxy, tunnel.response);
    }
    const bool secured = co_await connection.start_tls(tls(), outgoing.url.host);
    if (!secured) co_return describe_tls_failure(connection, outgoing.url);
    if (const auto expiry = connection.certificate_expiry()) expiries_[outgoing.url.origin()] = *expiry;
    co_return std::nullopt;
  }

  Task<ReceivedAnswer> ask(Connection& connection, const OutgoingRequest& outgoing) {
    const ReadInFlight listed(reads_, connection.socket(), outgoing.method);
    connection.set_deadline(outgoing.deadline);
    connection.send(outgoing.bytes);
    ReceivedAnswer answer = co_await receive_answer(connection, outgoing.method, options_);
    if (outgoing.asks_to_close || outgoing.method == "CONNECT" || connection.socket().cancelled()) {
      answer.reusable = false;
    }
    co_return answer;
  }

  IdleConnections& idle(const Url& url) {
    const std::string origin = url.origin();
    if (idle_.size() >= max_pooled_origins && !idle_.contains(origin)) idle_.clear();
    return idle_[origin];
  }

  const TlsContext& tls() { return tls_ ? *tls_ : tls_.emplace(options_); }

  EventLoop& loop_;
  ConnectionOptions options_;
  ProxyRules proxies_;
  std::optional<TlsContext> tls_;
  std::map<std::string, IdleConnections> idle_;
  std::set<Socket*> reads_;
  std::map<std::string, Instant> expiries_;
};

HttpClient::HttpClient(EventLoop& loop, ConnectionOptions options)
    : pool_(std::make_unique<Pool>(loop, std::move(options))) {}

HttpClient::~HttpClient() = default;

Task<Response> HttpClient::send(Request request) {
  return pool_->send(std::move(request));
}

const std::map<std::string, Instant>& HttpClient::certificate_expiries() const {
  return pool_->certificate_expiries();
}

void HttpClient::cancel_reads() {
  pool_->cancel_reads();
}

}  // namespace unrest
