#pragma once

#include <vector>

#include "core/findings/fault.hpp"
#include "oracle/miner/doubt.hpp"
#include "oracle/miner/trust.hpp"

namespace unrest::mining {

// What nearly always holds, what the document promises and never came, and what came undocumented.
std::vector<Note> notes_on(const Study& study);
// Adds the changes to requests that would test the study's findings hardest.
void add_doubts(const Study& study, std::vector<Doubt>& doubts);

}  // namespace unrest::mining
