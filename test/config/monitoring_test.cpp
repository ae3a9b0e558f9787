#include "config/config.hpp"
#include "core/text/text.hpp"
#include "test/config/given_files.hpp"
#include "test/support/catch.hpp"

namespace unrest::monitoring_test {

using namespace std::chrono_literals;

Result<Config> read(const std::string& api, const std::string& top = "") {
  return read_config("unrest.yaml",
                     test::given_files({{"unrest.yaml", "{apis: {shop: {" + api + "}}, " + top + "}"}}));
}

TEST_CASE("The monitor's settings are read with their defaults") {
  CHECK(read("")->apis.front().monitoring.bots.front().mode == "positive");
  const Config config = *read(
      "maintenance: {from: '2031-04-09 22:00+02:00', until: 2031-04-09T21:30:00Z}, bots: [{}, {command: "
      "./b}],"
      "objectives: {availability: {down: 99.5%}}",
      "retention: {max_size: 1.5 GB}, dashboard: off, alerts: [{email: {to: a@example.com, smtp: "
      "'mail.test:465'}},"
      "{email: {to: a@example.com, smtp: mail.test}}]");
  const ApiMonitoring& api = config.apis.front().monitoring;
  CHECK(format_date_time(api.maintenance.front().start) == "2031-04-09T20:00:00Z");
  CHECK(api.maintenance.front().length == 90min);
  CHECK(api.bots.back().name == "tester-2");
  CHECK(api.objectives.availability.down == 0.995);
  CHECK(config.monitoring.most_exchange_bytes == 1'500'000'000);
  CHECK_FALSE(config.monitoring.dashboard.enabled);
  CHECK(config.monitoring.alerts[0].mail.security == MailConfig::Security::tls);
  CHECK(config.monitoring.alerts[1].mail.security == MailConfig::Security::starttls);
  CHECK(config.monitoring.alerts[1].mail.port == 587);
}

TEST_CASE("A slip in the monitor's settings is named, and a channel's URL is not") {
  const std::vector<std::array<std::string, 3>> slips = {
      {"bots: [{name: a}, {name: a}]", "", "already a bot named a"},
      {"bots: [{name: miner}]", "", "starts by itself"},
      {"bots: [{every: 1m, cron: '@daily'}]", "", "cannot both be given"},
      {"bots: [{writes: own}]", "", "more than its API allows"},
      {"bots: [{cron: '* * *'}]", "", "five fields"},
      {"maintenance: [{cron: '@daily'}]", "", "a start and an end"},
      {"maintenance: [{from: 2031-04-09T22:00, for: 1h}]", "", "with its zone"},
      {"objectives: {availability: {down: 0.9}}", "", "not a percentage"},
      {"objectives: {latency: {degraded: 2s, down: 1s}}", "", "swap"},
      {"", "retention: {max_size: 100}", "not a size"},
      {"", "alerts: [{slack: hooks.test/hunter2}]", "slack is not a URL"},
      {"", "alerts: [{webhook: 'http://a.test', apis: shpo}]", "did you mean shop"},
      {"", "alerts: [{email: {to: 'a@b.test, c@b.test', smtp: b.test}}]", "several as a list"},
      {"", "alerts: [{email: {to: a@b.test, smtp: b.test, security: none, username: u, password: hunter2}}]",
       "in the clear"}};
  for (const auto& [api, top, message] : slips) {
    const Result<Config> config = read(api, top);
    const std::string said = config ? "accepted" : config.problem().text();
    CAPTURE(api, top, said);
    CHECK((said.starts_with("unrest.yaml:1:") && contains(said, message) && !contains(said, "hunter2")));
  }
}

}  // namespace unrest::monitoring_test
