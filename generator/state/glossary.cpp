#include "generator/state/glossary.hpp"

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_glossary_names = 2000;
constexpr std::size_t most_values_a_name = 6;
constexpr std::size_t most_items_absorbed = 5;
constexpr std::size_t deepest_absorbed = 5;
constexpr std::size_t longest_value_absorbed = 120;

}  // namespace

void Glossary::absorb(const Json& value, const std::string& name, std::size_t depth) {
  if (depth > deepest_absorbed) return;
  for (std::size_t i = 0; value.is_array() && i < std::min(value.size(), most_items_absorbed); ++i)
    absorb(value[i], name, depth + 1);
  for (const auto& [field, inner] : members_of(value)) {
    // Secrets that an API hands out are not for passing around.
    if (!inner.is_string() || !contains_any(lower(field), {"token", "secret", "passw"}))
      absorb(inner, field, depth + 1);
  }
  const bool text =
      value.is_string() && !string_of(value).empty() && string_of(value).size() <= longest_value_absorbed;
  if (!text && !value.is_number()) return;
  const std::string plain = plain_name(name);
  if (values_.size() >= most_glossary_names && !values_.contains(plain)) return;
  std::vector<Json>& values = values_[plain];
  if (has(values, value)) return;
  // The first values were there before our own writes, and are the most believable.
  if (values.size() >= most_values_a_name) values.erase(values.begin() + most_values_a_name / 2);
  values.push_back(value);
}

const std::vector<Json>& Glossary::values_of(std::string_view name) const {
  static const std::vector<Json> none;
  const auto found = values_.find(plain_name(name));
  return found == values_.end() ? none : found->second;
}

}  // namespace unrest
