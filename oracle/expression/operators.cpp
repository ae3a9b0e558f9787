#include <cmath>
#include <functional>

#include "oracle/expression/functions.hpp"

namespace unrest::expression {
namespace {

// Whole numbers are exact. All else is reckoned in doubles, as the API most likely did.
template <class Operator>
Value reckon(const Arguments& given) {
  const long double left = given[0].number;
  const long double right = given[1].number;
  const long double exact = Operator()(left, right);
  if (is_whole(left) && is_whole(right) && is_whole(exact)) return Value::of_number(exact);
  return Value::of_number(Operator()(static_cast<double>(left), static_cast<double>(right)));
}

Value quotient(const Arguments& given) {
  return given[1].number == 0 ? Value{} : reckon<std::divides<>>(given);
}

Value plus(const Arguments& given) {
  if (given[0].type != given[1].type) return {};
  if (given[0].is(Value::Type::number)) return reckon<std::plus<>>(given);
  if (given[0].is(Value::Type::string))
    return given.workspace.keep(std::string(given[0].text).append(given[1].text));
  if (!given[0].is(Value::Type::list)) return {};
  std::vector<Value> items;
  for (const Value& list : {given[0], given[1]}) {
    for (std::size_t index = 0; index < list.size(); ++index) items.push_back(list.at(index));
  }
  return given.workspace.keep(std::move(items));
}

template <class Test>
Value compare(const Arguments& given) {
  const std::partial_ordering found = order(given[0], given[1]);
  if (found == std::partial_ordering::unordered) return {};
  return Value::of_truth(Test()(std::is_gt(found) - std::is_lt(found), 0));
}

template <bool Wanted>
Value equality(const Arguments& given) {
  return Value::of_truth(equal(given[0], given[1], given.workspace) == Wanted);
}

template <bool Wanted>
Value nullity(const Arguments& given) {
  return Value::of_truth((!given[0].known() && !given[1].known()) == Wanted);
}

// An unknown item might be the one that is sought, unless it is a null that was written out.
Value membership(const Arguments& given) {
  const Value& holder = given[1];
  if (holder.is(Value::Type::map) && given[0].is(Value::Type::string))
    return Value::of_truth(!member(*holder.json, given[0].text).is_null());
  if (!holder.is(Value::Type::list)) return {};
  bool decided = true;
  for (std::size_t index = 0; index < holder.size(); ++index) {
    const Value item = holder.at(index);
    if (equal(given[0], item, given.workspace)) return Value::of_truth(true);
    decided = decided && item.known();
  }
  return decided || given.node.operands[1].form == Form::literal ? Value::of_truth(false) : Value{};
}

constexpr Function operator_table[] = {
    {"not", "!", "B", [](const Arguments& given) { return Value::of_truth(given[0].is(false)); }, true},
    {"negated", "-", "N", [](const Arguments& given) { return Value::of_number(-given[0].number); }},
    {"plus", "+", "KK", plus},
    {"minus", "-", "NN", reckon<std::minus<>>},
    {"times", "*", "NN", reckon<std::multiplies<>>},
    {"divided", "/", "NN", quotient},
    {"remainder", "%", "NN",
     [](const Arguments& given) { return Value::of_number(std::fmod(given[0].number, given[1].number)); }},
    {"lt", "<", "KK", compare<std::less<>>, true},
    {"le", "<=", "KK", compare<std::less_equal<>>, true},
    {"gt", ">", "KK", compare<std::greater<>>, true},
    {"ge", ">=", "KK", compare<std::greater_equal<>>, true},
    {"eq", "==", "KK", equality<true>, true},
    {"ne", "!=", "KK", equality<false>, true},
    {"in", "in", "KK", membership, true},
    // With the literal null on either side.
    {"isNull", "==", "??", nullity<true>, true},
    {"isNotNull", "!=", "??", nullity<false>, true},
};

}  // namespace

const Function* find_operator(std::string_view symbol, const Node& node) {
  const bool about_null =
      (symbol == "==" || symbol == "!=") && std::ranges::any_of(node.operands, [](const Node& operand) {
        return operand.form == Form::literal && operand.literal.is_null();
      });
  return std::ranges::find_if(operator_table, [&](const Function& row) {
    return row.usage == symbol && row.takes.size() == node.operands.size() &&
           (row.takes == "??") == about_null;
  });
}

}  // namespace unrest::expression
