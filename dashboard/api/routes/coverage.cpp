#include <fmt/format.h>

#include "core/text/text.hpp"
#include "dashboard/api/routes/routes.hpp"
#include "dashboard/api/standing.hpp"

namespace unrest::dashboard {
namespace {

constexpr std::array<std::string_view, 3> validity_labels = {"valid", "uncertain", "invalid"};

Json criteria_as_json(const Shares& shares) {
  Json criteria = Json::array();
  for (std::size_t row = 0; row < shares.size(); ++row) {
    criteria.push_back({{"name", criterion_table.at(row).name},
                        {"level", criterion_table.at(row).level},
                        {"covered", shares.at(row).covered},
                        {"total", shares.at(row).total}});
  }
  return criteria;
}

Json operation_coverage_as_json(const OperationCoverage* covered) {
  Json missing = Json::array();
  for (const auto& [criterion, element, why] : covered->gaps)
    missing.push_back({{"criterion", criterion}, {"element", element}, {"why", why}});
  return {{"operation", covered->operation},
          {"level", level_name(covered->shares)},
          {"criteria", criteria_as_json(covered->shares)},
          {"missing", std::move(missing)}};
}

std::string class_label(std::span<const std::int64_t> bounds, int index, std::int64_t thousand,
                        std::string_view small_unit, std::string_view large_unit) {
  const bool is_rest = std::cmp_greater_equal(index, bounds.size());
  const std::int64_t bound = is_rest ? bounds.back() : bounds[static_cast<std::size_t>(index)];
  if (bound == 0) return "empty";
  const double amount = static_cast<double>(bound) / static_cast<double>(bound < thousand ? 1 : thousand);
  return fmt::format("{} {:g} {}", is_rest ? ">" : "≤", amount, bound < thousand ? small_unit : large_unit);
}

// One side of a feature map.
struct Axis {
  Feature feature;
  std::string Cell::* name;  // either this or the next
  int Cell::* number;
  std::string (*label)(int number);
  bool is_scale;  // the values between those that were seen are shown too, as empty
};

constexpr Axis axes[] = {
    {Feature::operation, &Cell::operation},
    {Feature::strategy, &Cell::strategy},
    {Feature::validity, nullptr, &Cell::validity,
     [](int index) { return std::string(validity_labels.at(static_cast<std::size_t>(index))); }, true},
    {Feature::status, nullptr, &Cell::status,
     [](int status) { return status == 0 ? std::string("no answer") : std::to_string(status); }},
    {Feature::latency, nullptr, &Cell::latency,
     [](int index) { return class_label(latency_bounds, index, 1000, "ms", "s"); }, true},
    {Feature::size, nullptr, &Cell::size,
     [](int index) { return class_label(size_bounds, index, 1000, "B", "kB"); }, true},
    {Feature::inputs, nullptr, &Cell::inputs,
     [](int count) { return std::to_string(count) + (count == most_inputs_told_apart ? "+" : ""); }, true},
};

using Place = std::pair<int, std::string>;  // on an axis: its order, and its label

const Axis& axis_named(const std::string& name, Feature usual) {
  const auto* found = std::ranges::find(feature_names, name);
  return *std::ranges::find(
      axes, found == feature_names.end() ? usual : static_cast<Feature>(found - feature_names.begin()),
      &Axis::feature);
}

Place place_on(const Axis& axis, const Cell& cell) {
  return axis.name != nullptr ? Place{0, cell.*axis.name}
                              : Place{cell.*axis.number, axis.label(cell.*axis.number)};
}

std::vector<Place> places_on(const Axis& axis, const std::vector<Cell>& cells,
                             const std::set<std::string>& operations) {
  std::set<Place> places;
  for (const Cell& cell : cells) places.insert(place_on(axis, cell));
  for (int number = 0; axis.is_scale && !places.empty() && number < places.rbegin()->first; ++number)
    places.emplace(number, axis.label(number));
  if (axis.feature != Feature::operation) return {places.begin(), places.end()};
  for (const std::string& name : operations) places.emplace(0, name);
  std::vector<Place> by_path(places.begin(), places.end());
  std::ranges::stable_sort(by_path, {}, [](const Place& place) { return cut(place.second, " ").second; });
  return by_path;
}

}  // namespace

Json get_coverage(const Inquiry& inquiry) {
  const Target target = inquiry.api();
  const Coverage& coverage = inquiry.view.last_run(target).coverage;
  std::vector<const OperationCoverage*> operations;
  for (const OperationCoverage& covered : coverage.operations) {
    if (inquiry.finds({covered.operation})) operations.push_back(&covered);
  }
  Json page = inquiry.page("operations", operations, operation_coverage_as_json);
  const bool measured = !coverage.operations.empty();
  page.update({{"api", target.api},
               {"level", measured ? Json(level_name(coverage.shares)) : Json()},
               {"summary", measured ? describe_coverage(coverage.shares) : ""},
               {"criteria", criteria_as_json(coverage.shares)}});
  return page;
}

Json get_feature_map(const Inquiry& inquiry) {
  const Target target = inquiry.api();
  const Axis& down = axis_named(inquiry.text("rows"), Feature::operation);
  const Axis& across = axis_named(inquiry.text("columns"), Feature::status);
  std::vector<Feature> features = {down.feature};
  add_once(features, across.feature);
  const std::vector<Cell> cells = inquiry.view.store().history().cells(target.api, features);
  std::map<std::pair<Place, Place>, const Cell*> grid;
  for (const Cell& cell : cells) grid[{place_on(down, cell), place_on(across, cell)}] = &cell;

  const std::set<std::string> operations = inquiry.view.operations(target);
  const std::vector<Place> columns = places_on(across, cells, operations);
  Json page = inquiry.page("rows", places_on(down, cells, operations), [&](const Place& row) {
    Json line = {{"label", row.second}, {"tests", Json::array()}, {"failures", Json::array()}};
    for (const Place& column : columns) {
      const auto found = grid.find({row, column});
      line["tests"].push_back(found == grid.end() ? 0 : found->second->tests);
      line["failures"].push_back(found == grid.end() ? 0 : found->second->failures);
    }
    return line;
  });
  page.update({{"api", target.api}, {"filled", grid.size()}, {"columns", Json::array()}});
  for (const auto& [order, label] : columns) page["columns"].push_back(label);
  return page;
}

}  // namespace unrest::dashboard
