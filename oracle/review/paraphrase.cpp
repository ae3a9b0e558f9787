#include "oracle/review/paraphrase.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/expression/functions.hpp"
#include "oracle/expression/predicate.hpp"
#include "oracle/relations/relation.hpp"

namespace unrest::review {
namespace {

using expression::Form;
using expression::Macro;
using expression::Node;
using expression::Root;

struct Phrase {
  std::string_view function;
  std::string_view plain;   // its operands stand as {0}, {1} and {2}
  std::string_view denied;  // for one that is true or false
};

constexpr Phrase phrase_table[] = {
    {"eq", "{0} is {1}", "{0} is not {1}"},
    {"ne", "{0} is not {1}", "{0} is {1}"},
    {"isNull", "{0} is {1}", "{0} is not {1}"},
    {"isNotNull", "{0} is not {1}", "{0} is {1}"},
    {"lt", "{0} is less than {1}", "{0} is at least {1}"},
    {"le", "{0} is at most {1}", "{0} is more than {1}"},
    {"gt", "{0} is more than {1}", "{0} is at most {1}"},
    {"ge", "{0} is at least {1}", "{0} is less than {1}"},
    {"in", "{0} is one of {1}", "{0} is none of {1}"},
    {"has", "{0} is present", "{0} is absent"},
    {"matches", "{0} matches {1}", "{0} does not match {1}"},
    {"isFormat", "{0} has the format {1}", "{0} lacks the format {1}"},
    {"contains", "{0} contains {1}", "{0} does not contain {1}"},
    {"startsWith", "{0} starts with {1}", "{0} does not start with {1}"},
    {"endsWith", "{0} ends with {1}", "{0} does not end with {1}"},
    {"near", "{0} is about {1}", "{0} is not about {1}"},
    {"isUnique", "{0} has no item twice", "{0} has an item twice"},
    {"isSorted", "{0} is in ascending order", "{0} is not in ascending order"},
    {"isSortedDescending", "{0} is in descending order", "{0} is not in descending order"},
    {"negated", "minus {0}"},
    {"plus", "{0} plus {1}"},
    {"minus", "{0} minus {1}"},
    {"times", "{0} times {1}"},
    {"divided", "{0} divided by {1}"},
    {"remainder", "{0} modulo {1}"},
    {"size", "the size of {0}"},
    {"type", "the type of {0}"},
    {"lowerAscii", "{0} in lower case"},
    {"upperAscii", "{0} in upper case"},
    {"trim", "{0} trimmed"},
    {"split", "{0} split at {1}"},
    {"replace", "{0} with {2} for {1}"},
    {"string", "{0}"},
    {"double", "{0}"},
    {"int", "the whole part of {0}"},
    {"timestamp", "{0}"},
    {"abs", "the magnitude of {0}"},
    {"round", "{0} rounded"},
    {"sum", "the sum of {0}"},
    {"min", "the least of {0}"},
    {"max", "the greatest of {0}"},
    {"reverse", "{0} reversed"},
    {"flatten", "{0} flattened"},
    {"values", "the values of {0}"},
};

constexpr Phrase tolerance_phrase = {"near", "{0} is within {2} of {1}", "{0} is not within {2} of {1}"};
constexpr Phrase joining_phrase = {"plus", "{0} followed by {1}"};

// Where the first operand is a time.
constexpr Phrase time_phrases[] = {
    {"lt", "{0} is before {1}", "{0} is no earlier than {1}"},
    {"le", "{0} is no later than {1}", "{0} is after {1}"},
    {"gt", "{0} is after {1}", "{0} is no later than {1}"},
    {"ge", "{0} is no earlier than {1}", "{0} is before {1}"},
};

// Where the only operand maps a list, {0}, to a value of each item, {1}.
constexpr Phrase mapping_phrases[] = {
    {"isUnique", "no two items of {0} have the same {1}", "two items of {0} have the same {1}"},
    {"isSorted", "{0} is sorted by {1}", "{0} is not sorted by {1}"},
    {"isSortedDescending", "{0} is sorted by {1}, descending", "{0} is not sorted by {1}, descending"},
};

// What a root is called by itself, and before a path.
constexpr std::array<std::pair<std::string_view, std::string_view>, expression::root_names.size()>
    root_phrases = {{{"the inputs", "the input "},
                     {"the request", "the request's "},
                     {"the answer", ""},
                     {"the headers", "the header "},
                     {"the status", ""}}};

std::string in_ticks(std::string_view text) {
  return "`" + replace_all(text, "`", "'") + "`";
}

bool is_call_of(const Node& node, std::initializer_list<std::string_view> names) {
  return node.form == Form::call && is_one_of(node.function->name, names);
}

bool is_plainly_text(const Node& node) {
  return node.literal.is_string() || is_call_of(node, {"string"}) ||
         (is_call_of(node, {"plus"}) && std::ranges::any_of(node.operands, is_plainly_text));
}

const Phrase* phrase_in(std::span<const Phrase> phrases, const Node& call) {
  const auto found = std::ranges::find(phrases, call.function->name, &Phrase::function);
  return found == phrases.end() ? nullptr : &*found;
}

// The operands of a chain such as a || b || c.
std::vector<const Node*> links_of(const Node& node, Form form) {
  if (node.form != form) return {&node};
  std::vector<const Node*> links;
  for (const Node& operand : node.operands)
    std::ranges::copy(links_of(operand, form), std::back_inserter(links));
  return links;
}

class Narrator {
 public:
  explicit Narrator(std::string_view text) : text_(text) {}

  std::string say(const Node& node) {
    switch (node.form) {
      case Form::literal: return node.literal.is_array() ? constants(node.literal) : constant(node.literal);
      case Form::list: return joined(node, ", ");
      case Form::root:
      case Form::variable:
      case Form::access: return path(node);
      case Form::both: return joined(node, " and ");
      case Form::either: return alternatives(node);
      case Form::choice: return choice(node);
      case Form::macro: return macro(node);
      case Form::call: return call(node, false);
    }
    return as_written(node);
  }

 private:
  std::string as_written(const Node& node) const {
    return in_ticks(text_.substr(node.begin, node.end - node.begin));
  }

  static std::string constant(const Json& value) {
    return in_ticks(value.is_string() ? '"' + printable(string_of(value)) + '"' : json_text(value));
  }

  static std::string constants(const Json& list) {
    std::vector<std::string> items;
    for (const Json& item : list) items.push_back(constant(item));
    return items.empty() ? "the empty list" : join(items, ", ");
  }

  std::string joined(const Node& node, std::string_view separator) {
    std::vector<std::string> parts;
    parts.reserve(node.operands.size());
    for (const Node& operand : node.operands)
      parts.push_back(operand.form == Form::either ? "(" + say(operand) + ")" : say(operand));
    return parts.empty() ? "the empty list" : join(parts, separator);
  }

  std::string deny(const Node& node) {
    if (node.form == Form::access) return say(node) + " is false";
    return node.form == Form::call ? call(node, true) : "it is false that (" + say(node) + ")";
  }

  std::string path(const Node& node) {
    std::string steps;
    const Node* start = &node;
    for (; start->form == Form::access; start = &start->operands.front()) {
      const Node& key = start->operands.back();
      if (key.form != Form::literal) return as_written(node);
      steps.insert(
          0, key.literal.is_string() ? "." + string_of(key.literal) : "[" + json_text(key.literal) + "]");
    }
    const std::string name = in_ticks(steps.starts_with('.') ? steps.substr(1) : steps);
    if (start->form == Form::variable) {
      if (start->slot + 1 == depth_) return steps.empty() ? "it" : "its " + name;
      return steps.empty() ? "the outer item" : "the outer item's " + name;
    }
    if (start->form != Form::root) return name + " of " + say(*start);
    const auto [whole, before] = root_phrases.at(static_cast<std::size_t>(start->root));
    if (steps.empty()) return std::string(whole);
    return std::string(start->root == Root::response && depth_ > 0 ? "the answer's " : before) + name;
  }

  // "!a || b || c" is "when a, c, unless b".
  std::string alternatives(const Node& node) {
    std::vector<const Node*> links = links_of(node, Form::either);
    const std::string claim = say(*links.back());
    links.pop_back();
    std::vector<std::string> conditions;
    std::vector<std::string> excuses;
    for (const Node* link : links) {
      if (is_call_of(*link, {"not", "ne"})) {
        conditions.push_back(deny(*link));
      } else {
        excuses.push_back(say(*link));
      }
    }
    return (conditions.empty() ? "" : "when " + join(conditions, " and ") + ", ") + claim +
           (excuses.empty() ? "" : ", unless " + join(excuses, " or "));
  }

  std::string choice(const Node& node) {
    const std::string chosen = "when " + say(node.operands[0]) + ", " + say(node.operands[1]);
    const Node& otherwise = node.operands[2];
    return otherwise.literal == true ? chosen : chosen + "; otherwise " + say(otherwise);
  }

  std::string body_of(const Node& macro) {
    ++depth_;
    const std::string body = say(macro.operands.back());
    --depth_;
    return macro.macro == Macro::map ? replace_all(body, "its `", "`") : body;
  }

  std::string macro(const Node& node) {
    const std::string list = say(node.operands.front());
    const std::string body = body_of(node);
    switch (node.macro) {
      case Macro::all: return "for each item of " + list + ", " + body;
      case Macro::exists: return "for some item of " + list + ", " + body;
      case Macro::exists_one: return "for exactly one item of " + list + ", " + body;
      case Macro::filter: return "the items of " + list + " where " + body;
      case Macro::map: break;
    }
    return body + " over " + list;
  }

  std::string call(const Node& node, bool denied) {
    if (is_call_of(node, {"not"})) return denied ? say(node.operands.front()) : deny(node.operands.front());
    const Node& first = node.operands.front();
    const bool maps = first.form == Form::macro && first.macro == Macro::map;
    if (const Phrase* phrase = maps ? phrase_in(mapping_phrases, node) : nullptr)
      return fmt::format(fmt::runtime(denied ? phrase->denied : phrase->plain), say(first.operands.front()),
                         body_of(first));
    const Phrase* phrase = is_call_of(first, {"timestamp"}) ? phrase_in(time_phrases, node) : nullptr;
    if (is_call_of(node, {"near"}) && node.operands.size() > 2) phrase = &tolerance_phrase;
    if (is_call_of(node, {"plus"}) && is_plainly_text(node)) phrase = &joining_phrase;
    if (phrase == nullptr) phrase = phrase_in(phrase_table, node);
    if (phrase == nullptr || (denied && phrase->denied.empty()))
      return as_written(node) + (denied ? " is false" : "");
    fmt::dynamic_format_arg_store<fmt::format_context> operands;
    for (const Node& operand : node.operands) {
      const bool is_grouped = is_call_of(operand, {"plus", "minus"}) &&
                              (is_call_of(node, {"negated", "times", "divided", "remainder"}) ||
                               (is_call_of(node, {"minus"}) && &operand == &node.operands.back()));
      operands.push_back(is_grouped ? "(" + say(operand) + ")" : say(operand));
    }
    return fmt::vformat(denied ? phrase->denied : phrase->plain, operands);
  }

  std::string_view text_;
  std::size_t depth_ = 0;  // of the macros around what is being said
};

std::string relation_in_words(const std::string& expression) {
  const auto [name, rest] = cut(cut(expression, ".").second, "(");
  const auto form = std::ranges::find(relation_forms(), name, &RelationForm::name);
  const Json given = parse_json(fmt::format("[{}]", rest.substr(0, rest.size() - 1))).value.value_or(Json());
  std::vector<std::string> roles = split(form->arguments, ", ");
  for (std::size_t index = 0; index < roles.size(); ++index)
    roles[index] += ": " + in_ticks(plain_text(given[index]));
  return fmt::format("{} ({})", form->meaning, join(roles, ", "));
}

}  // namespace

std::string paraphrase(const std::string& expression) {
  std::string words;
  if (is_relation_expression(expression)) {
    if (const auto relation = read_relation(expression)) words = relation_in_words(*relation);
  } else if (const auto predicate = Predicate::parse(expression)) {
    words = Narrator(expression).say(predicate->tree());
  }
  return words.empty() ? "" : upper(words.substr(0, 1)) + words.substr(1) + ".";
}

}  // namespace unrest::review
