#include "bots/reporter/alerts/wording.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_related_named = 10;
constexpr std::size_t longest_headline = 150;     // Slack's limit for a header
constexpr std::size_t longest_slack_text = 2900;  // likewise, for a block

std::string operations_in(const Json& fault) {
  const Json::array_t& operations = elements_of(member(fault, "operations"));
  if (operations.empty()) return "";
  return plain_text(operations.front()) +
         (operations.size() > 1 ? fmt::format(" and {} more", operations.size() - 1) : "");
}

// Without these, an API's text could mention @everyone, or pass a link off as ours.
std::string slack_escaped(const std::string& text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

}  // namespace

std::string alert_headline(const Json& alert) {
  const std::string event = text_member(alert, "event");
  const std::string api = text_member(alert, "api");
  const Json& fault = member(alert, "fault");
  const std::string what = text_member(fault, "check") + " in " + operations_in(fault);
  const std::string state =
      text_member(fault, "state") == "regressed" ? "regressed" : text_member(fault, "severity");
  const std::string headline = event == "fault.opened"  ? fmt::format("{}: {}, {}", api, state, what)
                               : event == "fault.fixed" ? fmt::format("{}: fixed, {}", api, what)
                               : event == "api.recovered"
                                   ? api + " has recovered"
                                   : fmt::format("{} is {}", api, cut(event, ".").second);
  return shorten(printable(headline), longest_headline);
}

std::string alert_details(const Json& alert) {
  const Json& fault = member(alert, "fault");
  if (fault.is_null()) return printable(text_member(member(alert, "health"), "reason")) + "\n";
  std::string text = printable(text_member(fault, "message")) + "\n";
  if (const std::string trigger = text_member(fault, "trigger"); !trigger.empty())
    text += "Trigger: " + printable(trigger) + "\n";
  const Json::array_t& related = elements_of(member(alert, "related"));
  if (!related.empty()) text += "\nWith it:\n";
  for (std::size_t index = 0; index < std::min(related.size(), most_related_named); ++index)
    text += printable(fmt::format("- {}: {}", operations_in(related[index]),
                                  text_member(related[index], "message"))) +
            "\n";
  if (text_member(alert, "event") == "fault.opened")
    text += "\nTo see it:\n" + text_member(fault, "curl") + "\n";
  return text + fmt::format("\nFault {}, first seen at {}.\n", text_member(fault, "id"),
                            text_member(fault, "first_seen"));
}

Json slack_message(const Json& alert) {
  const auto plain = [](const std::string& text) {
    return Json{{"type", "plain_text"}, {"text", text}, {"emoji", false}};
  };
  const std::string headline = alert_headline(alert);
  const Json code = {
      {"type", "rich_text_preformatted"},
      {"elements",
       Json::array({{{"type", "text"}, {"text", shorten(alert_details(alert), longest_slack_text)}}})}};
  return {{"text", slack_escaped(headline)},
          {"mrkdwn", false},
          {"blocks", Json::array({{{"type", "header"}, {"text", plain(headline)}},
                                  {{"type", "rich_text"}, {"elements", Json::array({code})}}})}};
}

}  // namespace unrest
