#include "cli/setup/oracle_files.hpp"

#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "cli/setup/files.hpp"
#include "cli/terminal/terminal.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

void check_operations(const OracleFile& file, const Api& api) {
  std::vector<std::string> names;
  for (const Heading& heading : api.headings()) names.push_back(heading.name);
  for (const auto& [operation, place] : file.places) {
    if (has(names, operation)) continue;
    const auto by_id = std::ranges::find(api.headings(), operation, &Heading::id);
    const std::string nearest = by_id != api.headings().end() ? by_id->name : nearest_name(operation, names);
    const Problem problem{place, "the document has no operation named \"" + operation + "\"",
                          nearest.empty() ? "unrest inspect lists them" : "did you mean " + nearest + "?"};
    const auto is_a_persons = [&operation = operation](const Oracle& oracle) {
      return oracle.operation == operation && oracle.state == OracleState::confirmed;
    };
    if (std::ranges::any_of(file.oracles, is_a_persons)) throw Fatal(problem);
    print_problem(problem, "warning");
  }
}

}  // namespace

OracleFile load_oracle_file(const std::string& path) {
  return *read_oracle_file(path, *read_file(path));
}

OracleFile load_or_begin_oracle_file(const std::string& path) {
  if (const auto problem = check_writable(path)) throw Fatal(*problem);
  std::error_code error;
  // A link such as /dev/stdout may lead to a file, but not to one of oracles.
  const bool exists = std::filesystem::is_regular_file(path, error) && !path.starts_with("/dev/");
  return exists && !std::filesystem::is_empty(path, error) ? load_oracle_file(path) : OracleFile{};
}

void save_oracle_file(const std::string& path, const OracleFile& file) {
  if (const auto problem = write_file(path, write_oracle_file(file))) throw Fatal(*problem);
}

std::vector<Oracle> oracles_to_enforce(const std::vector<std::string>& paths, const Api& api) {
  std::vector<Oracle> oracles;
  for (const std::string& path : paths) {
    const OracleFile file = load_oracle_file(path);
    check_operations(file, api);
    oracles = overlay_oracles(oracles, file.oracles);
  }
  return oracles;
}

std::vector<OracleSubject> subjects_of(const std::vector<Oracle>& oracles, Api& api,
                                       const std::map<std::string, Request>& examples) {
  std::set<std::string> names;
  for (const Oracle& oracle : oracles) {
    if (is_enforced_on_one_answer(oracle)) names.insert(oracle.operation);
  }
  std::vector<OracleSubject> subjects;
  for (const Heading& heading : api.headings()) {
    if (!names.contains(heading.name) || !api.operation(heading.index)) continue;
    const auto example = examples.find(heading.name);
    subjects.push_back({&*api.operation(heading.index),
                        example != examples.end() ? std::optional(example->second) : std::nullopt});
  }
  return subjects;
}

std::string count_by_state(const std::vector<Oracle>& oracles) {
  using enum OracleState;
  std::vector<std::string> parts;
  for (const OracleState state : {confirmed, trusted, candidate, rejected}) {
    const auto count = static_cast<std::uint64_t>(std::ranges::count(oracles, state, &Oracle::state));
    if (count > 0)
      parts.push_back(state == candidate ? counted(count, "candidate")
                                         : fmt::format("{} {}", count, name_of(state)));
  }
  return parts.empty() ? "none" : join(parts, ", ");
}

}  // namespace unrest
