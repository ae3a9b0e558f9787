#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "core/http/message.hpp"

namespace unrest {

// A request or a response as it was on the wire, but for its chunking.
struct WireMessage {
  std::string method;
  std::string target;
  int status = 0;
  Headers headers;
  std::string body;
  bool is_http_1_0 = false;
  bool declares_body = false;  // has a length or is chunked
  bool keep_alive = false;
};

// Reads one HTTP/1 message from bytes that come in pieces of any size.
class MessageReader {
 public:
  enum class Kind { request, response, response_without_body };
  enum class Progress {
    in_head,
    in_body,
    done,
    malformed,
    first_line_too_long,
    head_too_large,
    body_too_large
  };

  MessageReader(Kind kind, std::size_t max_head, std::size_t max_body);
  ~MessageReader();

  // Erases from `input` what it uses. The rest must be offered again, with more after it.
  Progress read(std::string& input);
  // The peer has closed, which is how a response without a length ends.
  Progress read_end();

  bool wants_more() const { return progress_ == Progress::in_head || progress_ == Progress::in_body; }
  Progress progress() const { return progress_; }
  // Its status is 0 until the whole head has been read.
  WireMessage& message() { return message_; }
  const std::string& error() const { return error_; }  // why it is malformed

 private:
  class Parser;
  template <bool IsRequest>
  class BeastParser;

  void read_head(std::string& input);
  void read_body(std::string& input);
  std::size_t parse(std::string_view bytes);
  void refuse(std::string error);

  Kind kind_;
  std::size_t max_head_;
  std::size_t searched_ = 0;  // how much of the input is known to hold no end of the head
  Progress progress_ = Progress::in_head;
  WireMessage message_;
  std::string error_;
  std::unique_ptr<Parser> parser_;
};

// "Not Found" for 404.
std::string_view reason_phrase(int status);
// Whether a header's list, as in "Connection: keep-alive, Upgrade", holds the word.
bool lists_token(const Headers& headers, std::string_view name, std::string_view token);

}  // namespace unrest
