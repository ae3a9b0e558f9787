#include "oracle/checks/error_text.hpp"

#include "core/json/json.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t longest_error_read = 65'536;
constexpr std::size_t longest_error_text = 8192;
constexpr int deepest_message = 4;

// As `plain_name` spells them, the likeliest first.
constexpr std::string_view message_members[] = {"detail",       "message",
                                                "msg",          "errordescription",
                                                "errormessage", "errormsg",
                                                "errors",       "error",
                                                "err",          "reason",
                                                "title",        "description",
                                                "details",      "exceptionmessage",
                                                "exception",    "cause",
                                                "traceback",    "trace",
                                                "stack",        "stacktrace",
                                                "errorcode",    "code"};

std::string exception_of_traceback(const std::string& text) {
  if (!contains(text, "Traceback (most recent call last)")) return text;
  const std::size_t last_frame = text.rfind("  File \"");
  for (const std::string& line : split(text.substr(std::min(last_frame, text.size())), "\n")) {
    if (!line.empty() && is_letter(line.front())) return line;
  }
  return text;
}

void add_messages(const Json& error, int depth, std::vector<std::string>& texts) {
  if (error.is_string()) texts.push_back(string_of(error));
  if (error.empty() || !error.is_structured() || depth == 0) return;
  if (error.is_array()) return add_messages(error[0], depth - 1, texts);
  for (const std::string_view wanted : message_members) {
    for (const auto& [name, value] : members_of(error)) {
      if (plain_name(name) == wanted) add_messages(value, depth - 1, texts);
    }
  }
}

std::vector<std::string> messages_in_page(std::string_view page) {
  std::vector<std::string> texts;
  for (const std::string_view tag : {"<title", "<h1", "<pre"}) {
    const std::string text = without_entities(cut(cut(cut(page, tag).second, ">").second, "</").first);
    if (!trim(text).empty()) texts.push_back(text);
  }
  if (texts.empty()) texts.emplace_back("an HTML page");
  return texts;
}

}  // namespace

bool is_page(const Response& response) {
  const std::string start = lower(trim(std::string_view(response.body).substr(0, 200)));
  return start.starts_with('<') && contains_any(start, {"<html", "<!doctype html", "<h1", "<pre"});
}

std::string without_entities(std::string_view markup) {
  constexpr std::pair<std::string_view, std::string_view> entities[] = {
      {"<br>", "\n"},  {"&nbsp;", " "}, {"&quot;", "\""}, {"&#34;", "\""}, {"&#39;", "'"},
      {"&#x27;", "'"}, {"&lt;", "<"},   {"&gt;", ">"},    {"&amp;", "&"}};
  std::string text(markup);
  for (const auto& [entity, character] : entities) text = replace_all(text, entity, character);
  return text;
}

std::vector<std::string> error_texts(const Response& response) {
  const std::string_view body = trim(std::string_view(response.body).substr(0, longest_error_read));
  std::vector<std::string> texts;
  if (is_page(response)) texts = messages_in_page(body);
  // A handler that goes on after its error writes more behind it.
  for (const std::string_view start : {body, cut(body, "\n").first}) {
    const auto json = texts.empty() ? parse_json(start).value : std::nullopt;
    if (json) add_messages(*json, deepest_message, texts);
  }
  std::erase_if(texts, [](const std::string& text) { return trim(text).empty(); });
  if (texts.empty()) texts.emplace_back(body);
  for (std::string& text : texts) text = exception_of_traceback(text).substr(0, longest_error_text);
  return texts;
}

bool blames_state(const Response& response) {
  return contains_any(lower(response.body.substr(0, 2000)),
                      {"not exist", "n't exist", "not found", "already", "must be unique", "duplicate",
                       "been used", "in use", "still has"});
}

bool blames_duplicate(const Response& response) {
  return response.status >= 400 &&
         contains_any(lower(response.body.substr(0, 2000)),
                      {"already", "unique", "duplicate", "in use", "been used", "taken"});
}

std::string quoted_error(std::string_view text) {
  std::string line(trim(text));
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
  return line.empty() ? "" : ": " + line;
}

std::string quoted_error(const Response& response) {
  return quoted_error(error_texts(response).front());
}

}  // namespace unrest
