// Runs the forest on labelled requests for `./run bench forest`: one JSON job a line in, its scores out.

#include <fstream>
#include <iostream>
#include <numeric>
#include <sstream>

#include "core/random.hpp"
#include "generator/learning/forest/forest.hpp"
#include "specs/api/api.hpp"

namespace unrest {
namespace {

constexpr std::size_t batch = 5;
constexpr std::size_t candidates = 100 * batch;

bool has_both_classes(const std::vector<Labelled>& rows) {
  return std::ranges::adjacent_find(rows, std::not_equal_to(), &Labelled::valid) != rows.end();
}

// Labels `budget` rows of the pool, a batch at a time.
std::vector<Labelled> select(std::vector<Labelled> pool, std::size_t budget, bool active, Random& random) {
  std::vector<Labelled> labelled;
  while (labelled.size() < budget && !pool.empty()) {
    random.shuffle(pool);
    std::vector<double> votes(std::min(candidates, pool.size()));
    if (active && has_both_classes(labelled)) {
      const Forest forest(labelled, random.bits());
      for (std::size_t i = 0; i < votes.size(); ++i) votes[i] = forest.vote(pool[i].features);
    }
    std::vector<std::size_t> chosen = least_certain(votes, batch);
    std::ranges::sort(chosen, std::greater());
    for (const std::size_t place : chosen) {
      labelled.push_back(std::move(pool[place]));
      pool.erase(pool.begin() + static_cast<std::ptrdiff_t>(place));
    }
  }
  return labelled;
}

Json scores_for(const Json& job, const InputSpace& space) {
  Random random(job.at("seed"));
  std::vector<Labelled> rows;
  for (const Json& row : job.at("rows"))
    rows.push_back({features_of(space, space.read(row)), job.at("labels").at(rows.size()) == 1});
  if (job.contains("budget"))
    rows = select(std::move(rows), job.at("budget"), job.at("selection") == "active", random);
  const Forest forest(rows, random.bits());
  Json scores = Json::array();
  for (const Json& row : job.at("test")) scores.push_back(forest.vote(features_of(space, space.read(row))));
  return scores;
}

void serve(const std::string& document, const std::string& operation) {
  std::ostringstream text;
  text << std::ifstream(document).rdbuf();
  Api api(*read_openapi_source(document, text.str()),
          [](const std::string& uri) -> Result<std::string> { return Problem{uri, "is another file"}; });
  const auto heading = std::ranges::find(api.headings(), operation, &Heading::name);
  if (heading == api.headings().end()) throw Fatal({document, "it has no operation " + operation});
  const InputSpace space(*api.operation(heading->index));
  for (std::string line; std::getline(std::cin, line);)
    std::cout << json_text({{"scores", scores_for(parse_json(line).value.value_or(nullptr), space)}}) << '\n'
              << std::flush;
}

}  // namespace
}  // namespace unrest

int main(int count, char** arguments) try {
  if (count != 3) throw unrest::Fatal({"", "usage: unrest_forest_bench DOCUMENT OPERATION"});
  unrest::serve(arguments[1], arguments[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
