#include <fmt/format.h>

#include "cli/help/help.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// The values that are meant as they stand, between spaces.
std::string choices_of(const FlagHelp& flag) {
  std::vector<std::string> words = split(flag.value, "|");
  std::erase_if(words, [](const std::string& word) { return word.empty() || word != lower(word); });
  return join(words, " ");
}

bool takes_file(const FlagHelp& flag) {
  if (flag.is_position()) return flag.value.empty();
  return std::ranges::any_of(split(flag.value, "|"), [](const std::string& word) {
    return is_one_of(word, {"FILE", "PATH", "SPEC"});
  });
}

// The same in all three shells, for a text without a backslash before a quote.
std::string in_quotes(std::string_view text) {
  return "'" + replace_all(text, "'", R"('\'')") + "'";
}

constexpr const char* bash_script = R"sh(# bash completion for unrest
_unrest() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} flag=${{COMP_WORDS[COMP_CWORD - 1]}} choices='' flags='' files=''
  # Bash makes three words of --flag=value.
  if [[ $word == = ]]; then word=''; elif [[ $flag == = ]]; then flag=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  if ((COMP_CWORD == 1)); then
    choices='{}' flags='--help --version'
  else
    case ${{COMP_WORDS[1]}}:$flag in
{}    esac
  fi
  [[ $word != -* ]] || choices=$flags
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
  [[ -z $files ]] || compopt -o default 2>/dev/null
}}
complete -F _unrest unrest
)sh";

std::string bash_cases(const CommandHelp& command) {
  const auto row = [](const std::string& pattern, const std::string& choices, bool files,
                      const std::string& more) {
    return fmt::format("      {}) choices='{}'{}{} ;;\n", pattern, choices, files ? " files=yes" : "", more);
  };
  std::string cases;
  std::vector<std::string> flags;
  std::string actions;
  bool files = false;
  for (const FlagHelp& flag : command.flags) {
    if (flag.is_position()) {
      if (actions.empty()) actions = choices_of(flag);
      files = files || takes_file(flag);
      continue;
    }
    flags.push_back(flag.names.back());
    const std::string prefix = command.name + ":";
    if (!flag.value.empty())
      cases += row(prefix + join(flag.names, " | " + prefix), choices_of(flag), takes_file(flag), "");
  }
  const std::string all_flags = " flags='" + join(flags, " ") + "'";
  if (!actions.empty()) cases += row(command.name + ":" + command.name, actions, false, all_flags);
  return cases + row(command.name + ":*", "", files, all_flags);
}

constexpr const char* zsh_script = R"sh(#compdef unrest
_unrest() {{
  if ((CURRENT == 2)); then
    local -a subcommands=(
{}    )
    _describe command subcommands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _unrest ]]; then _unrest "$@"; else compdef _unrest unrest; fi
)sh";

std::string zsh_arguments(const CommandHelp& command) {
  std::string arguments;
  const auto add = [&](const std::string& argument) { arguments += " \\\n      " + in_quotes(argument); };
  bool files = false;
  for (const FlagHelp& flag : command.flags) {
    const std::string choices = choices_of(flag);
    const std::string action = takes_file(flag) ? "_files" : choices.empty() ? " " : "(" + choices + ")";
    if (flag.is_position()) {
      files = files || takes_file(flag);
      if (!choices.empty()) add(":" + flag.names.front() + ":" + action);
      continue;
    }
    const std::string value =
        flag.value.empty() ? "" : ":" + replace_all(flag.value, ":", "\\:") + ":" + action;
    for (const std::string& name : flag.names) {
      const char* joint = value.empty() ? "" : name.starts_with("--") ? "=" : "+";
      add(fmt::format("*{}{}[{}]{}", name, joint, replace_all(flag.help, "]", "\\]"), value));
    }
  }
  if (files) add("*:file:_files");
  return arguments;
}

std::string fish_options(const FlagHelp& flag) {
  std::string options;
  for (const std::string& name : flag.names) {
    if (!flag.is_position())
      options += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
  }
  if (!flag.is_position() && !flag.value.empty()) options += takes_file(flag) ? " -r" : " -x";
  if (takes_file(flag)) options += " -F";
  if (const std::string choices = choices_of(flag); !choices.empty()) options += " -a " + in_quotes(choices);
  return options + " -d " + in_quotes(flag.help);
}

}  // namespace

std::string bash_completion(const std::vector<CommandHelp>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandHelp& command : commands) {
    names.push_back(command.name);
    cases += bash_cases(command);
  }
  return fmt::format(bash_script, join(names, " "), cases);
}

std::string zsh_completion(const std::vector<CommandHelp>& commands) {
  std::string names;
  std::string cases;
  for (const CommandHelp& command : commands) {
    names += "      " + in_quotes(command.name + ":" + command.summary) + "\n";
    cases += fmt::format("    {}) _arguments{} ;;\n", command.name, zsh_arguments(command));
  }
  return fmt::format(zsh_script, names, cases);
}

std::string fish_completion(const std::vector<CommandHelp>& commands) {
  std::string script = "complete -c unrest -f\ncomplete -c unrest -n __fish_use_subcommand -l version\n";
  for (const CommandHelp& command : commands) {
    script += fmt::format("complete -c unrest -n __fish_use_subcommand -a {} -d {}\n", command.name,
                          in_quotes(command.summary));
    for (const FlagHelp& flag : command.flags)
      script += fmt::format("complete -c unrest -n '__fish_seen_subcommand_from {}'{}\n", command.name,
                            fish_options(flag));
  }
  return script;
}

}  // namespace unrest
