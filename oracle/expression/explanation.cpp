#include "oracle/expression/explanation.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/expression/evaluator.hpp"
#include "oracle/expression/functions.hpp"
#include "oracle/expression/scanner.hpp"

namespace unrest::expression {
namespace {

constexpr std::size_t longest_value_shown = 100;
constexpr std::size_t longest_source_shown = 160;
constexpr std::size_t most_items_shown = 8;
constexpr std::size_t most_facts = 4;

struct Expectation {
  std::string_view function;
  std::string_view phrase;
  std::string_view mirrored;  // for the operands the other way round; empty if they cannot be swapped
};

constexpr Expectation expectations[] = {{"eq", "", ""},
                                        {"ne", "anything but ", "anything but "},
                                        {"lt", "< ", "> "},
                                        {"le", "<= ", ">= "},
                                        {"gt", "> ", "< "},
                                        {"ge", ">= ", "<= "},
                                        {"in", "one of ", "to hold "},
                                        {"near", "about ", "about "},
                                        {"matches", "to match "},
                                        {"isFormat", "the format "},
                                        {"contains", "to contain ", "to be part of "},
                                        {"startsWith", "to start with ", "to be the start of "},
                                        {"endsWith", "to end with ", "to be the end of "}};

std::string shown(const Value& value) {
  if (!value.known()) return value.json != nullptr ? "null" : "missing";
  if (value.is(Value::Type::number)) return number_text(value.number);
  if (value.is(Value::Type::boolean)) return value.is(true) ? "true" : "false";
  if (value.is(Value::Type::string)) return json_text(shorten(value.text, longest_value_shown));
  if (value.is(Value::Type::map)) return "an object of " + counted(value.size(), "field");
  std::vector<std::string> items;
  for (std::size_t index = 0; index < std::min(value.size(), most_items_shown); ++index) {
    const Value item = value.at(index);
    if (item.is(Value::Type::list) || item.is(Value::Type::map))
      return "a list of " + counted(value.size(), "item");
    items.push_back(shown(item));
  }
  if (value.size() > most_items_shown) items.emplace_back("…");
  return "[" + join(items, ", ") + "]";
}

// The steps from `holder` down to the very value at `sought`.
std::optional<std::string> steps_to(const Json& holder, const Json* sought) {
  if (&holder == sought) return "";
  for (const auto& [name, held] : members_of(holder)) {
    if (const auto rest = steps_to(held, sought))
      return (is_name(name) ? "." + name : "[" + json_text(name) + "]") + *rest;
  }
  for (std::size_t index = 0; index < elements_of(holder).size(); ++index) {
    if (const auto rest = steps_to(holder[index], sought)) return fmt::format("[{}]{}", index, *rest);
  }
  return std::nullopt;
}

bool is_constant(const Node& node) {
  return !any_node(node,
                   [](const Node& part) { return part.form == Form::root || part.form == Form::variable; });
}

bool is_about_answer(const Node& node) {
  return any_node(node, [](const Node& part) {
    return part.form == Form::variable ||
           (part.form == Form::root && part.root != Root::input && part.root != Root::request);
  });
}

bool is_call_of(const Node& node, std::string_view name) {
  return node.form == Form::call && node.function->name == name;
}

class Explainer {
 public:
  Explainer(std::string_view text, const Roots& roots) : text_(text), roots_(roots), evaluator_(roots) {}

  Violation violation(const Node& tree) {
    std::string message = blame(tree);
    std::ranges::sort(suspects_);
    suspects_.erase(std::unique(suspects_.begin(), suspects_.end()), suspects_.end());
    return {std::move(message), std::move(suspects_)};
  }

 private:
  // `node` is false.
  std::string blame(const Node& node) {
    const std::vector<Node>& operands = node.operands;
    if (node.form == Form::both) return blame(operands[value_of(operands[0]).is(false) ? 0 : 1]);
    if (node.form == Form::either) {
      const bool negated = is_call_of(operands[0], "not");
      const std::string condition =
          negated ? ", since " + name(operands[0].operands[0]) : ", unless " + name(operands[0]);
      return blame(operands[1]) + condition;
    }
    if (node.form == Form::choice) {
      const bool met = value_of(operands[0]).is(true);
      const std::string condition = (met ? ", since " : ", unless ") + name(operands[0]);
      return blame(operands[met ? 1 : 2]) + condition;
    }
    if (node.form == Form::macro && node.macro == Macro::all) return blame_item(node);
    evaluator_.trace(&suspects_);
    value_of(node);
    evaluator_.trace(nullptr);
    std::erase_if(suspects_, [&](const Json* read) { return is_input(read); });
    return node.form == Form::call ? blame_call(node) : blame_whole(node);
  }

  std::string blame_item(const Node& all) {
    const Value collection = evaluator_.collection_of(all);
    std::size_t index = 0;
    while (!evaluator_.evaluate_body(all, collection.at(index)).is(false)) ++index;
    bound_ = all.slot + 1;
    return blame(all.operands[1]);
  }

  std::string blame_call(const Node& call) {
    const std::string_view function = call.function->name;
    const Node& first = call.operands.front();
    const Node& subject = is_constant(first) ? call.operands.back() : first;
    if (function == "has" || function == "isNotNull") return fact(subject) + ", expected a value";
    if (function == "isNull") return fact(subject) + ", expected no value";
    if (function == "not" && is_call_of(first, "has")) return fact(first.operands[0]) + ", expected no value";
    if (is_one_of(function, {"isUnique", "isSorted", "isSortedDescending"})) return blame_pair(call);
    const auto* row = std::ranges::find(expectations, function, &Expectation::function);
    if (row == std::end(expectations)) return blame_whole(call);
    const Node& second = call.operands[1];
    const bool swap = !is_about_answer(first) && is_about_answer(second);
    const Node& expected = swap ? first : second;
    const std::string value = shown(value_of(expected));
    return fmt::format("{}, expected {}{}", fact(swap ? second : first), swap ? row->mirrored : row->phrase,
                       is_constant(expected) ? name(expected) : value + " (" + name(expected) + ")");
  }

  std::string blame_pair(const Node& call) {
    const Value list = value_of(call.operands[0]);
    const bool unique = is_call_of(call, "isUnique");
    const bool descending = is_call_of(call, "isSortedDescending");
    const ItemPair pair = unique ? find_repeat(list, evaluator_.workspace())
                                 : find_disorder(list, descending, evaluator_.workspace());
    if (!pair) return blame_whole(call);
    suspects_.clear();
    const auto item_name = [&](std::size_t index) {
      const Json* item = list.at(index).json;
      if (item != nullptr) suspects_.push_back(item);
      return place_of(item).value_or(fmt::format("{}[{}]", name(call.operands[0]), index));
    };
    const std::string earlier = item_name(pair->first);
    const std::string later = item_name(pair->second) + " is " + shown(list.at(pair->second));
    if (unique) return later + ", expected to differ from " + earlier;
    return fmt::format("{}, expected {} {} ({}) to be in order", later,
                       descending ? "<=" : ">=", shown(list.at(pair->first)), earlier);
  }

  std::string blame_whole(const Node& node) {
    if (node.form == Form::access || node.form == Form::variable) return fact(node) + ", expected true";
    std::vector<std::string> facts;
    gather_facts(node, facts);
    if (facts.size() > most_facts) facts.resize(most_facts);
    return (facts.empty() ? "" : join(facts, " and ") + ", ") + "expected " + name(node);
  }

  void gather_facts(const Node& node, std::vector<std::string>& facts) {
    if (is_one_place(node)) {
      if (!any_node(node,
                    [&](const Node& part) { return part.form == Form::variable && part.slot >= bound_; }))
        add_once(facts, fact(node));
      return;
    }
    for (const Node& operand : node.operands) gather_facts(operand, facts);
  }

  static bool is_one_place(const Node& node) {
    return node.form == Form::root || node.form == Form::variable || node.form == Form::access;
  }

  std::string fact(const Node& node) {
    const std::string subject = name(node);
    return subject + " is " + shown(value_of(node));
  }

  Value value_of(const Node& node) { return evaluator_.evaluate(node); }

  bool is_input(const Json* value) const {
    return steps_to(roots_.call->input, value) || steps_to(roots_.call->request, value);
  }

  std::optional<std::string> place_of(const Json* value) const {
    for (const auto& [root, holder] :
         {std::pair("response", roots_.response), std::pair("input", &roots_.call->input),
          std::pair("request", &roots_.call->request), std::pair("headers", &roots_.call->headers)}) {
      if (const auto steps = steps_to(*holder, value)) return root + *steps;
    }
    return std::nullopt;
  }

  // Its text, with the place of each bound variable's value in place of the variable.
  std::string name(const Node& node) const {
    std::string text;
    std::size_t at = node.begin;
    any_node(node, [&](const Node& part) {
      if (part.form != Form::variable || part.slot >= bound_) return false;
      const Value& value = evaluator_.variable(part.slot);
      text.append(text_.substr(at, part.begin - at)).append(place_of(value.json).value_or(shown(value)));
      at = part.end;
      return false;
    });
    return shorten(text.append(text_.substr(at, node.end - at)), longest_source_shown);
  }

  std::string_view text_;
  Roots roots_;
  Evaluator evaluator_;
  std::size_t bound_ = 0;  // how many variables stand for the items that are to blame
  std::vector<const Json*> suspects_;
};

}  // namespace

Violation explain(std::string_view text, const Node& tree, const Roots& roots) {
  return Explainer(text, roots).violation(tree);
}

}  // namespace unrest::expression
