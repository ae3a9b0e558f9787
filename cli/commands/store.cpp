#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "core/text/text.hpp"
#include "store/location.hpp"

namespace unrest {

int run_store(const Options& options) {
  if (options.action != "copy" || options.arguments.size() != 2)
    throw Fatal({"", "store takes the word copy and two stores", "write unrest store copy FROM TO"});
  const std::string& from = options.arguments.front();
  const std::string& to = options.arguments.back();
  const std::uint64_t rows = copy_store(from, to);
  Terminal().line("Copied " + counted(rows, "row") + " from " + store_name(from) + " to " + store_name(to) +
                  ".");
  return exit_status::passed;
}

}  // namespace unrest
