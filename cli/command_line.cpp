#include "cli/command_line.hpp"

#include <csignal>
#include <span>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/syntax/command_table.hpp"
#include "cli/terminal/terminal.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "core/version.hpp"
#include "store/location.hpp"

namespace unrest {
namespace {

struct OtherWord {
  std::string_view theirs;
  std::string_view ours;  // empty where there is none
};

// What people who come from Schemathesis type.
constexpr OtherWord other_tools_words[] = {{"--max-examples", "--max-requests"},
                                           {"-n", "--max-requests"},
                                           {"--phases", "--strategy"},
                                           {"--base-url", "--url"},
                                           {"--origin", "--url"},
                                           {"--config-file", "--config"},
                                           {"--continue-on-failure"},
                                           {"--no-shrink"},
                                           {"--include-by"},
                                           {"--exclude-by"},
                                           {"--suppress-health-check"}};

Problem unexpected_word(const CLI::App& app) {
  const std::vector<const CLI::App*> commands =
      app.get_subcommands([](const CLI::App* command) { return command->parsed(); });
  const std::string word(cut(app.remaining(true).front(), "=").first);
  std::vector<std::string> names;
  if (commands.empty()) {
    for (const Command& command : all_commands()) names.emplace_back(command.name);
    return {"", "there is no command named \"" + word + "\"",
            suggest_name(word == "run" ? "fuzz" : word, names)};
  }
  const std::string help = "see unrest " + commands.front()->get_name() + " --help";
  // The word itself is not shown: it may be the unquoted half of a credential.
  if (!word.starts_with('-'))
    return {"", "there is an argument too many", "quote values that hold spaces, or " + help};
  for (const CLI::Option* option : commands.front()->get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  const auto* habit = std::ranges::find(other_tools_words, word, &OtherWord::theirs);
  if (habit != std::end(other_tools_words) && habit->ours.empty())
    return {"", "Unrest has nothing like Schemathesis's " + word, "leave it out"};
  const std::string nearest =
      habit != std::end(other_tools_words) ? std::string(habit->ours) : nearest_name(word, names);
  return {"", commands.front()->get_name() + " has no flag " + word,
          nearest.empty() ? help : "did you mean " + nearest + "?"};
}

// Any user of the machine can read a process's arguments, and a store's URL may hold a password.
void hide_store_passwords(int argc, char** argv) {
  for (char* argument : std::span(argv, static_cast<std::size_t>(argc))) {
    const std::string_view text = argument;
    const std::string_view location = text.starts_with("--store=") ? cut(text, "=").second : text;
    if (!is_postgres_url(location)) continue;
    std::string shown = store_name(std::string(location));
    shown.resize(location.size());
    std::ranges::copy(shown, argument + (text.size() - location.size()));
  }
}

void declare_flag(CLI::App& parser, const Flag& flag) {
  if (flag.takes == Flag::Takes::nothing) {
    parser.add_flag_callback(flag.names, [take = flag.take] { take(""); }, flag.help)->group(flag.group);
    return;
  }
  const auto take_all = [take = flag.take](const CLI::results_t& values) {
    std::ranges::for_each(values, take);
    return true;
  };
  CLI::Option* option = parser.add_option(flag.names, take_all, flag.help);
  option->type_name(flag.kind)->group(flag.group)->take_all();
  if (flag.takes == Flag::Takes::rest) option->allow_extra_args();
}

void declare_commands(CLI::App& app, Options& options) {
  app.set_version_flag("--version", "unrest " + std::string(version()));
  app.get_formatter()->column_width(38);
  app.require_subcommand(0, 1)->allow_extras();
  for (const Command& command : all_commands()) {
    CLI::App& parser = *app.add_subcommand(std::string(command.name), std::string(command.summary));
    Flags flags;
    command.declare(flags, options);
    for (const Flag& flag : flags.declared()) declare_flag(parser, flag);
    if (command.footer != nullptr) parser.footer(command.footer());
  }
}

FlagHelp describe_flag(const CLI::Option& option) {
  FlagHelp flag{{}, option.get_type_name(), option.get_description(), option.get_group()};
  for (const std::string& name : option.get_snames()) flag.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flag.names.push_back("--" + name);
  if (flag.names.empty()) flag.names.push_back(option.get_single_name());
  return flag;
}

int parse_and_run(int argc, char** argv) {
  Options options;
  CLI::App app("Unrest tests a REST API from its OpenAPI document.", "unrest");
  declare_commands(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw Fatal({"", error.what(), "see unrest --help"});
  }
  hide_store_passwords(argc, argv);
  if (!app.remaining(true).empty()) throw Fatal(unexpected_word(app));
  for (const Command& command : all_commands()) {
    if (app.got_subcommand(std::string(command.name))) return command.run(options);
  }
  fmt::print(stderr, "{}", app.help());
  return exit_status::could_not_test;
}

}  // namespace

std::vector<CommandHelp> describe_commands() {
  Options options;
  CLI::App app;
  declare_commands(app, options);
  std::vector<CommandHelp> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    CommandHelp& help = commands.emplace_back(
        CommandHelp{command->get_name(), command->get_description(), {}, command->get_footer()});
    for (const CLI::Option* option : command->get_options()) help.flags.push_back(describe_flag(*option));
  }
  return commands;
}

int run_command_line(int argc, char** argv) {
  // A closed pipe must not end a run before it has cleaned up.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return parse_and_run(argc, argv);
  } catch (const Fatal& fatal) {
    print_problem(fatal.problem());
  } catch (const std::exception& error) {
    print_problem({"", std::string("internal error: ") + error.what(),
                   "please report it, with the command that you ran"});
  }
  return exit_status::could_not_test;
}

}  // namespace unrest
