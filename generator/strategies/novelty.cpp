#include "generator/strategies/novelty.hpp"

#include "generator/repair/complaints.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_features = 1'000'000;
// Error texts that echo their input would otherwise be new for ever.
constexpr std::uint64_t most_gists_an_operation = 32;
constexpr std::size_t widest_record = 60;  // a wider object is a map, whose keys are data

}  // namespace

bool Novelty::is_new(std::uint64_t feature) {
  return seen_.size() < most_features && seen_.insert(feature).second;
}

std::size_t Novelty::count_new_fields(const Json& value, std::uint64_t place, int depth) {
  const std::uint64_t shade =
      value.is_boolean() ? json_hash(value) : type_of(value) + (value.empty() ? 256 : 0);
  std::size_t count = is_new(place ^ shade) ? 1 : 0;
  if (depth == 0) return count;
  if (value.is_array() && !value.empty()) count += count_new_fields(value[0], place + 1, depth);
  for (const auto& [name, inner] : members_of(value)) {
    if (value.size() <= widest_record) count += count_new_fields(inner, stable_hash(name, place), depth - 1);
  }
  return count;
}

Gain Novelty::gain(const Case& sent, const Response& response, const Json& body,
                   const std::vector<Failure>& failures, std::string_view run_marker) {
  const std::uint64_t place = stable_hash(sent.operation->name + std::to_string(response.status));
  Gain gain{.coverage = is_new(place) ? 1.0 : 0};
  for (const Failure& failure : failures)
    gain.faults += is_new(stable_hash(failure.check + failure.cause)) ? 1 : 0;
  if (response.succeeded()) {
    gain.novelty += count_new_fields(body, stable_hash("answer", place), 1) > 0 ? 0.4 : 0;
    gain.coverage += count_new_fields(sent.inputs.values, stable_hash("inputs", place), 2) > 0 ? 0.2 : 0;
  } else if (is_new(place + 1 +
                    stable_hash(gist_of(read_complaints(response), run_marker)) % most_gists_an_operation)) {
    gain.novelty += 0.1;
  }
  return gain;
}

}  // namespace unrest
