#include <fmt/format.h>

#include "cli/help/help.hpp"
#include "core/text/text.hpp"
#include "core/version.hpp"

namespace unrest {
namespace {

constexpr std::string_view manual_opening = R"(.SH NAME
unrest \- test a REST API from its OpenAPI document
.SH SYNOPSIS
.B unrest
.I COMMAND
.RI [ ARGUMENTS ]
.br
.B unrest
.BR \-\-help " | " \-\-version
.SH DESCRIPTION
Unrest tests a REST API from the outside.
Given an OpenAPI document and a URL, it learns which requests the API accepts,
and reports each distinct fault once, with a way to reproduce it.
.B unrest demo
shows it at work on a bundled API.
.SH COMMANDS
)";

constexpr std::string_view manual_closing = R"(.SH EXIT STATUS
0 if nothing failed, 1 for faults,
2 if the API could not be tested, and 130 if interrupted.
.SH FILES
.TP
.I unrest.yaml
The configuration.
.B unrest init
writes a first one.
.TP
.I .unrest/unrest.db
The usual store.
.SH SEE ALSO
The full manual is installed under
.IR share/doc/unrest .
)";

// The zero-width character keeps a line from being read as a request.
std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string manual_section(const CommandHelp& command) {
  std::string usage = "unrest " + command.name;
  std::string entries;
  for (const FlagHelp& flag : command.flags) {
    if (flag.group.empty()) continue;
    if (flag.is_position()) usage += " " + flag.names.front();
    entries += ".TP\n\\fB" + roff(join(flag.names, ", ")) + "\\fR";
    if (!flag.value.empty()) entries += " \\fI" + roff(flag.value) + "\\fR";
    entries += "\n" + roff(flag.help) + "\n";
  }
  std::string section = ".SS " + roff(usage) + "\n" + roff(command.summary) + ".\n" + entries;
  if (command.footer.empty()) return section;
  section += ".PP\n.nf\n";
  for (const std::string& line : split(command.footer, "\n")) section += roff(line) + "\n";
  return section + ".fi\n";
}

}  // namespace

std::string manual_page(const std::vector<CommandHelp>& commands) {
  std::string page =
      fmt::format(".TH UNREST 1 \"\" \"Unrest {}\" \"User Commands\"\n{}", version(), manual_opening);
  for (const CommandHelp& command : commands) page += manual_section(command);
  return page.append(manual_closing);
}

}  // namespace unrest
