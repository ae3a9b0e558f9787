#include "cli/command_line.hpp"
#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"

namespace unrest {
namespace {

struct Shell {
  std::string_view name;
  std::string (*completion)(const std::vector<CommandHelp>& commands);
};

constexpr Shell shell_table[] = {
    {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};

}  // namespace

int run_completion(const Options& options) {
  const auto* shell = std::ranges::find(shell_table, options.action, &Shell::name);
  if (shell == std::end(shell_table))
    throw Fatal({"", "completion takes the name of a shell", "give bash, zsh or fish"});
  print_raw(shell->completion(describe_commands()));
  return exit_status::passed;
}

int run_manual(const Options& /*options*/) {
  print_raw(manual_page(describe_commands()));
  return exit_status::passed;
}

}  // namespace unrest
