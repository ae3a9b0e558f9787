#include "generator/learning/forest/forest.hpp"

#include <array>
#include <numeric>
#include <span>

#include "core/random.hpp"

namespace unrest {
namespace {

// A split is sought among this many ranges of a feature's values, so that no node has to sort.
constexpr std::size_t most_bins = 64;
constexpr int deepest_tree = 40;
constexpr float largest_feature = 1e30F;
constexpr std::size_t least_rows_to_score = 20;
constexpr std::size_t least_of_a_class_to_score = 5;

// The weights of the invalid and the valid rows.
using Mass = std::array<double, 2>;

// Gini impurity times weight, less a constant, and negated: larger is purer.
double purity(const Mass& mass) {
  return (mass[0] * mass[0] + mass[1] * mass[1]) / (mass[0] + mass[1]);
}

// One feature of all the rows, as the numbers of its bins.
struct Column {
  std::vector<float> edges;  // bin i ends at edge i
  std::vector<std::uint8_t> bins;
};

Column bin_feature(const std::vector<Labelled>& rows, std::size_t feature) {
  std::vector<float> values;
  values.reserve(rows.size());
  for (const Labelled& row : rows) values.push_back(row.features[feature]);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  Column column;
  // The lowest value may stand for "unsent", so it always has a bin of its own.
  const std::size_t stride = (values.size() + most_bins - 2) / (most_bins - 1);
  for (std::size_t i = 1; i < values.size(); i += stride)
    column.edges.push_back(
        std::min(std::midpoint(values[i - 1], values[i]), std::nextafter(values[i], values[0])));
  for (const Labelled& row : rows) {
    const auto edge = std::ranges::lower_bound(column.edges, row.features[feature]);
    column.bins.push_back(static_cast<std::uint8_t>(edge - column.edges.begin()));
  }
  return column;
}

// `judged` pairs each row's vote with its label.
double score_votes(const std::vector<std::pair<double, bool>>& judged) {
  std::array<std::vector<double>, 2> votes;
  for (const auto& [vote, valid] : judged) votes[valid ? 1 : 0].push_back(vote);
  if (judged.size() < least_rows_to_score ||
      std::min(votes[0].size(), votes[1].size()) < least_of_a_class_to_score)
    return 0;
  std::ranges::sort(votes[0]);
  const auto invalid = static_cast<double>(votes[0].size());
  const auto valid = static_cast<double>(votes[1].size());
  const auto count_below = [&](double vote) {
    return static_cast<double>(std::ranges::lower_bound(votes[0], vote) - votes[0].begin());
  };
  double ordered_pairs = 0;
  double recognised = 0;
  for (const double vote : votes[1]) {
    ordered_pairs += (count_below(vote) + count_below(std::nextafter(vote, 2))) / 2;
    recognised += vote >= 0.5 ? 1 : 0;
  }
  return std::min(ordered_pairs / (valid * invalid), (recognised / valid + count_below(0.5) / invalid) / 2);
}

}  // namespace

class Forest::Grower {
 public:
  Grower(const std::vector<Labelled>& rows, std::uint64_t seed, std::vector<Node>& nodes)
      : rows_(rows), random_(seed), nodes_(nodes) {
    for (std::uint32_t feature = 0; feature < rows.front().features.size(); ++feature) {
      columns_.push_back(bin_feature(rows, feature));
      if (!columns_.back().edges.empty()) varying_.push_back(feature);
    }
    const auto valid = static_cast<double>(std::ranges::count(rows, true, &Labelled::valid));
    class_weights_ = {1 / (static_cast<double>(rows.size()) - valid), 1 / valid};
  }

  // Grows one tree on a bootstrap sample.
  void grow_tree() {
    weights_.assign(rows_.size(), 0);
    for (std::size_t draw = 0; draw < rows_.size(); ++draw) {
      const std::size_t row = random_.below(rows_.size());
      weights_[row] += class_weights_[class_of(row)];
    }
    std::vector<std::size_t> sample;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (saw(row)) sample.push_back(row);
    }
    grow(sample, 0);
  }

  // Whether the last tree did.
  bool saw(std::size_t row) const { return weights_[row] > 0; }

 private:
  struct Split {
    double purity = 0;
    std::uint32_t feature = 0;
    std::size_t bin = 0;  // the last one below it
  };

  std::size_t class_of(std::size_t row) const { return rows_[row].valid ? 1 : 0; }

  void grow(std::span<std::size_t> rows, int depth) {
    Mass mass{};
    for (const std::size_t row : rows) mass[class_of(row)] += weights_[row];
    const std::size_t place = nodes_.size();
    nodes_.push_back({.value = static_cast<float>(mass[1] / (mass[0] + mass[1]))});
    const Split split =
        mass[0] > 0 && mass[1] > 0 && depth < deepest_tree ? choose_split(rows, mass) : Split{};
    if (split.purity == 0) return;

    const Column& column = columns_[split.feature];
    const auto above =
        std::ranges::stable_partition(rows, [&](std::size_t row) { return column.bins[row] <= split.bin; });
    grow(rows.first(rows.size() - above.size()), depth + 1);
    nodes_[place] = {split.feature, static_cast<std::uint32_t>(nodes_.size()), column.edges[split.bin]};
    grow(above, depth + 1);
  }

  // The best split on a few features chosen at random. One that cannot divide these rows does not count.
  Split choose_split(std::span<const std::size_t> rows, const Mass& mass) {
    // Twice the usual number, since a rule names few of an operation's many features.
    auto wanted = static_cast<std::size_t>(2 * std::sqrt(varying_.size()));
    Split best;
    for (std::size_t next = 0; next < varying_.size() && wanted > 0; ++next) {
      std::swap(varying_[next], varying_[next + random_.below(varying_.size() - next)]);
      const Split split = split_on(varying_[next], rows, mass);
      wanted -= split.purity > 0 ? 1 : 0;
      if (split.purity > best.purity) best = split;
    }
    return best;
  }

  Split split_on(std::uint32_t feature, std::span<const std::size_t> rows, const Mass& mass) {
    const Column& column = columns_[feature];
    bins_.assign(column.edges.size() + 1, {});
    for (const std::size_t row : rows) bins_[column.bins[row]][class_of(row)] += weights_[row];
    Split best;
    Mass below{};
    std::size_t last = 0;
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
      if (bins_[bin] == Mass{}) continue;
      const double gain =
          below == Mass{} ? 0 : purity(below) + purity({mass[0] - below[0], mass[1] - below[1]});
      if (gain > best.purity) best = {gain, feature, (last + bin - 1) / 2};
      below = {below[0] + bins_[bin][0], below[1] + bins_[bin][1]};
      last = bin;
    }
    return best;
  }

  const std::vector<Labelled>& rows_;
  Random random_;
  std::vector<Node>& nodes_;
  std::vector<Column> columns_;
  std::vector<std::uint32_t> varying_;
  Mass class_weights_{};
  std::vector<double> weights_;
  std::vector<Mass> bins_;
};

Features features_of(const InputSpace& space, const Point& point) {
  Features features(1, static_cast<float>(std::ranges::count_if(point, is_sent)));
  for (std::size_t index = 0; index < space.size(); ++index) {
    features.push_back(is_sent(point[index]) ? 1 : 0);
    for (std::size_t choice = 0; choice < space[index].choices.size(); ++choice)
      features.push_back(point[index] == static_cast<double>(choice) ? 1 : 0);
  }
  for (const Measure& measure : space.measures()) {
    const double value = measure.at(point);
    features.push_back(is_sent(value)
                           ? static_cast<float>(std::clamp<double>(value, -largest_feature, largest_feature))
                           : -2 * largest_feature);
  }
  return features;
}

Forest::Forest(const std::vector<Labelled>& rows, std::uint64_t seed) {
  Grower grower(rows, seed, nodes_);
  std::vector<std::pair<double, int>> unseen(rows.size());  // the sum and the number of such trees' votes
  for (std::size_t tree = 0; tree < tree_count; ++tree) {
    roots_.push_back(static_cast<std::uint32_t>(nodes_.size()));
    grower.grow_tree();
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (!grower.saw(row))
        unseen[row] = {unseen[row].first + vote_of(roots_.back(), rows[row].features),
                       unseen[row].second + 1};
    }
  }
  std::vector<std::pair<double, bool>> judged;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (unseen[row].second > 0) judged.emplace_back(unseen[row].first / unseen[row].second, rows[row].valid);
  }
  quality_ = score_votes(judged);
}

float Forest::vote_of(std::uint32_t root, const Features& features) const {
  std::uint32_t at = root;
  while (nodes_[at].above != 0)
    at = features[nodes_[at].feature] > nodes_[at].value ? nodes_[at].above : at + 1;
  return nodes_[at].value;
}

double Forest::vote(const Features& features) const {
  double sum = 0;
  for (const std::uint32_t root : roots_) sum += vote_of(root, features);
  return sum / tree_count;
}

std::vector<std::size_t> least_certain(const std::vector<double>& votes, std::size_t count) {
  std::vector<std::size_t> places(votes.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {}, [&](std::size_t place) { return std::fabs(votes[place] - 0.5); });
  places.resize(std::min(count, places.size()));
  return places;
}

}  // namespace unrest
