#include <fmt/format.h>

#include "bots/reporter/formats/formats.hpp"
#include "bots/reporter/json_report.hpp"
#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "core/version.hpp"

namespace unrest {
namespace {

constexpr int unknown_size = -1;

template <class Pairs>
Json har_pairs(const Pairs& pairs) {
  Json list = Json::array();
  for (const auto& [name, value] : pairs) list.push_back({{"name", name}, {"value", value}});
  return list;
}

Json har_content(const std::string& type, const std::string& bytes) {
  if (is_utf8(bytes)) return {{"mimeType", type}, {"text", bytes}};
  return {{"mimeType", type}, {"text", base64_encode(bytes)}, {"encoding", "base64"}};
}

Json har_message(const Headers& headers, std::int64_t body_size) {
  return {{"httpVersion", "HTTP/1.1"},
          {"cookies", Json::array()},
          {"headers", har_pairs(headers)},
          {"headersSize", unknown_size},
          {"bodySize", body_size}};
}

Json request_as_har(const Request& request) {
  NamedValues query = split_query(cut(request.url, "?").second);
  for (auto& [name, value] : query)
    std::tie(name, value) = NamedValue(decode_query_text(name), decode_query_text(value));
  Json message = har_message(request.headers, request.body ? std::ssize(*request.body) : 0);
  message.update({{"method", request.method}, {"url", request.url}, {"queryString", har_pairs(query)}});
  if (request.body) message["postData"] = har_content(request.headers.get("Content-Type"), *request.body);
  return message;
}

Json answer_as_har(int status, const Headers& headers, const std::optional<std::string>& body) {
  Json message = har_message(headers, unknown_size);
  message.update({{"status", status}, {"statusText", ""}, {"redirectURL", headers.get("Location")}});
  message["content"] = body ? har_content(headers.get("Content-Type"), *body) : Json{{"mimeType", ""}};
  message["content"]["size"] = body ? std::ssize(*body) : unknown_size;
  return message;
}

// A fault keeps no headers, and only the start of a long body. What is left out must not look like a fault.
Json faulty_answer_as_har(const Fault& fault) {
  const bool whole = !fault.answer.ends_with("…");
  Json message = answer_as_har(fault.status, {}, whole ? std::optional(fault.answer) : std::nullopt);
  message["_headersLeftOut"] = true;
  if (!whole) message["content"]["comment"] = "It began: " + fault.answer;
  if (whole && parse_json(fault.answer).value) message["content"]["mimeType"] = "application/json";
  return message;
}

}  // namespace

std::string write_har_report(const Report& report) {
  Json entries = Json::array();
  const auto add = [&](const Request& request, Json answer, const std::string& comment) {
    entries.push_back({{"startedDateTime", format_date_time(report.started)},
                       {"time", 0},
                       {"request", request_as_har(request)},
                       {"response", std::move(answer)},
                       {"cache", Json::object()},
                       {"timings", {{"send", 0}, {"wait", 0}, {"receive", 0}}},
                       {"comment", comment}});
  };
  for (const Fault& fault : report.faults) {
    const std::vector<Request> requests = requests_as_sent(fault.steps);
    for (std::size_t step = 1; step <= requests.size(); ++step) {
      const bool last = step == requests.size();
      add(requests[step - 1], last ? faulty_answer_as_har(fault) : answer_as_har(0, {}, std::nullopt),
          fmt::format("fault {}, step {} of {}: {}", fault.id, step, requests.size(),
                      last ? fault.message : "set-up, whose answer was not kept"));
    }
  }
  for (const KeptExchange& sample : report.traffic)
    add(sample.request, answer_as_har(sample.status, sample.headers, sample.body),
        "sample of " + sample.operation);
  const Json log = {{"version", "1.2"},
                    {"creator", {{"name", "Unrest"}, {"version", version()}}},
                    {"entries", std::move(entries)}};
  return json_text({{"log", log}}, 2) + "\n";
}

}  // namespace unrest
