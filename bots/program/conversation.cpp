#include "bots/program/conversation.hpp"

#include <ranges>

#include "bots/replayer/examiner.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "oracle/triage/fault_book.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr Duration first_listening_pause = 200us;
constexpr Duration longest_listening_pause = 100ms;
constexpr std::size_t most_steps_reported = 20;
constexpr std::size_t most_faults_a_round = 1000;

Problem protocol_breach(const std::string& what) {
  return {"", "its program " + what,
          "each line of its output must be a message, so print other text to standard error"};
}

Json refusal_because(const std::string& reason) {
  return {{"type", "refused"}, {"reason", reason}};
}

Json answer_as_message(const Response& response) {
  Json message = {{"type", "answer"},
                  {"status", response.status},
                  {"headers", Json::object()},
                  {"seconds", in_seconds(response.elapsed)}};
  for (const auto& [name, value] : response.headers) message["headers"][lower(name)] = value;
  if (response.status == 0) message["trouble"] = response.detail;
  const bool is_text = is_utf8(response.body);
  message[is_text ? "body" : "body_base64"] = is_text ? response.body : base64_encode(response.body);
  return message;
}

}  // namespace

Conversation::Conversation(Post& post, Outpost& outpost, const ProgramRules& rules, const ChildPlan& program)
    : post_(post), outpost_(outpost), rules_(rules), program_(program), started_(post.loop.now()) {}

bool Conversation::is_spent() const {
  return (rules_.max_requests && sent_ >= *rules_.max_requests) ||
         (rules_.max_time && post_.loop.now() - started_ >= *rules_.max_time);
}

Task<bool> Conversation::hold() {
  program_.send(json_text({{"type", "start"},
                           {"protocol", protocol},
                           {"api", post_.api},
                           {"bot", post_.name},
                           {"url", outpost_.courier().base_url()},
                           {"operations", rules_.operations}}) +
                "\n");
  Instant last_heard = started_;
  for (Duration pause = first_listening_pause; !cut_short_;
       pause = std::min(2 * pause, longest_listening_pause)) {
    const std::optional<ChildExit> exit = program_.exit();
    const std::vector<std::string> lines = program_.lines();
    for (const std::string& line : program_.error_lines())
      post_.log("warning", outpost_.courier().mask_text(line));
    for (const std::string& line : lines) co_await heed(line);
    if (!lines.empty()) std::tie(last_heard, pause) = std::pair(post_.loop.now(), first_listening_pause);
    if (exit && lines.empty()) {
      if (exit->signal != 0 || exit->status != 0) throw Fatal({"", "its program " + exit->text()});
      co_return true;
    }
    if (post_.loop.now() - last_heard > rules_.heartbeat_timeout)
      throw Fatal({"", "its program hung: it was silent for " + describe_duration(rules_.heartbeat_timeout),
                   R"(have it write {"type": "beat"} during long work)"});
    cut_short_ = cut_short_ || outpost_.is_hindered();
    program_.send("");
    co_await post_.loop.sleep(pause);
  }
  co_return false;
}

Task<> Conversation::heed(std::string line) {
  if (cut_short_ || trim(line).empty()) co_return;
  const Json message = parse_json(line).value.value_or(nullptr);
  const std::string type = text_member(message, "type");
  if (type == "send") {
    const Json reply = co_await send(message);
    if (!cut_short_) program_.send(json_text(reply) + "\n");
  } else if (type == "fail") {
    report(message);
  } else if (type == "log") {
    post_.log("info", outpost_.courier().mask_text(text_member(message, "message")));
  } else if (type != "beat") {
    throw Fatal(protocol_breach("wrote \"" + shorten(outpost_.courier().mask_text(line), 80) + "\""));
  }
}

Result<Request> Conversation::request_in(const Json& message) const {
  const std::string path = text_member(message, "path");
  const std::string method = upper(text_member(message, "method"));
  Request request{method.empty() ? "GET" : method, outpost_.courier().base_url() + path};
  for (const auto& [name, value] : members_of(member(message, "headers")))
    request.headers.add(name, plain_text(value));
  if (const Json& body = member(message, "body"); !body.is_null()) {
    request.body = plain_text(body);
    if (request.headers.find("Content-Type") == nullptr)
      request.headers.add("Content-Type", "application/json");
  }
  // A server may resolve these into a path that is another operation's.
  const std::string decoded = percent_decode(cut(path, "?").first) + "/";
  if (!path.starts_with('/') || contains_any(decoded, {"/../", "/./"}))
    return Problem{"", "the path must start with a slash, and hold no dots as a segment"};
  const std::string operation = rules_.operation_of(request);
  if (operation.empty()) return Problem{"", "it is none of this bot's operations"};
  if (!has(rules_.operations, operation))
    return Problem{"", operation + " writes", "name it under allow_writes"};
  return request;
}

Task<Json> Conversation::send(Json message) {
  const Result<Request> request = request_in(message);
  if (!request) co_return refusal_because(request.problem().text());
  cut_short_ = is_spent();
  if (cut_short_) co_return Json();
  ++sent_;
  Courier& courier = outpost_.courier();
  const Sender sender;
  Exchange exchange{.operation = rules_.operation_of(*request), .strategy = "program", .request = *request};
  exchange.response = co_await courier.deliver(*request, sender, exchange.operation);
  if (exchange.response.trouble == Trouble::unsendable) co_return refusal_because(exchange.response.detail);
  if (exchange.response.was_sent()) courier.publish(exchange);
  // What it would make of an outage is no fault.
  cut_short_ = !exchange.response.was_sent() || exchange.response.trouble == Trouble::outage;
  if (latest_.size() == most_steps_reported) latest_.pop_front();
  co_return answer_as_message(latest_.emplace_back(std::move(exchange)).response);
}

void Conversation::report(const Json& message) {
  const std::string cause = text_member(message, "cause");
  if (cause.empty() || latest_.empty())
    throw Fatal({"", "its program reported a failure with no cause, or before any request",
                 "send a request first, and give a cause"});
  const Json& wanted = member(message, "steps");
  const std::size_t steps =
      std::clamp<std::size_t>(wanted.is_number_unsigned() ? wanted.get<std::size_t>() : 1, 1, latest_.size());
  const std::string text = text_member(message, "message");
  Failure failure{custom_check,
                  text_member(message, "severity") == "warning" ? Severity::warning : Severity::error,
                  post_.name + " " + outpost_.courier().mask_text(cause),
                  text.empty() ? cause : text,
                  {latest_.back().operation}};

  Exchange exchange = latest_.back();
  exchange.addendum = std::exchange(latest_.back().addendum, Addendum::further_failure) == Addendum::none
                          ? Addendum::first_failure
                          : Addendum::further_failure;
  for (const Exchange& step : latest_ | std::views::drop(latest_.size() - steps)) {
    exchange.steps.push_back({outpost_.courier().as_evidence(step.request, {})});
    add_once(failure.operations, step.operation);
  }
  if (faults_.size() < most_faults_a_round) faults_.insert(fault_id(failure));
  exchange.failures = {std::move(failure)};
  outpost_.courier().publish(std::move(exchange));
}

}  // namespace unrest
