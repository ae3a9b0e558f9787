#include "oracle/expression/evaluator.hpp"

#include "oracle/expression/functions.hpp"

namespace unrest::expression {

Value Evaluator::evaluate(const Node& node) {
  workspace_.spend(1);
  const Value value = compute(node);
  if (reads_ != nullptr && node.form != Form::literal && value.json != nullptr && value.json->is_primitive())
    reads_->push_back(value.json);
  return value;
}

Value Evaluator::compute(const Node& node) {
  switch (node.form) {
    case Form::literal: return Value::of(node.literal);
    case Form::root: return root(node.root);
    case Form::variable: return variable(node.slot);
    case Form::access: return access(node);
    case Form::both: return connect(node, false);
    case Form::either: return connect(node, true);
    case Form::call: return call(node);
    case Form::choice: {
      const Value condition = evaluate(node.operands[0]);
      return condition.is(Value::Type::boolean) ? evaluate(node.operands[condition.is(true) ? 1 : 2])
                                                : Value{};
    }
    case Form::macro: {
      const Value collection = collection_of(node);
      if (!collection.known()) return {};
      return node.macro == Macro::map || node.macro == Macro::filter ? gather(node, collection)
                                                                     : quantify(node, collection);
    }
    case Form::list: break;
  }
  std::vector<Value> items;
  items.reserve(node.operands.size());
  for (const Node& item : node.operands) items.push_back(evaluate(item));
  return workspace_.keep(std::move(items));
}

Value Evaluator::root(Root which) const {
  switch (which) {
    case Root::input: return Value::of(roots_.call->input);
    case Root::request: return Value::of(roots_.call->request);
    case Root::response: return Value::of(*roots_.response);
    case Root::headers: return Value::of(roots_.call->headers);
    case Root::status: break;
  }
  return Value::of_number(roots_.call->status);
}

Value Evaluator::access(const Node& node) {
  const Value holder = evaluate(node.operands[0]);
  if (!holder.known()) return {};
  const Value key = evaluate(node.operands[1]);
  if (holder.is(Value::Type::map) && key.is(Value::Type::string)) {
    const Json* found = find_member(*holder.json, key.text);
    return found != nullptr ? Value::of(*found) : Value{};
  }
  const bool within = holder.is(Value::Type::list) && key.is(Value::Type::number) && is_whole(key.number) &&
                      key.number >= 0 && key.number < holder.size();
  return within ? holder.at(static_cast<std::size_t>(key.number)) : Value{};
}

Value Evaluator::connect(const Node& node, bool decisive) {
  const Value left = evaluate(node.operands[0]);
  if (left.is(decisive)) return Value::of_truth(decisive);
  const Value right = evaluate(node.operands[1]);
  if (right.is(decisive)) return Value::of_truth(decisive);
  return left.is(!decisive) && right.is(!decisive) ? Value::of_truth(!decisive) : Value{};
}

Value Evaluator::call(const Node& node) {
  Arguments arguments{.node = node, .workspace = workspace_};
  for (std::size_t index = 0; index < node.operands.size(); ++index)
    arguments.values.at(index) = evaluate(node.operands[index]);
  return apply(arguments);
}

Value Evaluator::collection_of(const Node& macro) {
  const Value value = evaluate(macro.operands[0]);
  if (!value.is(Value::Type::map)) return value.is(Value::Type::list) ? value : Value{};
  std::vector<Value> keys;
  for (const auto& [name, held] : members_of(*value.json)) keys.push_back(Value::of_text(name));
  return workspace_.keep(std::move(keys));
}

Value Evaluator::evaluate_body(const Node& macro, const Value& item) {
  if (variables_.size() <= macro.slot) variables_.resize(macro.slot + 1);
  variables_[macro.slot] = item;
  return evaluate(macro.operands[1]);
}

Value Evaluator::quantify(const Node& macro, const Value& collection) {
  const std::size_t size = collection.size();
  std::size_t yes = 0;
  std::size_t no = 0;
  for (std::size_t index = 0; index < size; ++index) {
    const Value result = evaluate_body(macro, collection.at(index));
    yes += result.is(true) ? 1 : 0;
    no += result.is(false) ? 1 : 0;
    if (macro.macro == Macro::all && no > 0) return Value::of_truth(false);
    if (macro.macro == Macro::exists && yes > 0) return Value::of_truth(true);
    if (macro.macro == Macro::exists_one && yes > 1) return Value::of_truth(false);
  }
  if (macro.macro == Macro::all) return yes > 0 || size == 0 ? Value::of_truth(true) : Value{};
  return yes + no == size ? Value::of_truth(yes == 1) : Value{};
}

Value Evaluator::gather(const Node& macro, const Value& collection) {
  std::vector<Value> items;
  for (std::size_t index = 0; index < collection.size(); ++index) {
    const Value item = collection.at(index);
    const Value result = evaluate_body(macro, item);
    if (macro.macro == Macro::map || result.is(true))
      items.push_back(macro.macro == Macro::map ? result : item);
  }
  return workspace_.keep(std::move(items));
}

}  // namespace unrest::expression
