#pragma once

#include <map>
#include <string>
#include <vector>

#include "bots/reporter/report.hpp"
#include "oracle/invariants/oracle_file.hpp"
#include "specs/api/api.hpp"

// Oracle files on disk. These throw Fatal.
namespace unrest {

OracleFile load_oracle_file(const std::string& path);
// For a file that is about to be written: an empty one, unless it exists.
OracleFile load_or_begin_oracle_file(const std::string& path);
void save_oracle_file(const std::string& path, const OracleFile& file);

// The oracles of these files. A person's oracle for an operation that the document lacks is an error, since
// it would never be enforced.
std::vector<Oracle> oracles_to_enforce(const std::vector<std::string>& paths, const Api& api);

// For each operation that has an oracle in force. The requests' URLs start after the base URL.
std::vector<OracleSubject> subjects_of(const std::vector<Oracle>& oracles, Api& api,
                                       const std::map<std::string, Request>& examples);

// "1 confirmed, 12 trusted, 30 candidates"
std::string count_by_state(const std::vector<Oracle>& oracles);

}  // namespace unrest
