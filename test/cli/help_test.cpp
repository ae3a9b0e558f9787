#include "cli/command_line.hpp"
#include "test/support/rig.hpp"

namespace unrest::help_test {

TEST_CASE("The manual page and each completion have every command and flag") {
  const std::vector<CommandHelp> commands = describe_commands();
  const std::string page = replace_all(manual_page(commands), "\\-", "-");
  for (const CommandHelp& command : commands) {
    CHECK(contains(page, "unrest " + command.name));
    for (const FlagHelp& flag : command.flags)
      CHECK((flag.group.empty() || contains(page, flag.names.back())));
  }
  CHECK(contains(zsh_completion(commands), ":none|own|add|all:(none own add all)'"));
  CHECK(contains(fish_completion(commands), "from fuzz' -l writes -x -a 'none own add all'"));
}

TEST_CASE("Bash completes commands and flags and their values") {
  const test::Scratch scratch;
  scratch.write("completion", bash_completion(describe_commands()));
  const auto offers = [&](const std::string& words) {
    scratch.write("try",
                  "source completion; COMP_WORDS=(unrest " + words +
                      "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _unrest; echo -n \"${COMPREPLY[*]}\"");
    return test::Process("bash try", scratch.folder()).wait().out;
  };
  CHECK(offers("rep") == "replay report");
  CHECK(offers("fuzz --max-req") == "--max-requests");
  CHECK(offers("fuzz --writes a") == "add all");
  CHECK(offers("fuzz --writes =") == "none own add all");
  CHECK(offers("fuzz -m n") == "negative");
  CHECK(offers("store ''") == "copy");
  CHECK(offers("init --max-req").empty());
}

}  // namespace unrest::help_test
