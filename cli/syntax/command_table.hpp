#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/options.hpp"
#include "cli/syntax/flags.hpp"

namespace unrest {

struct Command {
  std::string_view name;
  std::string_view summary;
  void (*declare)(Flags& flags, Options& options);
  int (*run)(const Options& options);
  std::string (*footer)() = nullptr;  // of its --help
};

std::span<const Command> all_commands();

}  // namespace unrest
