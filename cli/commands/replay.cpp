#include <fmt/format.h>
#include <unistd.h>

#include "bots/replayer/examiner.hpp"
#include "cli/commands/commands.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/link.hpp"
#include "cli/setup/oracle_files.hpp"
#include "cli/setup/plan.hpp"
#include "cli/terminal/summary.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "oracle/invariants/enforcer.hpp"
#include "oracle/invariants/oracle_set.hpp"
#include "store/location.hpp"

namespace unrest {
namespace {

struct StatusWord {
  std::string_view word;
  Tone tone;
  int exit_status;
};

// In the order of Replay::Status.
constexpr std::array status_words = {
    StatusWord{"fixed", Tone::good, exit_status::passed},
    StatusWord{"failing", Tone::bad, exit_status::failed},
    StatusWord{"flaky", Tone::warning, exit_status::failed},
    StatusWord{"could not be tried", Tone::warning, exit_status::could_not_test}};

// A configuration's credentials go only to its own API, or to a URL that the user has given.
Target target_to_replay(Store& store, const Options& options, const ApiConfig& api) {
  const std::string name = options.api.empty() ? api.name : options.api;
  const std::vector<Target> all = store.targets();
  const auto those = [&](const std::function<bool(const Target&)>& meant) {
    std::vector<Target> found;
    std::ranges::copy_if(all, std::back_inserter(found), meant);
    return found;
  };
  const auto holds_faults = [&](const Target& target) {
    const std::vector<Fault> faults = store.faults(target.api);
    return std::ranges::any_of(faults, [&](const Fault& fault) {
      return options.arguments.empty() || has(options.arguments, fault.id);
    });
  };
  for (const std::vector<Target>& found :
       {those([&](const Target& target) { return target.api == name; }),
        those([&](const Target& target) { return target.base_url == api.url; }),
        those([&](const Target&) { return name.empty() || !options.url.empty(); }),
        those([&](const Target& target) {
          return (name.empty() || !options.url.empty()) && holds_faults(target);
        })}) {
    if (found.size() == 1) return found.front();
  }
  std::vector<std::string> known;
  known.reserve(all.size());
  for (const Target& target : all) known.push_back(target.api);
  if (known.empty()) throw Fatal({"", "the store holds no run", "run fuzz first"});
  throw Fatal({"", "it is not clear which of the store's APIs is meant",
               "pass --url, or --config and --api, for one of " + join(known, ", ")});
}

std::vector<Fault> faults_to_replay(std::vector<Fault> faults, const std::vector<std::string>& ids) {
  for (const std::string& id : ids) {
    if (std::ranges::find(faults, id, &Fault::id) == faults.end())
      throw Fatal({"", "the store has no fault " + id + " of this API",
                   "give an id as fuzz showed it, or none for all"});
  }
  std::erase_if(faults, [&](const Fault& fault) { return ids.empty() ? fault.fixed : !has(ids, fault.id); });
  return faults;
}

void take_defaults(ApiConfig& api, const Target& target) {
  if (api.spec.empty() && contains(target.document, "${"))
    throw Fatal(
        {target.document, "the document's URL holds a secret, which is never stored", "pass it as --spec"});
  if (api.url.empty()) api.url = target.base_url;
  const bool moved = !same_origin(api.url, target.base_url);
  // A document that the API served is served by its new home too.
  if (api.spec.empty()) {
    api.spec = moved && is_http_url(target.document) && same_origin(target.document, target.base_url)
                   ? parse_url(api.url)->origin() + parse_url(target.document)->target()
                   : target.document;
  }
  // What was allowed under one base URL is not thereby allowed under another.
  const Writes most = api.url == target.base_url          ? Writes::all
                      : parse_url(api.url)->is_loopback() ? Writes::add
                                                          : Writes::own;
  if (!api.writes) api.writes = std::min(target.writes, most);
  api.checks.clear();
  api.exclude_checks.clear();
}

// The bots that a replay takes, with no reporter: what they see is no new finding.
class ReplayRun {
 public:
  ReplayRun(EventLoop& loop, Settings& settings, Plan& plan, Store& store, Target target,
            std::vector<Oracle> oracles)
      : loop_(loop),
        target_(std::move(target)),
        link_(loop, settings,
              {.producer = fmt::format("replay-{}-{}", loop.now().time_since_epoch().count(), getpid()),
               .base_url = plan.base_url}),
        collector_(store, target_.api, link_.courier(), settings.supplied),
        examiner_(stoppable(plan.tester), plan.model, plan.policy, link_.courier(), collector_,
                  store.totals(target_.api), std::move(oracles)) {
    link_.stream().subscribe(collector_);
    if (const auto problem = loop.run(link_.courier().prepare())) throw Fatal(*problem);
    for (const Identity& identity : link_.courier().identities()) plan.policy.know_self(identity.own_names());
  }

  Replay replay(const Fault& fault) {
    try {
      return loop_.run(examiner_.replay(fault, target_.base_url));
    } catch (const std::exception& error) {
      // Whatever went wrong, what was created must still be deleted.
      return {.why = {"", link_.courier().secrets().mask(error.what())}};
    }
  }

  std::vector<Leftover> clean_up() {
    loop_.run(collector_.collect_all(1));
    return collector_.left_behind();
  }

  bool interrupted() const { return link_.interrupted(); }

 private:
  TesterSettings stoppable(TesterSettings settings) {
    settings.should_stop = [this] { return link_.interrupted(); };
    return settings;
  }

  EventLoop& loop_;
  Target target_;
  ApiLink link_;
  Collector collector_;
  Examiner examiner_;
};

void print_replay(Terminal& terminal, const Fault& fault, const Replay& replay) {
  const StatusWord& status = status_words.at(static_cast<std::size_t>(replay.status));
  const std::string times = replay.status == Replay::Status::untried
                                ? ""
                                : fmt::format(", seen {} of {} times", replay.repeats, replay.tries);
  terminal.line();
  terminal.add(status.word, status.tone)
      .add(" " + join(fault.operations, ", "), Tone::strong)
      .line(fmt::format("  {}, {}{}", fault.check, fault.id, times), Tone::faint);
  if (replay.status != Replay::Status::fixed) terminal.line("  " + replay.why.text());
}

std::string replay_totals(const std::map<Replay::Status, std::size_t>& counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", count, status_words.at(static_cast<std::size_t>(status)).word));
  return join(parts, ", ") + ".";
}

}  // namespace

int run_replay(const Options& options) {
  Settings settings = read_settings(options);
  if (!store_exists(settings.store))
    throw Fatal({store_name(settings.store), "there is no such store",
                 "run fuzz first, or give its store as --store"});
  const std::unique_ptr<Store> store = open_store(settings.store);
  const Target target = target_to_replay(*store, options, settings.api);
  const std::vector<Fault> faults = faults_to_replay(store->faults(target.api), options.arguments);
  Terminal terminal(options.no_color);
  if (faults.empty()) {
    terminal.line("Nothing to replay: " + target.api + " has no open fault.");
    return exit_status::passed;
  }
  take_defaults(settings.api, target);
  EventLoop loop;
  Document document(options, settings, loop);
  Plan plan(options, settings, document.api());
  terminal.add("Replaying " + counted(faults.size(), "fault") + " at ")
      .add(plan.base_url, Tone::strong)
      .line(fmt::format(" with writes {}, rate limit {}", name_of(plan.writes),
                        describe_rate(rate_for(settings.api, plan.base_url))));
  ReplayRun run(
      loop, settings, plan, *store, target,
      overlay_oracles(oracles_to_enforce(settings.api.oracles, document.api()), store->oracles(target.api)));

  std::map<Replay::Status, std::size_t> counts;
  int status = exit_status::passed;
  for (Fault fault : faults) {
    const Replay replay = run.replay(fault);
    print_replay(terminal, fault, replay);
    ++counts[replay.status];
    status = std::max(status, status_words.at(static_cast<std::size_t>(replay.status)).exit_status);
    if (run.interrupted()) break;
    if (replay.status == Replay::Status::untried) continue;
    fault.fixed = replay.status == Replay::Status::fixed;
    if (!fault.fixed) std::tie(fault.tries, fault.repeats) = std::pair(replay.tries, replay.repeats);
    if (!replay.steps.empty()) fault.steps = replay.steps;
    if (!fault.fixed) fault.fuller_steps.clear();
    store->revise_fault(target.api, fault);
  }
  print_leftovers(terminal, run.clean_up());
  terminal.line();
  terminal.line(replay_totals(counts), Tone::strong);
  return run.interrupted() ? exit_status::interrupted : status;
}

}  // namespace unrest
