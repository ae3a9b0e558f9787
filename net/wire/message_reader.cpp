#include "net/wire/message_reader.hpp"

#include <limits>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

#include "core/text/text.hpp"

namespace unrest {
namespace {

namespace http = boost::beast::http;
using BeastError = boost::beast::error_code;
using BeastText = boost::beast::string_view;

// Just past the blank line, or npos.
std::size_t find_end_of_head(std::string_view input, std::size_t from) {
  for (std::size_t at = input.find('\n', from); at != std::string_view::npos; at = input.find('\n', at + 1)) {
    if (input.substr(at + 1).starts_with('\n')) return at + 2;
    if (input.substr(at + 1).starts_with("\r\n")) return at + 3;
  }
  return std::string_view::npos;
}

// Beast refuses two things that servers send and other clients accept: lines that end in a bare LF,
// and a status line that stops after the code.
std::string strict_response_head(std::string_view head) {
  constexpr std::size_t end_of_code = std::string_view("HTTP/1.1 200").size();
  std::string strict = replace_all(replace_all(head, "\r\n", "\n"), "\n", "\r\n");
  if (strict.find('\r') == end_of_code) strict.insert(end_of_code, 1, ' ');
  return strict;
}

bool may_start_response(std::string_view input) {
  constexpr std::string_view start = "HTTP/";
  return start.starts_with(input.substr(0, start.size()));
}

}  // namespace

// What Beast's request and response parsers, which share no base, have in common.
class MessageReader::Parser {
 public:
  virtual ~Parser() = default;

  virtual std::size_t feed(std::string_view bytes, BeastError& error) = 0;
  virtual bool complete() const = 0;
  virtual bool ends_at_close() const = 0;
};

// Built on the basic parser because Beast's own message type throws on a header value past 64 KB.
template <bool IsRequest>
class MessageReader::BeastParser final : public Parser, private http::basic_parser<IsRequest> {
 public:
  BeastParser(WireMessage& message, std::size_t max_body, bool skip_body)
      : message_(message), max_body_(max_body) {
    this->header_limit(std::numeric_limits<std::uint32_t>::max());
    this->body_limit(std::numeric_limits<std::uint64_t>::max());
    this->skip(skip_body);
  }

  std::size_t feed(std::string_view bytes, BeastError& error) override {
    return this->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
  }
  bool complete() const override { return this->is_done(); }
  bool ends_at_close() const override { return this->need_eof(); }

 private:
  void on_request_impl(http::verb, BeastText method, BeastText target, int version, BeastError&) override {
    message_.method.assign(method.data(), method.size());
    message_.target.assign(target.data(), target.size());
    message_.is_http_1_0 = version == 10;
  }

  void on_response_impl(int status, BeastText, int version, BeastError& error) override {
    if (status < 100) error = http::error::bad_status;
    status_ = status;
    message_.is_http_1_0 = version == 10;
  }

  void on_field_impl(http::field, BeastText name, BeastText value, BeastError&) override {
    if (in_trailer_) return;
    message_.headers.add(std::string(name.data(), name.size()), std::string(value.data(), value.size()));
  }

  // Later versions of Beast call this for trailers, and earlier ones have nothing to override.
  void on_trailer_field_impl(http::field, BeastText, BeastText, BeastError&) {}

  void on_header_impl(BeastError&) override {
    in_trailer_ = true;
    message_.status = status_;
    message_.keep_alive = this->keep_alive();
    message_.declares_body = this->chunked() || this->content_length().has_value();
  }

  void on_body_init_impl(const boost::optional<std::uint64_t>& length, BeastError& error) override {
    if (length && *length > max_body_) error = http::error::body_limit;
  }

  std::size_t on_body_impl(BeastText piece, BeastError& error) override {
    if (piece.size() > max_body_ - message_.body.size()) {
      error = http::error::body_limit;
      return 0;
    }
    message_.body.append(piece.data(), piece.size());
    return piece.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t, BeastText piece, BeastError& error) override {
    return on_body_impl(piece, error);
  }

  void on_chunk_header_impl(std::uint64_t, BeastText, BeastError&) override {}
  void on_finish_impl(BeastError&) override {}

  WireMessage& message_;
  std::size_t max_body_;
  int status_ = 0;
  bool in_trailer_ = false;
};

MessageReader::MessageReader(Kind kind, std::size_t max_head, std::size_t max_body)
    : kind_(kind), max_head_(max_head) {
  if (kind == Kind::request) {
    parser_ = std::make_unique<BeastParser<true>>(message_, max_body, false);
  } else {
    parser_ = std::make_unique<BeastParser<false>>(message_, max_body, kind == Kind::response_without_body);
  }
}

MessageReader::~MessageReader() = default;

MessageReader::Progress MessageReader::read(std::string& input) {
  if (progress_ == Progress::in_head) read_head(input);
  if (progress_ == Progress::in_body) read_body(input);
  return progress_;
}

MessageReader::Progress MessageReader::read_end() {
  if (progress_ == Progress::in_body && parser_->ends_at_close()) progress_ = Progress::done;
  return progress_;
}

void MessageReader::read_head(std::string& input) {
  // A stray line break after the last message is to be ignored (RFC 9112 section 2.2).
  input.erase(0, input.find_first_not_of("\r\n"));
  if (kind_ != Kind::request && !may_start_response(input)) return refuse("it has no status line");
  const std::size_t end = find_end_of_head(input, searched_);
  if (std::min(end, input.size()) > max_head_) {
    progress_ = input.find('\n') < max_head_ ? Progress::head_too_large : Progress::first_line_too_long;
    return;
  }
  if (end == std::string::npos) {
    searched_ = input.size() - std::min<std::size_t>(input.size(), 2);
    return;
  }
  const std::string_view raw = std::string_view(input).substr(0, end);
  const std::string head = kind_ == Kind::request ? std::string(raw) : strict_response_head(raw);
  input.erase(0, end);
  progress_ = Progress::in_body;
  if (parse(head) < head.size() && wants_more()) refuse("bad line ending");
}

void MessageReader::read_body(std::string& input) {
  input.erase(0, parse(input));
  // What is left over is a chunk's size line or the trailer.
  if (wants_more() && input.size() > max_head_) progress_ = Progress::head_too_large;
}

std::size_t MessageReader::parse(std::string_view bytes) {
  std::size_t used = 0;
  BeastError error;
  while (!error && used < bytes.size() && !parser_->complete())
    used += parser_->feed(bytes.substr(used), error);
  if (error == http::error::body_limit) {
    progress_ = Progress::body_too_large;
  } else if (error && error != http::error::need_more) {
    refuse(error.message());
  } else if (parser_->complete()) {
    progress_ = Progress::done;
  }
  return used;
}

void MessageReader::refuse(std::string error) {
  progress_ = Progress::malformed;
  error_ = std::move(error);
}

std::string_view reason_phrase(int status) {
  const http::status known = http::int_to_status(static_cast<unsigned>(status));
  if (known == http::status::unknown) return "Unknown";
  const BeastText phrase = http::obsolete_reason(known);
  return {phrase.data(), phrase.size()};
}

bool lists_token(const Headers& headers, std::string_view name, std::string_view token) {
  const std::vector<std::string> listed = split(headers.get(name), ",");
  return std::ranges::any_of(listed,
                             [&](const std::string& word) { return equal_ignoring_case(trim(word), token); });
}

}  // namespace unrest
