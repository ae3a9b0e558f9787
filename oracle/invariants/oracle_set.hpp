#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/findings/oracle.hpp"
#include "core/json/json.hpp"

// What identifies an oracle, and how oracles from several sources add up.
namespace unrest {

using OracleKey = std::tuple<std::string, int, std::string>;

OracleKey key_of(const Oracle& oracle);
// "200", or "2xx" for any success.
std::string status_text(const Oracle& oracle);
bool is_enforced(const Oracle& oracle);
// As against a relation, which takes several.
bool is_enforced_on_one_answer(const Oracle& oracle);
bool is_hand_written(const Oracle& oracle);

// An error for a confirmed oracle and a warning for a trusted one.
Failure failure_of(const Oracle& oracle, std::string message);
// Also the id of the fault that breaking it is.
std::string oracle_id(const Oracle& oracle);
Json oracle_as_json(const Oracle& oracle);

// Verdicts and trust last, since traffic that shows too little refutes nothing. A known candidate goes when
// its operation and status were mined again without it.
std::vector<Oracle> merge_mined(const std::vector<Oracle>& known, const std::vector<Oracle>& mined);
// Both together. Where they differ the first is right, unless only the second has a verdict.
std::vector<Oracle> overlay_oracles(const std::vector<Oracle>& first, const std::vector<Oracle>& second);

}  // namespace unrest
