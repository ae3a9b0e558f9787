// A number that is worked out from its neighbours, or from the items of a list.

#include <span>

#include <fmt/args.h>
#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

// Formulas grow with the fourth power of this.
constexpr std::size_t max_operands = 9;
constexpr std::size_t max_summed_fields = 6;
// Inside the language's `near`, so that its own rounding cannot disagree.
constexpr double cent_tolerance = 0.0105;

using Numbers = std::array<double, 4>;

struct Form {
  std::string_view text;
  std::size_t operands;
  std::size_t commuting;  // so many of the first can change places
  double (*value)(const Numbers&);
};

constexpr Form forms[] = {
    {"{} + {}", 2, 2, [](const Numbers& x) { return x[0] + x[1]; }},
    {"{} * {}", 2, 2, [](const Numbers& x) { return x[0] * x[1]; }},
    {"{} - {}", 2, 1, [](const Numbers& x) { return x[0] - x[1]; }},
    {"{} * {} / 100", 2, 2, [](const Numbers& x) { return x[0] * x[1] / 100; }},
    {"{} * (1 - {} / 100)", 2, 1, [](const Numbers& x) { return x[0] * (1 - x[1] / 100); }},
    {"{} + {} + {}", 3, 3, [](const Numbers& x) { return x[0] + x[1] + x[2]; }},
    {"{} + {} - {}", 3, 2, [](const Numbers& x) { return x[0] + x[1] - x[2]; }},
    {"{} * {} + {}", 3, 2, [](const Numbers& x) { return x[0] * x[1] + x[2]; }},
    {"{} * {} - {}", 3, 2, [](const Numbers& x) { return x[0] * x[1] - x[2]; }},
    {"{} + {} + {} - {}", 4, 3, [](const Numbers& x) { return x[0] + x[1] + x[2] - x[3]; }},
};

bool agrees(double left, double right) {
  return std::abs(left - right) <= cent_tolerance;
}

bool is_quantity(const Field& field) {
  return field.is_amount() && !field.is(role::identifier | role::paging);
}

bool is_whole_by_schema(const Field* field) {
  return (field->shape.types & ~type::null) == type::integer;
}

// An amount beside the result that has always been zero may be a term that we have not seen at work.
Hypothesis::Fields idle_beside(const Field& result) {
  Hypothesis::Fields idle;
  if (result.holder == nullptr) return idle;
  for (const auto& [name, field] : result.holder->members) {
    if (is_quantity(*field) && !field->is(role::count) && field->values.count() == 1 &&
        field->first_text == "0" && field->is_steady())
      idle.push_back(field);
  }
  return idle;
}

std::string worked_out(const Field& result, const std::string& formula, bool exact) {
  std::string excuses;
  for (const Field* idle : idle_beside(result)) excuses += as_number(*idle) + " != 0 || ";
  return excuses + (exact ? as_number(result) + " == " + formula
                          : fmt::format("near({}, {})", as_number(result), formula));
}

double odds_of_calculation(const Field& result) {
  return idle_beside(result).empty() ? odds::good : odds::fair;
}

Numbers numbers_of(std::span<const Field* const> operands) {
  Numbers numbers{};
  for (std::size_t i = 0; i < operands.size(); ++i) numbers.at(i) = operands[i]->cell.number;
  return numbers;
}

// With a zero, or a factor of one, a simpler formula would have done as well.
bool exercises(const Form& form, const Numbers& numbers) {
  const auto* const end = numbers.begin() + form.operands;
  return std::find(numbers.begin(), end, 0) == end &&
         (!has(form.text, '*') || (numbers[0] != 1 && numbers[1] != 1));
}

class Formula : public Hypothesis {
 public:
  Formula(Fields fields, const Form& form) : Hypothesis(std::move(fields)), form_(form) {}

  Claims conclude(const Setting& setting) const override {
    if (!std::ranges::all_of(fields(), &Field::is_amount) ||
        (!setting.reads() && setting.input_like(subject()) != nullptr))
      return {};
    fmt::dynamic_format_arg_store<fmt::format_context> operands;
    for (const Field* operand : std::span(fields()).subspan(1)) operands.push_back(as_number(*operand));
    const bool exact = !rounded_ && std::ranges::all_of(fields(), is_whole_by_schema);
    return {{worked_out(subject(), fmt::vformat(form_.text, operands), exact), odds_of_calculation(subject()),
             witnesses()}};
  }

 private:
  Outcome test(const Row& /*row*/) override {
    const Numbers numbers = numbers_of(std::span(fields()).subspan(1));
    const double value = form_.value(numbers);
    if (!agrees(subject().cell.number, value)) return broken();
    rounded_ = rounded_ || value != subject().cell.number || std::abs(value) > 1e15;
    return witnessed(subject().cell.hash, exercises(form_, numbers));
  }

  const Form& form_;
  bool rounded_ = false;
};

// Of one field of a list's items, or of the product of two.
class Sum : public Hypothesis {
 public:
  Sum(const Field* total, Fields factors)
      : Hypothesis({total, factors[0]->scope->list}), factors_(std::move(factors)) {}

  Claims conclude(const Setting& /*setting*/) const override {
    std::vector<std::string> factors;
    for (const Field* factor : factors_) {
      if (!factor->is_amount() || !factor->is_steady()) return {};
      factors.push_back(as_number(*factor));
    }
    if (!subject().is_amount()) return {};
    const std::string sum = for_each_in(*factors_[0]->scope, join(factors, " * ")) + ".sum()";
    const bool exact =
        !rounded_ && is_whole_by_schema(&subject()) && std::ranges::all_of(factors_, is_whole_by_schema);
    return {{fmt::format("size({}) == 0 || {}", other().expression, worked_out(subject(), sum, exact)),
             odds_of_calculation(subject()), witnesses()}};
  }

 private:
  Outcome test(const Row& /*row*/) override {
    const std::size_t size = other().cell.json->size();
    if (size == 0 ||
        std::ranges::any_of(factors_, [](const Field* factor) { return factor->column.empty(); }))
      return {};
    double sum = 0;
    bool telling = size > 1;
    for (std::size_t i = 0; i < size; ++i) {
      const double first = factors_[0]->column[i].number;
      sum += factors_.size() == 1 ? first : first * factors_[1]->column[i].number;
    }
    if (std::isnan(sum)) return {};
    if (!agrees(subject().cell.number, sum)) return broken();
    rounded_ = rounded_ || sum != subject().cell.number || std::abs(sum) > 1e15;
    for (const Field* factor : factors_)
      telling = telling && std::ranges::any_of(factor->column,
                                               [](const Field::Entry& entry) { return entry.number != 1; });
    return witnessed(subject().cell.hash, telling && sum != 0);
  }

  Fields factors_;
  bool rounded_ = false;
};

// Tries each way to fill the form's remaining places. `chosen` starts with the result.
void fill(Meeting& meeting, const Form& form, const Hypothesis::Fields& operands, Hypothesis::Fields& chosen,
          std::size_t from) {
  const std::size_t filled = chosen.size() - 1;
  if (filled < form.operands) {
    for (std::size_t i = filled < form.commuting ? from : 0; i < operands.size(); ++i) {
      if (has(chosen, operands[i])) continue;
      chosen.push_back(operands[i]);
      fill(meeting, form, operands, chosen, i + 1);
      chosen.pop_back();
    }
    return;
  }
  const Numbers numbers = numbers_of(std::span(chosen).subspan(1));
  // Zeros fit every formula, so only a name can speak for one then.
  if (agrees(chosen[0]->cell.number, form.value(numbers)) && meeting.is_first(chosen) &&
      (chosen[0]->is(role::result | role::total) || exercises(form, numbers)))
    meeting.propose<Formula>(chosen, form);
}

}  // namespace

void propose_formulas(Meeting& meeting) {
  std::map<std::size_t, Hypothesis::Fields> by_holder;
  for (const Field* field : meeting.own) {
    if (is_quantity(*field) && field->holder != nullptr) by_holder[field->holder->index].push_back(field);
  }
  for (auto& [holder, fields] : by_holder) {
    std::ranges::stable_partition(fields, [](const Field* field) { return field->is(role::result); });
    std::ranges::stable_partition(fields, [](const Field* field) { return field->is(role::total); });
    fields.resize(std::min(fields.size(), max_operands));
    Hypothesis::Fields operands = fields;
    for (const Field* input : meeting.inputs) {
      const bool repeated = std::ranges::find(fields, input->words, &Field::words) != fields.end();
      if (is_quantity(*input) && !repeated && operands.size() < max_operands) operands.push_back(input);
    }
    for (const Field* result : fields) {
      for (const Form& form : forms) {
        Hypothesis::Fields chosen = {result};
        if (form.operands == 2 || result->is(role::result)) fill(meeting, form, operands, chosen, 0);
      }
    }
  }
}

void propose_sums(Meeting& meeting) {
  Hypothesis::Fields terms;
  for (const Field* field : meeting.own) {
    if (is_quantity(*field) && terms.size() < max_summed_fields) terms.push_back(field);
  }
  std::size_t totals = 0;
  for (const Field* total : meeting.around) {
    if (total->scope != meeting.scope.parent || !is_quantity(*total)) continue;
    for (auto term = terms.begin(); term != terms.end() && totals < max_operands; ++term) {
      if (!total->is(role::result | role::count) && !share_a_subject(total->words, (*term)->words)) continue;
      if (meeting.is_first({total, *term})) meeting.propose_for_list<Sum>(total, Hypothesis::Fields{*term});
      for (auto factor = term + 1; factor != terms.end(); ++factor) {
        if (meeting.is_first({total, *term, *factor}))
          meeting.propose_for_list<Sum>(total, Hypothesis::Fields{*term, *factor});
      }
    }
    totals += total->is(role::result | role::count) ? 1 : 0;
  }
}

}  // namespace unrest::mining
