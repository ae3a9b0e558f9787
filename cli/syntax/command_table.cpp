#include "cli/syntax/command_table.hpp"

#include <fmt/format.h>

#include "bots/reporter/report.hpp"
#include "cli/commands/commands.hpp"
#include "core/text/text.hpp"
#include "generator/strategies/strategy.hpp"
#include "oracle/checks/check.hpp"

namespace unrest {
namespace {

void add_config_flags(Flags& flags, Options& options) {
  flags.text("--config", "FILE", options.config, "An unrest.yaml; without SPEC, the one in this folder")
      .text("--api", "NAME", options.api, "Which of its APIs");
}

void add_document_flags(Flags& flags, Options& options) {
  flags.text("SPEC", "", options.spec, "The OpenAPI document: a file or a URL").group("Document");
  add_config_flags(flags, options);
  flags.texts("--overlay", "FILE", options.overlays, "An OpenAPI Overlay to apply first")
      .texts("--allow-ref-host", "HOST", options.reference_hosts,
             "Another host that $ref may be fetched from")
      .text("--wait-for-schema", "TIME", options.wait_for_schema,
            "Keep trying to fetch the document for so long");
}

void add_connection_flags(Flags& flags, Options& options) {
  flags.group("Connection")
      .text("-u,--url", "URL", options.url, "The API's origin and base path")
      .texts("-H,--header", "'NAME: VALUE'", options.headers, "A header for every request")
      .text("-a,--auth", "USER:PASSWORD", options.auth, "Basic credentials")
      .text("--auth-wfc", "FILE", options.auth_file, "A Web Fuzzing Commons auth file")
      .text("--auth-wfc-user", "NAME", options.auth_user, "Use only this user")
      .text("--tls-verify", "true|false|FILE", options.tls_verify,
            "Whether to verify certificates, or the CA to trust")
      .text("--request-cert", "FILE", options.request_cert, "A client certificate, in PEM")
      .text("--request-cert-key", "FILE", options.request_cert_key, "Its key")
      .text("--proxy", "URL", options.proxy, "In place of HTTP_PROXY and HTTPS_PROXY")
      .text("--request-timeout", "TIME", options.request_timeout, "For one request (10s)")
      .text("--rate-limit", "RATE", options.rate_limit, "20/s, 100/m or none (20/s, and none on loopback)");
}

void add_filter_flags(Flags& flags, Options& options) {
  flags.group("Operations (each filter also has a -regex form)");
  for (const bool regex : {false, true}) {
    for (const bool include : {true, false}) {
      for (const std::string by : {"path", "method", "tag", "operation-id", "name"}) {
        const std::string name = (include ? "--include-" : "--exclude-") + by + (regex ? "-regex" : "");
        const std::string help =
            fmt::format("{} those with this {}{}", include ? "Only" : "Not", replace_all(by, "-", " "),
                        by == "name" ? ", as in 'GET /pets/{id}'" : "");
        flags.each(name, "VALUE", help, [&options, include, by, regex](const std::string& value) {
          options.filters.push_back({include, by, regex, value});
        });
      }
    }
    if (!regex)
      flags.flag("--exclude-deprecated", options.exclude_deprecated, "Not those marked as deprecated")
          .group("");
  }
}

void add_check_flags(Flags& flags, Options& options) {
  flags.list("-c,--checks", options.checks, "all, or some of those below")
      .list("--exclude-checks", options.exclude_checks, "All but these")
      .text("--max-response-time", "TIME", options.max_response_time, "Turns on the slow_answer check")
      .texts("--oracles", "FILE", options.oracles, "Oracles to enforce, each by its state");
}

void add_format_flag(Flags& flags, Options& options) {
  std::vector<std::string> formats;
  for (const ReportFormat& format : all_report_formats()) formats.emplace_back(format.name);
  flags.texts("--report", "FORMAT=PATH", options.reports, "Write a report: " + join(formats, ", "));
}

void add_report_flags(Flags& flags, Options& options) {
  add_format_flag(flags.group("Results"), options);
  flags.text("--fail-on", "error|warning", options.fail_on, "Which severity fails the run (error)")
      .text("--baseline", "FILE", options.baseline,
            "Fail only on faults that it lacks; it is written on first use")
      .flag("--baseline-update", options.baseline_update, "Add this run's faults to it")
      .flag("--baseline-prune", options.baseline_prune, "Drop from it those that no longer show");
}

void add_traffic_flags(Flags& flags, Options& options) {
  add_document_flags(flags, options);
  flags.group("Options")
      .rest("TRAFFIC", options.arguments, "HAR or Beet's CSV, gzipped or not, or a store")
      .text("--stored-api", "NAME", options.stored_api, "Which API's traffic, of a store that has several")
      .texts("-H,--header", "'NAME: VALUE'", options.headers, "A header for fetching the document")
      .flag("--no-color", options.no_color, "As NO_COLOR does");
}

void add_oracles_flags(Flags& flags, Options& options) {
  flags.text("ACTION", "list|confirm|reject", options.action, "What to do")
      .rest("ID", options.arguments, "As list and faults show them")
      .texts("--operation", "'METHOD PATH'", options.operations, "Those of an operation")
      .list("--state", options.states, "Those that are candidate, trusted, confirmed or rejected")
      .texts("--oracles", "FILE", options.oracles, "An oracle file, in place of the store")
      .text("--store", "PATH|URL", options.store, "The store (.unrest/unrest.db)")
      .text("--api", "NAME", options.stored_api, "Which of its APIs")
      .text("--config", "FILE", options.config, "An unrest.yaml that names the store")
      .flag("--json", options.json, "Print JSON")
      .flag("--no-color", options.no_color, "As NO_COLOR does");
}

void add_replay_flags(Flags& flags, Options& options) {
  flags.rest("FAULT_ID", options.arguments, "As fuzz shows them (all that are open)")
      .text("--store", "PATH|URL", options.store, "The store that holds the faults (.unrest/unrest.db)")
      .text("--spec", "SPEC", options.spec, "The OpenAPI document (the run's)")
      .texts("--overlay", "FILE", options.overlays, "An OpenAPI Overlay to apply first")
      .texts("--allow-ref-host", "HOST", options.reference_hosts,
             "Another host that $ref may be fetched from")
      .text("--writes", "none|own|add|all", options.writes, "What Unrest may change (as in the run)")
      .texts("--allow-writes", "'METHOD PATH'", options.allow_writes,
             "An operation to send whatever --writes says")
      .text("--max-response-time", "TIME", options.max_response_time, "For slow_answer faults")
      .texts("--oracles", "FILE", options.oracles, "For faults of oracles that the store lacks")
      .flag("--no-color", options.no_color, "As NO_COLOR does");
  add_config_flags(flags, options);
  add_connection_flags(flags, options);
}

void add_fuzz_flags(Flags& flags, Options& options) {
  add_document_flags(flags, options);
  add_connection_flags(flags, options);
  flags.group("Safety")
      .text("--writes", "none|own|add|all", options.writes,
            "What Unrest may change (own, and add on loopback)")
      .texts("--allow-writes", "'METHOD PATH'", options.allow_writes,
             "An operation to send whatever --writes says")
      .flag("--dry-run", options.dry_run, "List what would be read, written and left out, and send nothing")
      .group("Testing")
      .text("--max-time", "TIME", options.max_time,
            "90, 90s or 5m. With no budget: until nothing is new, 60s at most")
      .number("--max-requests", options.max_requests, 1, INT64_MAX,
              "Confirming faults and cleaning up may add some")
      .number("--max-failures", options.max_failures, 1, INT64_MAX, "Stop at so many faults")
      .number("-w,--workers", options.workers, 1, 256, "Requests in flight (4)")
      .number("--seed", options.seed, 0, INT64_MAX, "Repeats a run, given one worker and --max-requests")
      .text("-m,--mode", "positive|negative|all", options.mode, "Valid requests, invalid ones, or both (all)")
      .list("--strategy", options.strategies, "auto, or some of those below");
  add_check_flags(flags, options);
  add_filter_flags(flags, options);
  add_report_flags(flags, options);
  flags
      .text("--store", "PATH|URL|none", options.store,
            "Where faults, the ledger and what was learned are kept (.unrest/unrest.db)")
      .text("--min-reached", "PERCENT", options.min_reached, "Fail if fewer operations gave a 2xx")
      .flag("--no-color", options.no_color, "As NO_COLOR does");
}

void add_monitor_flags(Flags& flags, Options& options) {
  flags.text("CONFIG", "", options.config, "The configuration (unrest.yaml)")
      .text("--store", "PATH|URL", options.store, "In place of the configuration's");
}

std::string fuzz_footer() {
  std::string text = "Strategies:\n";
  for (const Strategy& strategy : all_strategies())
    text += fmt::format("  {:24}{}\n", strategy.name, strategy.summary);
  text += "\nChecks:\n";
  for (const Check& check : all_checks()) text += fmt::format("  {:24}{}\n", check.name, check.summary);
  return text + "\nExit status: 0 nothing failed, 1 faults, 2 could not test, 130 interrupted.";
}

std::string check_footer() {
  std::string text = "Checks:\n";
  for (const Check& check : all_checks()) {
    if (check.judge != nullptr) text += fmt::format("  {:24}{}\n", check.name, check.summary);
  }
  return text + "\nExit status: 0 nothing failed, 1 faults, 2 could not check.";
}

constexpr Command command_table[] = {
    {"fuzz", "Test an API once, and report its faults", add_fuzz_flags,
     [](const Options& options) { return run_fuzz(options, read_settings(options)); }, fuzz_footer},
    {"inspect", "List a document's operations, resources and problems; sends nothing",
     [](Flags& flags, Options& options) {
       flags.flag("--json", options.json, "Print JSON");
       add_document_flags(flags, options);
       add_connection_flags(flags, options);
     },
     run_inspect},
    {"generate", "Print requests as JSON Lines; sends nothing",
     [](Flags& flags, Options& options) {
       flags.number("-n,--count", options.count, 1, 10'000'000, "Requests an operation (1)")
           .text("-m,--mode", "positive|negative|all", options.mode,
                 "Valid requests, invalid ones, or both (positive)")
           .number("--seed", options.seed, 0, INT64_MAX, "Repeats the output, on the same day");
       add_document_flags(flags, options);
       add_connection_flags(flags, options);
       add_filter_flags(flags, options);
     },
     run_generate},
    {"mine", "Write the invariants of recorded traffic as an oracle file",
     [](Flags& flags, Options& options) {
       flags.text("-o,--output", "FILE", options.output, "The oracle file; one that exists is added to");
       add_traffic_flags(flags, options);
     },
     run_mine},
    {"check", "Judge recorded traffic; sends nothing and learns nothing",
     [](Flags& flags, Options& options) {
       add_traffic_flags(flags, options);
       add_check_flags(flags, options);
       add_report_flags(flags, options);
     },
     run_check, check_footer},
    {"oracles", "List, confirm or reject the oracles of a file or the store", add_oracles_flags, run_oracles},
    {"replay", "Run stored faults again, and say which are fixed", add_replay_flags, run_replay},
    {"clean", "Delete what earlier runs left in the ledger",
     [](Flags& flags, Options& options) {
       flags.text("--store", "PATH|URL", options.store, "The store that holds the ledger (.unrest/unrest.db)")
           .flag("--dry-run", options.dry_run, "List the ledger, and send nothing");
       add_config_flags(flags, options);
       add_connection_flags(flags, options);
     },
     run_clean},
    {"report", "Write reports from a store, or print its summary",
     [](Flags& flags, Options& options) {
       add_format_flag(flags, options);
       flags
           .text("SPEC", "", options.spec,
                 "For pytest and postman, if the document is no longer where it was")
           .text("--store", "PATH|URL", options.store, "The store (.unrest/unrest.db)")
           .text("--api", "NAME", options.stored_api, "Which of its APIs")
           .text("--config", "FILE", options.config, "An unrest.yaml that names the store")
           .flag("--no-color", options.no_color, "As NO_COLOR does");
     },
     run_report},
    {"store", "Copy a store, from and to SQLite or PostgreSQL",
     [](Flags& flags, Options& options) {
       flags.text("ACTION", "copy", options.action, "What to do")
           .rest("STORE", options.arguments, "FROM and TO, each a file or a postgresql:// URL");
     },
     run_store},
    {"dashboard", "Serve the dashboard over a store; UNREST_DASHBOARD_TOKEN sets its token",
     [](Flags& flags, Options& options) {
       flags.text("--store", "PATH|URL", options.store, "The store (.unrest/unrest.db)")
           .text("--listen", "HOST:PORT", options.dashboard_listen,
                 "Where to listen; any address but loopback needs a token (127.0.0.1:8377)")
           .texts("--allow-host", "NAME", options.dashboard_hosts, "Another name by which it is reached")
           .text("--config", "FILE", options.config, "An unrest.yaml with the store and the dashboard's keys")
           .flag("--no-color", options.no_color, "As NO_COLOR does");
     },
     run_dashboard},
    {"init", "Write a short unrest.yaml, and its schema for editors",
     [](Flags& flags, Options& options) {
       flags.text("SPEC", "", options.spec, "The OpenAPI document: a file or a URL")
           .text("-u,--url", "URL", options.url, "The API's origin and base path")
           .text("-o,--output", "FILE", options.output, "Where to write; never over a file (unrest.yaml)")
           .texts("-H,--header", "'NAME: VALUE'", options.headers, "A header for fetching the document")
           .flag("--schema", options.print_schema, "Only print the JSON Schema of unrest.yaml");
     },
     run_init},
    {"monitor", "Watch APIs without pause, and serve the dashboard",
     [](Flags& flags, Options& options) {
       add_monitor_flags(flags, options);
       flags.text("--log-format", "json|text", options.log_format, "Text on a terminal, and otherwise JSON")
           .flag("--dry-run", options.dry_run, "Only check the configuration, and send nothing");
     },
     run_monitor},
    {"status", "Show a monitor's APIs and bots",
     [](Flags& flags, Options& options) {
       add_monitor_flags(flags, options);
       flags.flag("--json", options.json, "Print JSON")
           .flag("--no-color", options.no_color, "As NO_COLOR does");
     },
     run_status},
    {"bot", "Start, stop, pause, resume or run a monitor's bots",
     [](Flags& flags, Options& options) {
       flags.text("ACTION", "start|stop|pause|resume|run", options.action, "What it is to do")
           .rest("BOT", options.arguments,
                 "steady, shop/steady, or shop for all its testers; the CONFIG may stand among them")
           .text("--config", "FILE", options.config, "The monitor's configuration (unrest.yaml)")
           .text("--api", "NAME", options.api, "Whose bot, where several APIs have one of that name")
           .text("--store", "PATH|URL", options.store, "The monitor's store, in place of the configuration's")
           .flag("--no-color", options.no_color, "As NO_COLOR does");
     },
     run_bot},
    {"demo", "Start the bundled API and test it",
     [](Flags& flags, Options& options) {
       flags.flag("--serve", options.serve, "Only serve it")
           .flag("--monitor", options.monitor, "Watch it with the daemon and its dashboard")
           .text("--listen", "HOST:PORT", options.listen,
                 "Where --serve listens (127.0.0.1:8380), or the dashboard does")
           .list("--faults", options.faults,
                 "Planted faults to switch on: all, none or names (all; none with --serve)")
           .flag("--list-faults", options.list_faults, "List the planted faults")
           .texts("--report", "FORMAT=PATH", options.reports, "Write a report")
           .number("--seed", options.seed, 0, INT64_MAX, "");
     },
     run_demo},
    {"completion", "Print a shell's completion script",
     [](Flags& flags, Options& options) {
       flags.text("SHELL", "bash|zsh|fish", options.action, "Which shell");
     },
     run_completion},
    {"manual", "Print the man page, in roff", [](Flags& /*flags*/, Options& /*options*/) {}, run_manual},
};

}  // namespace

std::span<const Command> all_commands() {
  return command_table;
}

}  // namespace unrest
