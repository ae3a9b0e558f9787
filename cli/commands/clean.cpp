
#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/setup/credentials.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/link.hpp"
#include "cli/terminal/summary.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "store/location.hpp"

namespace unrest {
namespace {

// A ledger's ids mean something only on the server that gave them, and credentials go to one server alone.
std::optional<Target> choose_target(Store& store, const Options& options, const ApiConfig& api) {
  const std::string name = options.api.empty() ? api.name : options.api;
  std::vector<Target> chosen;
  std::vector<std::string> others;
  for (Target target : store.targets()) {
    std::vector<std::string> origins;
    for (const LedgerEntry& entry : store.ledger(target.api, Entries::unheld))
      add_once(origins, parse_url(entry.base_url)->origin());
    for (const std::string& origin : origins) {
      if (!same_origin(target.base_url, origin)) target.base_url = origin;
      const bool meant = api.url.empty() ? name.empty() || name == target.api
                                         : same_origin(api.url, origin) &&
                                               (name.empty() || name == target.api || target.api == api.url);
      if (meant) chosen.push_back(target);
      add_once(others, target.base_url);
    }
  }
  const auto exact = std::ranges::find(chosen, api.url, &Target::base_url);
  if (exact != chosen.end() || chosen.size() == 1) return exact != chosen.end() ? *exact : chosen.front();
  if (others.empty()) return std::nullopt;
  throw Fatal({"",
               chosen.empty() ? "the ledger holds nothing for that API"
                              : "the ledger holds resources of several APIs",
               "pass --url with one of " + join(others, ", ")});
}

void place_credentials_for(const Target& target, const Options& options, Settings& settings,
                           EventLoop& loop) {
  settings.api.url = target.base_url;
  // Only a key given by its scheme's name needs the document, which may be gone by now.
  if (std::ranges::all_of(settings.api.users, [](const User& user) { return user.schemes.empty(); }))
    return place_credentials(settings.api, {});
  settings.api.spec = target.document;
  Document document(options, settings, loop);
  place_credentials(settings.api, document.api().security_schemes());
}

}  // namespace

int run_clean(const Options& options) {
  Settings settings = read_settings(options);
  Terminal terminal;
  const bool has_store = store_exists(settings.store);
  if (!has_store && !options.store.empty())
    throw Fatal(
        {store_name(settings.store), "there is no such store", "give the path that the run had as --store"});
  const std::unique_ptr<Store> store = open_store(has_store ? settings.store : "none");
  const auto target = choose_target(*store, options, settings.api);
  if (!target) {
    terminal.line(has_store ? "Nothing to clean: the ledger is empty."
                            : "Nothing to clean: there is no store at " + store_name(settings.store) + ".");
    return exit_status::passed;
  }
  terminal.add("Cleaning ")
      .add(target->base_url, Tone::strong)
      .line(" with rate limit " + describe_rate(rate_for(settings.api, target->base_url)));
  if (options.dry_run) {
    for (const LedgerEntry& entry : store->ledger(target->api, Entries::unheld)) {
      terminal.line(entry.located ? "delete  " + entry.removal.url
                                  : fmt::format("search  for what {} made with the marker {}",
                                                entry.operation, entry.marker));
    }
    return exit_status::passed;
  }

  EventLoop loop;
  place_credentials_for(*target, options, settings, loop);
  // To a stranger, many APIs say that a private resource is not there.
  if (!has_credentials(settings.api) &&
      std::ranges::any_of(store->ledger(target->api, Entries::unheld),
                          [](const LedgerEntry& entry) { return !entry.user.empty(); })) {
    throw Fatal({"", "these resources were created with credentials",
                 "pass the credentials that the run had; they are never stored"});
  }
  ApiLink link(loop, settings, {.producer = "clean", .base_url = target->base_url});
  if (const auto problem = loop.run(link.courier().prepare())) throw Fatal(*problem);
  Collector collector(*store, target->api, link.courier(), settings.supplied);
  collector.resume(target->base_url, store->ledger(target->api, Entries::unheld));
  loop.run(collector.collect_all(options.workers));

  const std::vector<Leftover> left = collector.left_behind();
  print_leftovers(terminal, left);
  terminal.line(fmt::format("Deleted {}.{}", counted(collector.deleted(), "resource"),
                            left.empty() ? " Nothing is left." : ""),
                left.empty() ? Tone::good : Tone::warning);
  if (link.courier().outage()) throw Fatal(*link.courier().outage());
  if (std::ranges::any_of(left,
                          [](const Leftover& one) { return contains_any(one.reason, {"401", "403"}); })) {
    print_next_steps(terminal, {"pass the credentials that the run had; they are never stored"});
  }
  return left.empty() ? exit_status::passed : exit_status::failed;
}

}  // namespace unrest
