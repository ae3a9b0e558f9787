#include "oracle/miner/model/hypothesis.hpp"

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest::mining {
namespace {

// A few exceptions may come early by chance. Beyond those, more than one row in twenty is no rare bug.
constexpr std::uint64_t early_exceptions = 2;
constexpr std::uint64_t rows_per_exception = 20;
constexpr std::size_t max_counterexamples = 2;
constexpr std::size_t max_shown_characters = 60;

std::string shown(const Field& field) {
  const Json& value = *field.cell.json;
  if (value.is_array()) return field.path + " has " + counted(value.size(), "item");
  if (value.is_object() || field.lies_in(role::secret) ||
      (!field.is(role::identifier) && has_token(field.cell.text)))
    return "";
  return field.path + " is " + printable(shorten(json_text(value), max_shown_characters));
}

}  // namespace

const Shape* Setting::input_like(const Field& field) const {
  const std::string name = join(field.words, "");
  const auto found = std::ranges::find(declared_inputs, name, &std::pair<std::string, Shape>::first);
  return found != declared_inputs.end() ? &found->second : nullptr;
}

bool Setting::has_input(Roles any) const {
  return std::ranges::any_of(operation.parameters, [&](const Parameter& parameter) {
    return (roles_of(parameter.name) & any) != 0;
  });
}

bool Setting::is_ours(const Field& field) const {
  return provenance.is_written(field) || provenance.is_writable(field) ||
         (!reads() && !field.is(role::identity) && input_like(field) != nullptr);
}

bool Setting::is_newborn(const Field& field) const {
  int identified = 0;
  for (const Field* holder = field.holder; holder != nullptr; holder = holder->holder)
    identified += holder->identified ? 1 : 0;
  return creates && field.scope->parent == nullptr && identified <= 1;
}

std::uint64_t Row::entity_of(const Field& field) const {
  for (const Field* holder = &field; holder != nullptr; holder = holder->holder) {
    if (holder->cell.entity != 0) return holder->cell.entity;
  }
  return entity;
}

void Hypothesis::observe(const Row& row) {
  for (const Field* field : fields_) {
    if (field->cell.json == nullptr || (field->cell.blank && excuses_blank(*field))) return;
    refuted_ = !field->has_one_type();
    if (refuted_) return;
  }
  const Outcome outcome = test(row);
  if (outcome.verdict == Outcome::skipped) return;
  ++rows_;
  if (outcome.verdict == Outcome::refuted) {
    refuted_ = true;
  } else if (outcome.verdict == Outcome::broken) {
    note_exception();
  } else {
    if (std::exchange(last_occasion_, row.occasion) != row.occasion) {
      if (requests_.add(row.request) && row.aimed) ++challenges_;
      occasions_.add(row.occasion);
    }
    if (outcome.verdict == Outcome::witnessed && !is_ambiguous(row)) witnesses_.add(outcome.witness);
  }
}

// Where two inputs held one text, an answer does not show which of them it took that from. Only a name does.
bool Hypothesis::is_ambiguous(const Row& row) const {
  return fields_.size() == 2 && other().is_string() && subject().words != other().words &&
         std::ranges::equal_range(row.asked, other().cell.hash).size() > 1;
}

void Hypothesis::note_exception() {
  refuted_ = ++exceptions_ > early_exceptions + rows_ / rows_per_exception;
  if (refuted_ || counterexamples_.size() >= max_counterexamples) return;
  std::vector<std::string> values;
  for (const Field* field : fields_) {
    if (std::string text = shown(*field); !text.empty()) values.push_back(std::move(text));
  }
  if (!values.empty()) add_once(counterexamples_, join(values, " and "));
}

bool Meeting::is_first(Layouts History::* seen, const Hypothesis::Fields& fields) const {
  Layouts shared;
  shared.set();
  for (const Field* field : fields) shared &= history_[field->index].*seen;
  return shared.none();
}

}  // namespace unrest::mining
