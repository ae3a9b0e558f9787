#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The ten criteria and eight levels of Martin-Lopez, Segura and Ruiz-Cortés (A-TEST 2019).
namespace unrest {

enum class Criterion {
  paths,
  operations,
  input_content_types,
  output_content_types,
  parameters,
  status_classes,
  parameter_values,
  status_codes,
  response_properties,
  operation_flows,
};

struct CriterionRow {
  std::string_view name;
  int level;  // the first that needs all of it
};

// Tools disagree on the level of parameter values, so every report names the variant.
constexpr std::string_view coverage_variant =
    "levels as in RESTest 1.6, with operation flows; inputs count only in requests that succeeded";
constexpr int highest_coverage_level = 7;
constexpr std::array<CriterionRow, 10> criterion_table = {{{"paths", 1},
                                                           {"operations", 2},
                                                           {"input_content_types", 3},
                                                           {"output_content_types", 3},
                                                           {"parameters", 4},
                                                           {"status_classes", 4},
                                                           {"parameter_values", 5},
                                                           {"status_codes", 5},
                                                           {"response_properties", 6},
                                                           {"operation_flows", 7}}};

constexpr std::size_t row_of(Criterion criterion) {
  return static_cast<std::size_t>(criterion);
}

struct Share {
  std::uint64_t covered = 0;
  std::uint64_t total = 0;

  bool is_whole() const { return covered == total; }
};

using Shares = std::array<Share, criterion_table.size()>;

// From 0 to 7. A criterion with nothing to cover counts as covered.
int coverage_level(const Shares& shares);
// "TCL3"
std::string level_name(const Shares& shares);

struct CoverageGap {
  std::string criterion;
  std::string element;  // "query parameter sort = \"name\""
  std::string why;
};

struct OperationCoverage {
  std::string operation;
  Shares shares{};
  std::vector<CoverageGap> gaps;  // the first few of each criterion
};

struct Coverage {
  Shares shares{};
  std::vector<OperationCoverage> operations;  // empty if nothing was measured
};

// "TCL2; TCL3 needs 3 more input content types"
std::string describe_coverage(const Shares& shares);

}  // namespace unrest
