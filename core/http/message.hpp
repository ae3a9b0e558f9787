#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/time.hpp"

namespace unrest {

using NamedValue = std::pair<std::string, std::string>;
using NamedValues = std::vector<NamedValue>;

// In the order given; names compare without regard to case.
class Headers {
 public:
  Headers() = default;
  Headers(std::initializer_list<NamedValue> fields) : fields_(fields) {}

  const std::string* find(std::string_view name) const;  // the first of that name
  std::string get(std::string_view name) const;          // empty when absent
  void add(std::string name, std::string value) { fields_.emplace_back(std::move(name), std::move(value)); }
  void set(std::string name, std::string value);
  void remove(std::string_view name);

  bool empty() const { return fields_.empty(); }
  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }
  bool operator==(const Headers&) const = default;

 private:
  NamedValues fields_;
};

// Whether the text can be sent as a method or header name, and as a header value.
bool is_http_token(std::string_view text);
bool is_header_value(std::string_view text);
// GET, HEAD and OPTIONS.
bool is_read_method(std::string_view method);

struct Request {
  std::string method;
  std::string url;  // absolute, and escaped exactly as it is sent
  Headers headers;
  std::optional<std::string> body;

  bool operator==(const Request&) const = default;
};

// Why a request has no complete answer.
enum class Trouble {
  none,
  unsendable,   // our own request was not fit to send
  unreachable,  // no connection, so the request never left: refused, unknown host, TLS or proxy
  timeout,
  closed,     // the connection ended before the answer did
  malformed,  // the answer was not HTTP, or not the compression that it claimed
  too_large,  // past our limit; status and headers are there if they fitted
  cancelled,  // by us
  outage,     // the whole API was down, so whatever came back says nothing of this request
};

struct Response {
  int status = 0;  // 0 when there was no answer
  Headers headers;
  std::string body;  // decompressed
  Trouble trouble = Trouble::none;
  std::string detail;  // of the trouble
  Duration elapsed{};

  // False when the request never left, or we broke it off ourselves.
  bool was_sent() const {
    return trouble != Trouble::unsendable && trouble != Trouble::unreachable && trouble != Trouble::cancelled;
  }
  bool succeeded() const { return status / 100 == 2; }
  bool refused() const { return status / 100 == 4; }
  bool absent() const { return status == 404 || status == 410; }
};

}  // namespace unrest
