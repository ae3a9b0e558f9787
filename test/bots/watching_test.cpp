#include "bots/duty/timetable.hpp"
#include "bots/miner/probation.hpp"
#include "bots/redactor.hpp"
#include "bots/replayer/follow_up.hpp"
#include "bots/reporter/alerts/planner.hpp"
#include "bots/reporter/alerts/wording.hpp"
#include "bots/reporter/health_judge.hpp"
#include "core/text/text.hpp"
#include "test/support/catch.hpp"

namespace unrest::watching_test {

using namespace std::chrono_literals;
using namespace std::chrono;
using Status = Replay::Status;

const Instant noon = Day(2031y / April / 9) + 12h;  // a Wednesday
const Zone utc = [](Instant) { return Duration(); };

std::string next_of(std::string_view cron, Instant from = noon, const Zone& zone = utc) {
  const Result<Cron> parsed = Cron::parse(cron);
  return parsed ? format_date_time(parsed->next(from, zone)) : parsed.problem().message;
}

TEST_CASE("A cron line names its next minute, or what is wrong with it") {
  CHECK(next_of("* * * * *") == "2031-04-09T12:01:00Z");
  CHECK(next_of("*/20 9-17 * * MON-fri", noon + 41min) == "2031-04-09T13:00:00Z");
  CHECK(next_of("30 2 * * sat-sun") == "2031-04-12T02:30:00Z");
  CHECK(next_of("0 0 * * 7") == "2031-04-13T00:00:00Z");
  CHECK(next_of("0 0 20 * thu") == "2031-04-10T00:00:00Z");
  CHECK(next_of("0 0 29 feb *") == "2032-02-29T00:00:00Z");
  CHECK(next_of("@daily", noon, [](Instant) { return Duration(5h + 30min); }) == "2031-04-09T18:30:00Z");
  CHECK(next_of("0 0 30 2 *") == "no year has such a day");
  CHECK(next_of("* * * * * *") == "a cron line has five fields");
  CHECK(next_of("60 * * * *") == "\"60\" will not do as the minute");
  CHECK(next_of("*/0 * * * *") == "\"*/0\" will not do as the minute");
}

TEST_CASE("A missed round is made up for an interval, and skipped for a cron line") {
  CHECK(next_round({.every = 10min}, noon - 3h, noon, utc) < noon);
  CHECK(next_round({.every = 10min}, noon - 1min, noon, utc) == noon + 9min);
  CHECK(next_round({.cron = *Cron::parse("0 11 * * *")}, noon - 25h, noon, utc) == noon + 23h);
  CHECK(next_round({.cron = *Cron::parse("0 12 * * *")}, noon - 24h, noon + 2s, utc) == noon);
  CHECK(next_round({.cron = *Cron::parse("0 12 * * *")}, noon, noon + 2s, utc) == noon + 24h);
}

TEST_CASE("A maintenance window holds from its start to its end") {
  Maintenance maintenance({{*Cron::parse("0 13 * * *"), {}, 1h}, {{}, noon + 5h, 10min}}, utc);
  CHECK_FALSE(maintenance.end_of_window(noon + 59min));
  CHECK(maintenance.end_of_window(noon + 59min, 1min) == noon + 2h);
  CHECK(maintenance.end_of_window(noon + 119min) == noon + 2h);
  CHECK_FALSE(maintenance.end_of_window(noon + 2h));
  CHECK(maintenance.end_of_window(noon + 5h) == noon + 5h + 10min);
  CHECK(maintenance.end_of_window(noon + 25h) == noon + 26h);
}

Fault fault_of(std::string id, std::string check, std::string operation = "GET /a", Duration after = {}) {
  const Severity severity =
      is_one_of(check, {"invariant", "valid_refused"}) ? Severity::warning : Severity::error;
  return {.id = std::move(id),
          .check = std::move(check),
          .severity = severity,
          .operations = {std::move(operation)},
          .count = 1,
          .first_seen = noon + after,
          .watch = {.confirmed = true}};
}

TEST_CASE("A fault is confirmed by its steps, and fixed by two passes with no sighting between") {
  Fault fault = fault_of("1", "server_error");
  fault.watch = {};
  const auto tried = [&](Status status, int repeats) {
    return note_try(fault, {{status, 3, repeats}, noon});
  };
  CHECK(tried(Status::failing, 3) == "confirmed");
  CHECK(tried(Status::failing, 3).empty());
  CHECK(tried(Status::fixed, 0).empty());
  ++fault.count;
  CHECK(tried(Status::fixed, 0).empty());
  CHECK(tried(Status::fixed, 0) == "fixed");
  CHECK(tried(Status::failing, 3) == "regressed");
  CHECK(fault.state() == "regressed");
  CHECK(tried(Status::fixed, 0).empty());
  CHECK(tried(Status::fixed, 0).empty());
  CHECK(tried(Status::fixed, 0) == "fixed");
}

TEST_CASE(
    "A fault that its steps never show is confirmed only if one answer proves it, and it keeps coming") {
  for (const auto& [check, confirms] : {std::pair("server_error", true), {"created_not_found", false}}) {
    Fault fault = fault_of("1", check);
    fault.watch = {};
    const auto tried = [&](std::uint64_t requests) {
      return note_try(fault, {{Status::fixed, 3, 0}, noon, requests});
    };
    for (const std::uint64_t requests : {10, 60, 110}) {
      CHECK_FALSE(fault.watch.confirmed);
      tried(requests);
      ++fault.count;
    }
    CHECK(fault.watch.confirmed == confirms);
    CHECK(fault.state() == "flaky");
    tried(160);
    CHECK(tried(600).empty());
    CHECK(tried(700) == "fixed");
  }
}

// Takes the notices' word, as the herald does.
std::string notices_for(std::vector<Fault>& faults) {
  std::vector<std::string> said;
  for (const FaultNotice& notice :
       plan_notices("shop", faults, [](const Fault& fault) { return fault.id == "known"; })) {
    said.push_back(std::array{"opened ", "joined ", "fixed "}.at(static_cast<std::size_t>(notice.kind)) +
                   join(notice.ids, "+"));
    for (Fault& fault : faults) {
      if (has(notice.ids, fault.id))
        fault.watch.alert = notice.kind == FaultNotice::Kind::fixed ? "" : notice.key;
    }
  }
  return join(said, ", ");
}

TEST_CASE("Only a confirmed error or broken oracle alerts, and only once") {
  std::vector faults = {fault_of("a", "server_error"),     fault_of("b", "server_error"),
                        fault_of("known", "server_error"), fault_of("muted", "server_error"),
                        fault_of("new", "server_error"),   fault_of("mild", "valid_refused")};
  faults[3].watch.muted = true;
  faults[4].watch.confirmed = false;
  CHECK(notices_for(faults) == "opened a, opened b");
  CHECK(notices_for(faults).empty());
  for (Fault& fault : faults) fault.fixed = fault.id != "b";
  CHECK(notices_for(faults) == "fixed a");
  CHECK(notices_for(faults).empty());
}

TEST_CASE("The oracles that one bug breaks share an alert and its recovery") {
  std::vector faults = {fault_of("a", "invariant"), fault_of("b", "invariant", "GET /b", 5s)};
  faults[0].message = "response.order.total is 3";
  CHECK(notices_for(faults) == "opened a+b");
  faults.push_back(fault_of("same field", "invariant", "GET /c", 20min));
  faults.back().message = "it.total is 4";
  faults.push_back(fault_of("other", "invariant", "GET /d", 30min));
  faults.back().message = "response.order.name is empty";
  faults.push_back(fault_of("error", "invariant"));
  faults.back().severity = Severity::error;
  CHECK(notices_for(faults) == "opened error, joined same field, opened other");
  faults[0].fixed = faults[1].fixed = true;
  CHECK(notices_for(faults).empty());
}

TEST_CASE("The methods of one slow path share an alert") {
  std::vector faults = {fault_of("a", "slow_answer", "GET /a"), fault_of("b", "slow_answer", "PUT /a", 1min),
                        fault_of("c", "slow_answer", "GET /c", 2min),
                        fault_of("d", "server_error", "GET /a")};
  for (Fault& fault : faults) fault.severity = Severity::error;
  CHECK(notices_for(faults) == "opened a+b, opened c, opened d");
}

TEST_CASE("An API's text stays text in a headline and in Slack") {
  const Json alert = {
      {"event", "fault.opened"},
      {"api", "shop"},
      {"fault",
       {{"check", "server_error"}, {"severity", "error"}, {"operations", {"GET /<!everyone>\r\nBcc: x"}}}}};
  CHECK_FALSE(contains_any(alert_headline(alert), {"\r", "\n"}));
  CHECK(contains(text_member(slack_message(alert), "text"), "&lt;!everyone&gt;"));
}

TEST_CASE("An outage counts once it has lasted, and so does its end") {
  HealthJudge judge({}, {});
  const auto after = [&](Duration time, Response response) {
    judge.observe({.time = noon + time, .response = std::move(response)}, "steady");
    return name_of(judge.judge({}, std::nullopt, noon + time).grade);
  };
  const Response outage{.trouble = Trouble::outage};
  const Response fine{.status = 200};
  CHECK(after(0s, fine) == "healthy");
  CHECK(after(1s, outage) == "healthy");
  CHECK(after(3s, fine) == "healthy");
  CHECK(after(5s, outage) == "healthy");
  CHECK(after(9s, outage) == "down");
  CHECK(after(10s, fine) == "down");
  CHECK(after(14s, fine) == "healthy");
}

TEST_CASE("Objectives and the certificate grade an API") {
  const auto grade = [](std::uint64_t unavailable, Duration latency, Duration certificate) {
    HealthJudge judge({.availability = {0.99, 0.9}, .latency = {0.5, {}}}, {});
    judge.observe({.response = {.status = 200}}, "steady");
    Flux flux{.requests = 100, .unavailable = unavailable};
    flux.latencies.at(static_cast<std::size_t>(latency_class(latency))) = 100;
    judge.judge({{noon, flux}}, noon + certificate, noon);
    return name_of(judge.judge({{noon, flux}}, noon + certificate, noon + 5s).grade);
  };
  CHECK(grade(0, 400ms, days(15)) == "healthy");
  CHECK(grade(2, 400ms, days(15)) == "degraded");
  CHECK(grade(11, 400ms, days(15)) == "down");
  CHECK(grade(0, 900ms, days(15)) == "degraded");
  CHECK(grade(0, 400ms, days(13)) == "degraded");
}

TEST_CASE("A lull in testing is no recovery") {
  HealthJudge judge({.latency = {0.5, {}}}, {Grade::degraded, "slow"});
  judge.observe({.response = {.status = 200}}, "steady");
  for (const Duration time : {0s, 60s})
    CHECK(judge.judge({}, std::nullopt, noon + time).grade == Grade::degraded);
}

TEST_CASE(
    "A fault whose steps can no longer be sent takes new ones, and is soon fixed if it used to be frequent") {
  Fault fault = fault_of("1", "invariant");
  note_try(fault, {{Status::failing, 3, 3}, noon, 100});
  fault.count += 50;
  CHECK(note_try(fault, {{}, noon, 150}).empty());
  CHECK(fault.repeats == 0);
  CHECK(note_try(fault, {{}, noon, 180}) == "fixed");
}

TEST_CASE("A mined oracle is published as trusted only after its probation, which a lapse starts anew") {
  Probation probation;
  const auto after = [&](int answers, OracleState mined) {
    for (int answer = 0; answer < answers; ++answer) probation.count_answer("GET /a", 200);
    return name_of(probation.review({{"GET /a", 200, "response.n > 0", mined}}).front().state);
  };
  CHECK(after(60, OracleState::trusted) == "candidate");
  CHECK(after(59, OracleState::trusted) == "candidate");
  CHECK(after(1, OracleState::trusted) == "trusted");
  CHECK(after(1, OracleState::candidate) == "candidate");
  CHECK(after(100, OracleState::trusted) == "candidate");
}

TEST_CASE("A redacted value is taken out under its name, and wherever it turns up later") {
  Redactor redactor({"phone_number"});
  Exchange first{
      .response =
          {.body = R"({"people": [{"phoneNumber": "555-0100", "name": "Ada", "note": "call 555-0100"}]})"},
      .failures = {{.message = R"(/people/0/phoneNumber is "555-01…")"}}};
  redactor.apply(first);
  CHECK(contains(first.response.body, "Ada"));
  CHECK_FALSE(contains(first.response.body + first.failures.front().message, "555"));

  const Request later{"GET", "http://a.test/calls/555-0100?to=555-0100&page=2"};
  Exchange second{
      .request = later, .response = {.body = "<PhoneNumber>555-0199</PhoneNumber>"}, .steps = {{later}}};
  redactor.apply(second);
  CHECK(second.request.url == "http://a.test/calls/${REDACTED}?to=${REDACTED}&page=2");
  CHECK(second.steps.front().request.url == second.request.url);
  CHECK(second.response.body == "${REDACTED}");

  CHECK(redactor.apply_to_text("no answer from '555-0100'.") == "no answer from '${REDACTED}'.");

  Exchange asked{.request = {"GET", "http://a.test/people?phone-number=555-0177"},
                 .response = {.body = "nobody has 555-0177"}};
  redactor.apply(asked);
  CHECK_FALSE(contains(asked.request.url + asked.response.body, "555"));

  const Request own{"POST", "http://a.test/people", {}, R"({"phone_number": "555-0142"})"};
  Exchange third{.request = own, .response = {.body = *own.body}, .steps = {{own}}};
  redactor.apply(third);
  CHECK(third.steps.front().request == own);
  CHECK_FALSE(contains(*third.request.body, "555"));
}

}  // namespace unrest::watching_test
