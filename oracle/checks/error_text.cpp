#include "oracle/checks/error_text.hpp"

#include "core/json/json.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t longest_error_read = 8192;

std::string message_in(const Json& error) {
  if (error.is_string()) return string_of(error);
  if (error.empty() || !error.is_structured()) return "";
  if (error.is_array()) return message_in(error[0]);
  for (const std::string_view name :
       {"detail", "message", "msg", "error_description", "errors", "error", "reason", "title"}) {
    if (std::string message = message_in(member(error, name)); !message.empty()) return message;
  }
  return "";
}

std::string message_in_page(std::string_view page) {
  const std::string_view title = cut(cut(page, "<title>").second, "<").first;
  return std::string(title.empty() ? "an HTML page" : title);
}

}  // namespace

std::string error_text(const Response& response) {
  const std::string_view body = trim(std::string_view(response.body).substr(0, longest_error_read));
  const auto json = parse_json(body).value;
  std::string text(body);
  if (json && (json->is_object() || json->is_string()) && !message_in(*json).empty())
    text = message_in(*json);
  if (contains(lower(body.substr(0, 200)), "<html")) text = message_in_page(body);
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  return std::string(trim(text));
}

bool blames_state(const Response& response) {
  return contains_any(lower(response.body.substr(0, 2000)),
                      {"not exist", "n't exist", "not found", "already", "must be unique", "duplicate"});
}

std::string quoted_error(const Response& response) {
  const std::string text = error_text(response);
  return text.empty() ? "" : ": " + text;
}

}  // namespace unrest
