#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "oracle/traffic/recording.hpp"

namespace unrest {
namespace {

// Finds where a JSON value ends, a chunk at a time. Parsing it comes later.
class ValueEnd {
 public:
  // How much of the text belongs to the value.
  std::size_t scan(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      if (quoted_) {
        quoted_ = escaped_ || c != '"';
        escaped_ = !escaped_ && c == '\\';
      } else if (c == '"') {
        quoted_ = true;
      } else if (c == '{' || c == '[') {
        ++depth_;
      } else if (depth_ == 0 && (c == ',' || c == ':' || c == '}' || c == ']')) {
        return at;
      } else if (c == '}' || c == ']') {
        --depth_;
      }
    }
    return text.size();
  }

 private:
  std::size_t depth_ = 0;
  bool quoted_ = false;
  bool escaped_ = false;
};

Headers har_headers(const Json& message) {
  Headers headers;
  for (const Json& header : elements_of(member(message, "headers"))) {
    // HTTP/2's ":path" and the like are no headers.
    std::string name = text_member(header, "name");
    if (is_http_token(name)) headers.add(std::move(name), text_member(header, "value"));
  }
  return headers;
}

std::optional<std::string> har_body(const Json& content, Headers& headers) {
  const std::string type = text_member(content, "mimeType");
  if (has(type, '/') && headers.find("Content-Type") == nullptr) headers.add("Content-Type", type);
  const Json& text = member(content, "text");
  if (!text.is_string()) return std::nullopt;
  if (text_member(content, "encoding") != "base64") return string_of(text);
  std::string digits = string_of(text);
  std::erase_if(digits, [](char c) { return c == '\r' || c == '\n'; });
  return base64_decode(digits);
}

Request har_request(const Json& recorded) {
  Request request{upper(text_member(recorded, "method")),
                  std::string(cut(text_member(recorded, "url"), "#").first), har_headers(recorded)};
  const Json& posted = member(recorded, "postData");
  request.body = har_body(posted, request.headers);
  if (request.body.value_or("").empty() && contains(text_member(posted, "mimeType"), "urlencoded")) {
    std::vector<std::string> pairs;
    for (const Json& field : elements_of(member(posted, "params"))) {
      pairs.push_back(percent_encode(text_member(field, "name")) + "=" +
                      percent_encode(text_member(field, "value")));
    }
    request.body = join(pairs, "&");
  }
  return request;
}

Record har_record(const Json& entry, const Router& router) {
  const Json& answer = member(entry, "response");
  const Json& content = member(answer, "content");
  const std::int64_t status = parse_integer(plain_text(member(answer, "status"))).value_or(0);
  Response response{.status = status >= 100 && status <= 999 ? static_cast<int>(status) : 0,
                    .headers = har_headers(answer)};
  // Browsers write status 0 for a request that they blocked or gave up.
  if (response.status == 0) response.trouble = Trouble::cancelled;
  response.body = har_body(content, response.headers).value_or("");
  const bool whole = !response.body.empty() || member(content, "size") == 0;
  Record record = make_record(router, har_request(member(entry, "request")), std::move(response));
  record.has_response_body = whole;
  record.has_response_headers = member(answer, "_headersLeftOut") != true;
  return record;
}

class HarReader {
 public:
  HarReader(Recording& recording, const Router& router, const TakeRecord& take)
      : recording_(recording), router_(router), take_(take) {}

  std::optional<Problem> read() {
    if (!enter_member("log") || !enter_member("entries") || !next_is("["))
      return recording_.problem(recording_.line(), "the JSON has no list at log.entries", "export it as HAR");
    if (next_is("]")) return std::nullopt;
    for (;;) {
      if (auto problem = read_entry()) return problem;
      if (next_is("]")) return std::nullopt;
      if (!next_is(",")) return cut_short();
    }
  }

 private:
  Problem cut_short() const {
    return recording_.problem(recording_.line(), "the list of entries breaks off", "export the HAR again");
  }

  bool next_is(std::string_view text) {
    recording_.skip_space();
    return recording_.skip(text);
  }

  // False if it is too large.
  bool read_value() {
    text_.clear();
    ValueEnd end;
    for (std::string_view chunk = recording_.ahead(); !chunk.empty(); chunk = recording_.ahead()) {
      const std::size_t size = end.scan(chunk);
      text_.append(chunk.substr(0, size));
      recording_.advance(size);
      if (text_.size() > max_record_size) return false;
      if (size < chunk.size()) break;
    }
    return true;
  }

  bool enter_member(const std::string& name) {
    for (bool more = next_is("{"); more; more = read_value() && next_is(",")) {
      if (!read_value() || !next_is(":")) return false;
      if (parse_json(text_).value == Json(name)) return true;
    }
    return false;
  }

  std::optional<Problem> read_entry() {
    recording_.skip_space();
    const std::size_t line = recording_.line();
    if (!read_value()) return recording_.too_large(line);
    const ParsedJson entry = parse_json(text_);
    if (!entry.value && recording_.ahead().empty()) return cut_short();
    if (!entry.value) {
      // The parser's own position counts from the start of the entry.
      const std::string_view reason = cut(entry.error, " - ").second;
      return recording_.problem(
          line, "the entry is not JSON: " + std::string(reason.empty() ? entry.error : reason),
          "mend or remove it");
    }
    const Json& request = member(*entry.value, "request");
    if (text_member(request, "method").empty() || text_member(request, "url").empty())
      return recording_.problem(line, "the entry has no request with a method and a URL",
                                "mend or remove it");
    Record record = har_record(*entry.value, router_);
    record.line = line;
    take_(std::move(record));
    return std::nullopt;
  }

  Recording& recording_;
  const Router& router_;
  const TakeRecord& take_;
  std::string text_;
};

}  // namespace

std::optional<Problem> read_har(Recording& recording, const Router& router, const TakeRecord& take) {
  return HarReader(recording, router, take).read();
}

}  // namespace unrest
