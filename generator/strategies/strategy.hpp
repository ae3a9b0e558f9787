#pragma once

#include <span>
#include <string_view>

#include "generator/strategies/unfinished.hpp"
#include "specs/wire/verdict.hpp"

namespace unrest {

enum class Mode { positive, negative, all };

// Whether a request with that verdict is one that the mode asks for.
bool suits_mode(const Verdict& verdict, Mode mode);

// One way to choose an operation's next request. What it proposes is then bound, encoded and judged.
struct Strategy {
  enum class Manner {
    plain,
    repetitive,  // it soon repeats itself, so it promises little, and its requests take what coverage misses
    exhaustive,  // each of its requests comes once a pass, and a run is not over until it has made one
    inquiring,   // its requests are a learner's questions, to be sent as they are
  };

  std::string_view name;
  std::string_view summary;
  // Null for one that runs flows.
  Case (*propose)(OperationMemory& memory, const World& world, Mode mode);
  bool (*suits)(const OperationMemory& memory) = nullptr;  // null where it suits every operation
  double (*unfinished)(const Headway& so_far) = nullptr;
  Manner manner = Manner::plain;
};

std::span<const Strategy> all_strategies();
const Strategy& strategy_named(std::string_view name);
// "auto" stands for all of them.
Result<std::vector<const Strategy*>> select_strategies(const std::vector<std::string>& names);

// Those of the chosen ones that suit the operation, or all of them if none does.
std::vector<const Strategy*> strategies_for(const OperationMemory& memory,
                                            const std::vector<const Strategy*>& chosen);

// Replaces one input by one of its variations, and says which.
void vary_one_input(Case& subject, const World& world, Keep keep = Keep::all);

}  // namespace unrest
