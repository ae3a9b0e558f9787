#include "generator/constraints/solver.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>
#include <z3++.h>

#include "core/text/text.hpp"
#include "generator/values/numbers.hpp"
#include "specs/dependencies/operands.hpp"

namespace unrest {
namespace {

// Z3's steps for one question. A time limit would keep a seed from repeating a run.
constexpr unsigned solver_steps = 300'000;

// Z3 does not count its steps in nonlinear arithmetic, so it is told only linear facts about a product.
constexpr int most_product_refinements = 30;
constexpr std::size_t longest_factor = 40;

// Making one takes longer than most questions do.
z3::context& solver_context() {
  thread_local z3::context context;
  return context;
}

}  // namespace

class RuleSolver::Encoding {
 public:
  // An input, a literal or a sum.
  struct Term {
    z3::expr present;
    z3::expr measurable;
    z3::expr magnitude;
    std::optional<z3::expr> code;  // equal for equal values; a range and a sum have none
  };

  explicit Encoding(const std::vector<InputDomain>& all) : domains(all) {
    z3::params limits(context);
    limits.set("rlimit", solver_steps);
    limits.set("ctrl_c", false);
    solver.set(limits);
    for (const InputDomain& domain : domains) {
      inputs.push_back(domain.is_measured() ? range_term(domain) : coded_term(domain));
      const std::string holder = holder_of(domain.pointer);
      const z3::expr held = holder.empty() ? context.bool_val(true) : inputs[index_of(holder)].present;
      solver.add(domain.required ? inputs.back().present == held : z3::implies(inputs.back().present, held));
    }
  }

  Claim claim(const z3::expr& formula) {
    claims.push_back(unknown(context.bool_sort()));
    solver.add(z3::implies(claims.back(), formula));
    return claims.size() - 1;
  }

  z3::expr truth(const Expression& expression) {
    if (expression.kind == Kind::present) return inputs[index_of(expression.input)].present;
    if (expression.kind == Kind::like) return likeness(expression);
    if (expression.kind == Kind::compare) return comparison(expression);
    z3::expr_vector parts(context);
    for (const Expression& part : expression.parts) parts.push_back(truth(part));
    switch (expression.kind) {
      case Kind::negation: return !parts[0];
      case Kind::implication: return z3::implies(parts[0], parts[1]);
      case Kind::any: return z3::mk_or(parts);
      case Kind::only_one: return z3::mk_or(parts) && at_most_one(parts);
      case Kind::zero_or_one: return at_most_one(parts);
      case Kind::all_or_none: return z3::mk_and(parts) || !z3::mk_or(parts);
      default: return z3::mk_and(parts);
    }
  }

  Answer check(const std::vector<z3::expr>& assumed) {
    for (int round = 0; round < most_product_refinements; ++round) {
      const Answer answer = ask(assumed);
      if (answer != Answer::possible || products_are_right()) return answer;
      std::vector<z3::expr> linear = assumed;
      if (!refine_products(linear)) break;
      if (ask(linear) == Answer::possible) return Answer::possible;
    }
    return Answer::unknown;
  }

  Term constant(const Json& value) {
    const auto magnitude = magnitude_of(value);
    return {context.bool_val(true), context.bool_val(magnitude.has_value()), numeral(magnitude.value_or(0)),
            context.int_val(code_of(value))};
  }

  static z3::expr equality(const Term& left, const Term& right) {
    if (left.code && right.code) return *left.code == *right.code;
    return left.measurable && right.measurable && left.magnitude == right.magnitude;
  }

  // Exact for whole seconds of a day, and for the decimals that people write.
  z3::expr numeral(long double number) {
    const long double seconds = number * seconds_a_day;
    const bool timed = number != std::floor(number) && std::fabs(seconds - std::round(seconds)) < 1e-7L;
    const std::string text = timed ? fmt::format("{:.0f}/{:.0f}", std::round(seconds), seconds_a_day)
                                   : fmt::format("{:.12f}", number);
    return context.real_val(text.c_str());
  }

  int code_of(const Json& value) {
    const auto days = value.is_string() ? days_of(string_of(value)) : std::nullopt;
    const std::string key = days ? fmt::format("\n{}", *days)
                                 : operand_text(value.is_number() ? json_number(exact_number(value)) : value);
    return codes_.try_emplace(key, static_cast<int>(codes_.size())).first->second;
  }

  z3::context& context = solver_context();
  z3::solver solver{context, z3::solver::simple()};
  z3::model model{context};
  const std::vector<InputDomain>& domains;
  std::vector<Term> inputs;
  std::vector<z3::expr> claims;

 private:
  using Kind = Expression::Kind;
  using Range = InputDomain::Range;

  struct Product {
    z3::expr left;
    z3::expr right;
    z3::expr result;
  };

  // Numbered, since Z3 never forgets a name.
  z3::expr unknown(const z3::sort& sort) { return context.constant(context.int_symbol(unknowns_++), sort); }

  std::size_t index_of(const std::string& pointer) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(domains, pointer, {}, &InputDomain::pointer) -
                                    domains.begin());
  }

  z3::expr at_most_one(const z3::expr_vector& parts) {
    z3::expr one = context.bool_val(false);
    z3::expr two = one;
    for (const z3::expr& part : parts) {
      two = two || (one && part);
      one = one || part;
    }
    return !two;
  }

  Term range_term(const InputDomain& domain) {
    const Shape& shape = domain.shapes[0];
    const auto multiple_of = [&](long double step) {
      return numeral(step) * z3::to_real(unknown(context.int_sort()));
    };
    const Term term{unknown(context.bool_sort()), context.bool_val(true),
                    domain.range == Range::real
                        ? unknown(context.real_sort())
                        : multiple_of(domain.range == Range::date_time ? 1 / seconds_a_day : 1)};
    const auto require = [&](const z3::expr& formula) { solver.add(z3::implies(term.present, formula)); };
    const z3::expr& value = term.magnitude;
    if (domain.range >= Range::date) {
      require(value >= numeral(InputDomain::first_day) && value <= numeral(InputDomain::last_day));
      return term;
    }
    if (const auto& low = shape.minimum)
      require(low->exclusive ? value > numeral(low->value) : value >= numeral(low->value));
    if (const auto& top = shape.maximum)
      require(top->exclusive ? value < numeral(top->value) : value <= numeral(top->value));
    if (shape.multiple_of) require(value == multiple_of(*shape.multiple_of));
    return term;
  }

  Term coded_term(const InputDomain& domain) {
    const z3::expr code = unknown(context.int_sort());
    const Term term{unknown(context.bool_sort()), unknown(context.bool_sort()), unknown(context.real_sort()),
                    code};
    z3::expr_vector chosen(context);
    for (const Json& choice : domain.choices) chosen.push_back(code == code_of(choice));
    if (domain.range == Range::none) solver.add(z3::implies(term.present, z3::mk_or(chosen)));
    return term;
  }

  // Ties a coded input's magnitude to its choices, which only some rules need.
  void measure(std::size_t input) {
    const Term& term = inputs[input];
    if (!term.code || has(measured_, input)) return;
    measured_.push_back(input);
    for (const Json& choice : domains[input].choices) {
      const Term known = constant(choice);
      solver.add(z3::implies(equality(term, known),
                             term.measurable == known.measurable && term.magnitude == known.magnitude));
    }
  }

  z3::expr product(const z3::expr& left, const z3::expr& right) {
    if (left.simplify().is_numeral() || right.simplify().is_numeral()) return left * right;
    for (const Product& known : products_) {
      if (z3::eq(known.left, left) && z3::eq(known.right, right)) return known.result;
    }
    return products_.emplace_back(Product{left, right, unknown(context.real_sort())}).result;
  }

  z3::expr quotient(const z3::expr& left, const z3::expr& right) {
    z3::expr result = unknown(context.real_sort());
    solver.add(right == 0 || product(result, right) == left);
    return result;
  }

  Answer ask(const std::vector<z3::expr>& assumed) {
    z3::expr_vector assumptions(context);
    for (const z3::expr& assumption : assumed) assumptions.push_back(assumption);
    const z3::check_result result = solver.check(assumptions);
    if (result != z3::sat) return result == z3::unsat ? Answer::impossible : Answer::unknown;
    model = solver.get_model();
    return Answer::possible;
  }

  bool products_are_right() const {
    return std::ranges::all_of(products_, [&](const Product& product) {
      return model.eval(product.result == product.left * product.right, true).is_true();
    });
  }

  // Says what each product is where a factor has the model's value, and assumes that the right ones have.
  bool refine_products(std::vector<z3::expr>& assumed) {
    for (const auto& [left, right, result] : products_) {
      const z3::expr first = model.eval(left, true);
      const z3::expr second = model.eval(right, true);
      if (std::max(first.to_string().size(), second.to_string().size()) > longest_factor) return false;
      solver.add(z3::implies(left == first, result == first * right));
      solver.add(z3::implies(right == second, result == left * second));
      assumed.push_back(claims[claim(right == second)]);
    }
    return true;
  }

  Term term_of(const Expression& value) {
    if (value.kind == Kind::literal) return constant(value.literal);
    if (value.kind == Kind::input) return inputs[index_of(value.input)];
    const Term left = term_of(value.parts[0]);
    const Term right = term_of(value.parts[1]);
    const z3::expr measurable = left.measurable && right.measurable;
    const z3::expr present = left.present && right.present;
    switch (value.kind) {
      case Kind::add: return {present, measurable, left.magnitude + right.magnitude};
      case Kind::subtract: return {present, measurable, left.magnitude - right.magnitude};
      case Kind::multiply: return {present, measurable, product(left.magnitude, right.magnitude)};
      default:
        return {present, measurable && right.magnitude != 0, quotient(left.magnitude, right.magnitude)};
    }
  }

  // A coded input has each literal that it may equal among its choices.
  bool may_equal(const Expression& input, const Expression& literal) const {
    if (input.kind != Kind::input || literal.kind != Kind::literal) return true;
    const InputDomain& domain = domains[index_of(input.input)];
    return domain.is_measured() || std::ranges::any_of(domain.choices, [&](const Json& choice) {
             return same_operand(choice, literal.literal);
           });
  }

  z3::expr comparison(const Expression& expression) {
    const Expression& first = expression.parts[0];
    const Expression& second = expression.parts[1];
    const Term left = term_of(first);
    const Term right = term_of(second);
    if (expression.compares_order() || !left.code || !right.code) {
      for (const std::string& input : expression.inputs()) measure(index_of(input));
    }
    const z3::expr present = left.present && right.present;
    const z3::expr measured = present && left.measurable && right.measurable;
    const z3::expr equal =
        equality(left, right) && context.bool_val(may_equal(first, second) && may_equal(second, first));
    switch (expression.comparison) {
      case Comparison::less: return measured && left.magnitude < right.magnitude;
      case Comparison::at_most: return measured && left.magnitude <= right.magnitude;
      case Comparison::greater: return measured && left.magnitude > right.magnitude;
      case Comparison::at_least: return measured && left.magnitude >= right.magnitude;
      case Comparison::equal: return present && equal;
      default: return (first.is_arithmetic() || second.is_arithmetic() ? measured : present) && !equal;
    }
  }

  z3::expr likeness(const Expression& expression) {
    const std::size_t input = index_of(expression.input);
    const std::string& pattern = string_of(expression.literal);
    const auto [entry, added] = likenesses_.try_emplace({input, pattern}, unknown(context.bool_sort()));
    for (std::size_t i = 0; added && i < domains[input].choices.size(); ++i) {
      const Json& choice = domains[input].choices[i];
      solver.add(z3::implies(equality(inputs[input], constant(choice)),
                             entry->second == context.bool_val(is_like(operand_text(choice), pattern))));
    }
    return inputs[input].present && entry->second;
  }

  int unknowns_ = 0;
  std::vector<Product> products_;
  std::map<std::string, int> codes_;
  std::vector<std::size_t> measured_;
  std::map<std::pair<std::size_t, std::string>, z3::expr> likenesses_;
};

RuleSolver::RuleSolver(const std::vector<InputDomain>& domains)
    : encoding_(std::make_unique<Encoding>(domains)) {}

RuleSolver::~RuleSolver() = default;

RuleSolver::Claim RuleSolver::claim_rule(const Dependency& rule, bool holds) {
  const z3::expr truth = encoding_->truth(rule.expression);
  return encoding_->claim(holds ? truth : !truth);
}

RuleSolver::Claim RuleSolver::claim_presence(std::size_t input, bool present) {
  const z3::expr& flag = encoding_->inputs[input].present;
  return encoding_->claim(present ? flag : !flag);
}

RuleSolver::Claim RuleSolver::claim_value(std::size_t input, const Json& value) {
  const Encoding::Term& term = encoding_->inputs[input];
  return encoding_->claim(z3::implies(term.present, Encoding::equality(term, encoding_->constant(value))));
}

RuleSolver::Claim RuleSolver::claim_near(std::size_t input, long double magnitude, long double reach) {
  const long double low =
      magnitude > 0 ? std::max(magnitude - reach, std::min(magnitude, 1.0L)) : magnitude - reach;
  const z3::expr& value = encoding_->inputs[input].magnitude;
  return encoding_->claim(value >= encoding_->numeral(low) && value <= encoding_->numeral(magnitude + reach));
}

RuleSolver::Answer RuleSolver::check(const std::vector<Claim>& claims) {
  std::vector<z3::expr> assumed;
  assumed.reserve(claims.size());
  for (const Claim claim : claims) assumed.push_back(encoding_->claims[claim]);
  try {
    return encoding_->check(assumed);
  } catch (const z3::exception&) {
    // Some of Z3 says so when it runs out of steps.
    return Answer::unknown;
  }
}

std::vector<RuleSolver::Claim> RuleSolver::culprits() const {
  std::vector<unsigned> core;
  for (const z3::expr& claim : encoding_->solver.unsat_core()) core.push_back(claim.id());
  std::vector<Claim> found;
  for (Claim claim = 0; claim < encoding_->claims.size(); ++claim) {
    if (has(core, encoding_->claims[claim].id())) found.push_back(claim);
  }
  return found;
}

bool RuleSolver::is_present(std::size_t input) const {
  return encoding_->model.eval(encoding_->inputs[input].present, true).is_true();
}

Json RuleSolver::value_of(std::size_t input) const {
  const InputDomain& domain = encoding_->domains[input];
  const Encoding::Term& term = encoding_->inputs[input];
  const z3::expr value = encoding_->model.eval(term.code.value_or(term.magnitude), true);
  if (!value.is_numeral() && !value.is_algebraic()) return nullptr;
  const long double number = std::strtold(value.get_decimal_string(12).c_str(), nullptr);
  if (!term.code) return domain.nearest(number);
  const auto chosen = std::ranges::find_if(
      domain.choices, [&](const Json& choice) { return encoding_->code_of(choice) == number; });
  return chosen != domain.choices.end() ? *chosen : Json();
}

}  // namespace unrest
