#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/problem.hpp"
#include "oracle/invariants/oracle_set.hpp"

namespace unrest {

constexpr int oracle_file_format = 1;

// A file of oracles, with enough of how people wrote it to write it again.
struct OracleFile {
  // The comments above a line and at its end, by what the line holds. An operation's key has the status
  // `of_operation`, and a status's has no expression.
  using Comments = std::map<OracleKey, std::vector<std::string>>;
  static constexpr int of_operation = -1;

  std::vector<Oracle> oracles;
  std::map<std::string, std::string> places;  // of each operation: "oracles.yaml:3:3"
  std::vector<std::string> head = {
      "# What each answer of the API is held to. A plain expression is your own, and breaking it is an "
      "error.",
      "# A mined one is trusted (a warning) or a candidate (nothing) until you change that word to confirmed "
      "or rejected."};
  Comments above;
  Comments beside;
  std::vector<std::string> tail;
};

Result<OracleFile> read_oracle_file(const std::string& name, std::string_view bytes);
// Counts are rounded down to 1, 2, 5, 10…, so that mining again changes few lines.
std::string write_oracle_file(const OracleFile& file);

}  // namespace unrest
