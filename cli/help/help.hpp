#pragma once

#include <string>
#include <vector>

// What --help says, as data, and the other forms that it is given in.
namespace unrest {

struct FlagHelp {
  std::vector<std::string> names;  // "-u" and "--url"; or one such as "SPEC", for a position
  std::string value;               // "FILE" or "none|own"; empty if it takes none
  std::string help;
  std::string group;  // empty for one that --help leaves out

  bool is_position() const { return !names.front().starts_with('-'); }
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::vector<FlagHelp> flags;
  std::string footer;
};

std::string manual_page(const std::vector<CommandHelp>& commands);  // in roff
std::string bash_completion(const std::vector<CommandHelp>& commands);
std::string zsh_completion(const std::vector<CommandHelp>& commands);
std::string fish_completion(const std::vector<CommandHelp>& commands);

}  // namespace unrest
