#include "oracle/miner/kinds/text_hypothesis.hpp"

#include "core/text/text.hpp"
#include "specs/schema/formats.hpp"

namespace unrest::mining {
namespace {

// Fewer values are a set, and what they share is chance.
constexpr std::size_t min_described_values = 4;
// However many things share one value, it shows only so much about the next.
constexpr std::size_t things_per_value = 10;

bool is_in_word(char c) {
  return is_alphanumeric(c) || static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace

bool TextHypothesis::suits(const Field& field) {
  return field.is_string() && field.reading != Reading::moment && !field.shape.choices &&
         field.shape.patterns.empty() && !field.lies_in(role::secret) &&
         (find_format(field.shape.format) == nullptr || contains(field.cell.text, "://"));
}

Hypothesis::Outcome TextHypothesis::test(const Row& row) {
  const Cell& cell = subject().cell;
  // A link to the next page repeats the query, and so holds whatever was asked.
  if (has(cell.text, '?') && has(cell.text, '=') && !contains(cell.text, "://")) return refuted();
  const std::uint64_t sighting = mix(row.entity_of(subject()), cell.hash);
  const bool is_new = sightings_.add(sighting);
  if ((is_new || !cell.familiar) && !admit(cell.text, is_new)) return refuted();

  return witnessed(sighting, !cell.asked);
}

Claims TextHypothesis::conclude(const Setting& setting) const {
  const std::size_t values = subject().values.count();
  if (values < min_described_values || setting.is_ours(subject()) ||
      subject().is(role::local | role::account))
    return {};
  return describe(setting, std::min(witnesses(), values * things_per_value));
}

std::size_t common_start(std::string_view left, std::string_view right) {
  if (right.starts_with(left)) return left.size();
  return static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
}

std::size_t common_end(std::string_view left, std::string_view right) {
  if (right.ends_with(left)) return left.size();
  return static_cast<std::size_t>(
      std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first - left.rbegin());
}

std::string_view without_last_word(std::string_view text) {
  while (!text.empty() && is_in_word(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_first_word(std::string_view text) {
  while (!text.empty() && is_in_word(text.front())) text.remove_prefix(1);
  return text;
}

}  // namespace unrest::mining
