#include "cli/monitor/bot_setup.hpp"

#include "cli/setup/selection.hpp"
#include "core/text/text.hpp"
#include "oracle/invariants/call.hpp"
#include "specs/wire/verdict.hpp"
#include "store/snapshots.hpp"

namespace unrest {
namespace {

constexpr Rate gentle_rate{1};
// Past this many a second, one request at a time may not keep up.
constexpr double most_rate_for_one_worker = 5;
// A bot that never rests still starts afresh now and then, and so cleans up and notices what is new.
constexpr Budget continuous_round{std::chrono::hours(1), 5000};

Options options_of(const BotConfig& bot, Rate rate) {
  const bool slow = rate.count > 0 && rate.count / in_seconds(rate.period) <= most_rate_for_one_worker;
  return {.workers = bot.workers.value_or(slow ? 1 : Options().workers),
          .mode = bot.mode,
          .strategies = bot.strategies};
}

}  // namespace

BotSetup::BotSetup(const Config& given, const std::string& api, const std::string& bot)
    : config(given), settings(configured_settings(given, api)) {
  ApiConfig& own = settings.api;
  own.rate_limit = own.rate_limit.value_or(gentle_rate);
  own.writes = own.writes.value_or(Writes::none);
  const auto found = std::ranges::find(own.monitoring.bots, bot, &BotConfig::name);
  if (found == own.monitoring.bots.end()) return;
  tester = &*found;
  options_ = options_of(*tester, *own.rate_limit);
  if (tester->writes == Writes::none) own.allow_writes.clear();
  if (tester->writes) own.writes = tester->writes;
}

void BotSetup::fetch_document(EventLoop& loop) {
  document_.emplace(options_, settings, loop);
  make_plan();
}

std::string BotSetup::source_of_document() const {
  return settings.secrets.mask(settings.api.spec + "\n" + join(settings.api.overlays, "\n"));
}

bool BotSetup::await_document(Post& post) {
  constexpr Duration pause = std::chrono::milliseconds(200);
  // A copy from another source may name another server, which must not get these credentials.
  for (Duration waited{}; post.store.snapshot(post.api, source_snapshot).content != source_of_document();
       waited += pause) {
    if (post.is_leaving()) return false;
    if (waited > 5 * pause) post.waiting("the document has not been read yet");
    post.loop.run(post.rest(std::min(pause + waited / 10, 10 * pause)));
  }
  stored_document(post);
  make_plan();
  return true;
}

Document& BotSetup::stored_document(Post& post) {
  if (document_) return *document_;
  post.refresh();
  post.leave_when_changed(snapshot_name::document);
  return document_.emplace(load_document_files(post.store, post.api), settings, post.loop);
}

void BotSetup::make_plan() {
  Api& api = document_->api();
  if (tester != nullptr) {
    // As exclusions, so that a bot cannot include what its API does not.
    const std::set<std::string> included = operations_named(api, tester->include, tester->where);
    const std::set<std::string> excluded = operations_named(api, tester->exclude, tester->where);
    for (const Heading& heading : api.headings()) {
      if (excluded.contains(heading.name) || (!included.empty() && !included.contains(heading.name)))
        settings.api.exclude.push_back(heading.name);
    }
  }
  plan_.emplace(options_, settings, api);
  plan_->tester.reads_before_writing = true;
  if (tester == nullptr) return;
  const bool has_budget = tester->max_time || tester->max_requests;
  plan_->tester.budget = has_budget || tester->is_scheduled() ? Budget{tester->max_time, tester->max_requests}
                                                              : continuous_round;
  if (plan_->tester.operations.empty() && tester->command.empty()) {
    throw Fatal({tester->where, "the bot " + tester->name + " has no operation to test",
                 "check its include and exclude; with writes none, only reads are sent"});
  }
}

std::uint64_t BotSetup::journal_share() const {
  return config.monitoring.most_exchange_bytes / config.apis.size();
}

OutpostSettings BotSetup::outpost_settings(const Post& post) {
  const ApiConfig& api = settings.api;
  return {.courier = {.producer = post.producer(),
                      .base_url = plan_->base_url,
                      .headers = api.headers,
                      .users = api.users,
                      .operation_of = [this](const Request& request) { return plan_->operation_of(request); },
                      .redact = api.redact},
          .connection = settings.connection,
          .rate = *api.rate_limit,
          .daily_quota = api.monitoring.daily_quota,
          .maintenance = api.monitoring.maintenance,
          .writes = plan_->writes != Writes::none || !api.allow_writes.empty(),
          .journal_bytes = journal_share()};
}

void with_parsed(Exchange& exchange, Plan& plan, const std::function<void()>& use) {
  const Operation* operation =
      exchange.sound && exchange.response.succeeded() ? plan.operation_named(exchange.operation) : nullptr;
  exchange.sound.reset();
  if (operation == nullptr) return use();
  const Verdict verdict = judge_request(*operation, exchange.request, plan.tester.base_url_of(*operation));
  const Json body = parse_answer(exchange.response).value.value_or(nullptr);
  // A mask may have spoiled an input.
  if (verdict.validity != Validity::invalid) exchange.sound = {&verdict.values, &body};
  use();
  exchange.sound.reset();
}

void add_known_canaries(Lookout& lookout, Plan& plan, const std::vector<OperationTotals>& totals) {
  if (lookout.count_canaries() > 0) return;
  for (const OperationTotals& sent : totals) {
    const Operation* operation = plan.operation_named(sent.operation);
    if (sent.successes == 0 || operation == nullptr || operation->method != "GET" ||
        !has(plan.tester.operations, operation) ||
        std::ranges::any_of(operation->parameters, &Parameter::required))
      continue;
    lookout.add_canary(operation->name, {"GET", plan.tester.base_url_of(*operation) + operation->path});
  }
}

}  // namespace unrest
