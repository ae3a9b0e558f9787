#include "oracle/expression/parser.hpp"

#include <fmt/format.h>

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "oracle/expression/functions.hpp"
#include "oracle/expression/scanner.hpp"

namespace unrest::expression {
namespace {

struct Infix {
  std::string_view symbol;
  int binding;
  Form form = Form::call;
};

constexpr int comparing = 3;
constexpr Infix infixes[] = {{"||", 1, Form::either},
                             {"&&", 2, Form::both},
                             {"==", comparing},
                             {"!=", comparing},
                             {"<", comparing},
                             {"<=", comparing},
                             {">", comparing},
                             {">=", comparing},
                             {"in", comparing},
                             {"+", 4},
                             {"-", 4},
                             {"*", 5},
                             {"/", 5},
                             {"%", 5}};

struct Habit {
  std::string_view theirs;
  std::string_view ours;
};

// What people bring from other languages.
constexpr Habit habits[] = {{"=", "=="},
                            {"===", "=="},
                            {"!==", "!="},
                            {"<>", "!="},
                            {"&", "&&"},
                            {"|", "||"},
                            {"and", "&&"},
                            {"AND", "&&"},
                            {"or", "||"},
                            {"OR", "||"},
                            {"not", "!(…)"},
                            {"=>", "!(a) || b for a condition, or list.all(x, …) for a macro"},
                            {"len", "size(x)"},
                            {"length", "size(x)"},
                            {"includes", "contains"},
                            {"every", "all"},
                            {"some", "exists"},
                            {"any", "exists"},
                            {"body", "response"},
                            {"True", "true"},
                            {"False", "false"},
                            {"None", "null"}};

std::string remedy_for(std::string_view word, std::string otherwise) {
  const auto* habit = std::ranges::find(habits, word, &Habit::theirs);
  return habit == std::end(habits) ? std::move(otherwise) : "write " + std::string(habit->ours);
}

bool may_be_condition(const Node& node) {
  switch (node.form) {
    case Form::literal: return node.literal.is_boolean();
    case Form::list: return false;
    case Form::macro: return node.macro != Macro::map && node.macro != Macro::filter;
    case Form::call: return node.function->decides;
    default: return true;
  }
}

// Anything else would be unknown for every call, and so never convict.
void require_condition(const Node& node) {
  if (!may_be_condition(node))
    throw Mistake(node.begin, "this is a value, where true or false is needed", "compare it with something");
}

// The second operand is compiled now, so that a mistake in it is found before any run.
void compile_argument(Node& call) {
  const std::string name(call.function->name);
  if (name != "matches" && name != "isFormat") return;
  const Node& argument = call.operands.back();
  if (!argument.literal.is_string())
    throw Mistake(argument.begin, name + " takes a string that is written out", "put it in quotes");
  const std::string& text = string_of(argument.literal);
  if (name == "isFormat") {
    call.format = find_format(text);
    if (call.format == nullptr)
      throw Mistake(argument.begin, "there is no format named \"" + text + "\"",
                    "use one of JSON Schema's, such as date, date-time, email, uri or uuid");
    return;
  }
  const Result<Pattern> pattern = Pattern::compile(text);
  if (!pattern)
    throw Mistake(argument.begin, pattern.problem().message, "write an ECMAScript regular expression");
  call.pattern = *pattern;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(scan(text)) {}

  Node whole() {
    Node tree = choice();
    if (peek().kind != Token::Kind::end) throw unexpected("an operator");
    require_condition(tree);
    return tree;
  }

 private:
  const Token& peek() const { return tokens_[at_]; }
  const Token& take() { return tokens_[at_++]; }
  std::size_t end_of_last() const { return tokens_[at_ - 1].begin + tokens_[at_ - 1].text.size(); }

  bool accept(std::string_view text) {
    const bool there = peek().text == text;
    at_ += there ? 1 : 0;
    return there;
  }

  void expect(std::string_view text) {
    if (!accept(text)) throw unexpected("\"" + std::string(text) + "\"");
  }

  Mistake unexpected(const std::string& wanted) const {
    if (peek().kind == Token::Kind::end)
      return {peek().begin, "the expression ends where " + wanted + " should be", "complete it"};
    return {peek().begin, shorten(peek().text, 40) + " stands where " + wanted + " should be",
            remedy_for(peek().text, "docs/oracles.md describes the language")};
  }

  static void require_shallow(std::size_t depth, std::size_t at) {
    if (depth > deepest_expression)
      throw Mistake(at, fmt::format("the expression is more than {} levels deep", deepest_expression),
                    "split it into several oracles");
  }

  // Of what was read since `begin`.
  template <class... Operands>
  Node made(Form form, std::size_t begin, Operands... operands) const {
    Node node{.form = form, .begin = begin, .end = end_of_last()};
    (adopt(node, std::move(operands)), ...);
    return node;
  }

  static void adopt(Node& node, Node operand) {
    node.height = std::max(node.height, operand.height + 1);
    require_shallow(node.height, operand.begin);
    node.operands.push_back(std::move(operand));
  }

  Node literal(std::size_t begin, Json value) const {
    Node node = made(Form::literal, begin);
    node.literal = std::move(value);
    return node;
  }

  Node choice() {
    require_shallow(++depth_, peek().begin);
    const std::size_t begin = peek().begin;
    Node node = operation(1);
    if (accept("?")) {
      require_condition(node);
      Node then = choice();
      expect(":");
      Node otherwise = choice();
      node = made(Form::choice, begin, std::move(node), std::move(then), std::move(otherwise));
    }
    --depth_;
    return node;
  }

  Node operation(int least_binding) {
    const std::size_t begin = peek().begin;
    Node left = prefixed();
    for (bool compared = false;;) {
      const auto* infix = std::ranges::find(infixes, peek().text, &Infix::symbol);
      if (infix == std::end(infixes) || infix->binding < least_binding) return left;
      if (std::exchange(compared, infix->binding == comparing) && compared)
        throw Mistake(peek().begin, "comparisons cannot be chained",
                      "write a < b && b < c, or add parentheses");
      take();
      Node right = operation(infix->binding + 1);
      left = made(infix->form, begin, std::move(left), std::move(right));
      if (infix->form == Form::call) {
        left.function = find_operator(infix->symbol, left);
      } else {
        std::ranges::for_each(left.operands, require_condition);
      }
    }
  }

  Node prefixed() {
    if (peek().text != "!" && peek().text != "-") return suffixed();
    const Token& symbol = take();
    require_shallow(++depth_, symbol.begin);
    Node operand = prefixed();
    --depth_;
    if (symbol.text == "!") require_condition(operand);
    Node node = made(Form::call, symbol.begin, std::move(operand));
    node.function = find_operator(symbol.text, node);
    return node;
  }

  Node suffixed() {
    Node node = primary();
    while (peek().text == "." || peek().text == "[") {
      if (take().text == "[") {
        Node key = choice();
        expect("]");
        node = access(std::move(node), std::move(key));
        continue;
      }
      if (peek().kind != Token::Kind::name) throw unexpected("a field's name");
      const Token& name = take();
      if (!accept("(")) {
        node = access(std::move(node), literal(name.begin, name.text));
      } else if (has(macro_names, name.text)) {
        node = macro(name, std::move(node));
      } else {
        const std::size_t begin = node.begin;
        node = call(name, made(Form::call, begin, std::move(node)));
      }
    }
    return node;
  }

  Node access(Node holder, Node key) const {
    if (holder.form == Form::root && holder.root == Root::headers && key.literal.is_string())
      key.literal = lower(string_of(key.literal));
    const std::size_t begin = holder.begin;
    return made(Form::access, begin, std::move(holder), std::move(key));
  }

  Node macro(const Token& name, Node collection) {
    const Token& variable = peek();
    if (variable.kind != Token::Kind::name || tokens_[at_ + 1].text != ",")
      throw Mistake(variable.begin, std::string(name.text) + " needs a variable first",
                    fmt::format("write list.{}(x, …)", name.text));
    at_ += 2;
    variables_.push_back(variable.text);
    Node body = choice();
    variables_.pop_back();
    expect(")");
    const std::size_t begin = collection.begin;
    Node node = made(Form::macro, begin, std::move(collection), std::move(body));
    node.macro = static_cast<Macro>(std::ranges::find(macro_names, name.text) - macro_names.begin());
    node.slot = variables_.size();
    if (node.macro != Macro::map) require_condition(node.operands.back());
    return node;
  }

  void read_operands(Node& node, std::string_view closer) {
    while (!accept(closer)) {
      adopt(node, choice());
      if (peek().text != closer && !accept(",")) throw unexpected(fmt::format(R"("," or "{}")", closer));
    }
    node.end = end_of_last();
  }

  Node call(const Token& name, Node node) {
    node.function = find_function(name.text);
    if (node.function == nullptr) {
      std::vector<std::string> names(macro_names.begin(), macro_names.end());
      for (const Function& function : all_functions()) names.emplace_back(function.name);
      throw Mistake(name.begin, "there is no function named " + std::string(name.text),
                    has(macro_names, name.text) ? fmt::format("write list.{}(x, …)", name.text)
                                                : remedy_for(name.text, suggest_name(name.text, names)));
    }
    read_operands(node, ")");
    if (node.operands.size() < node.function->fewest || node.operands.size() > node.function->most)
      throw Mistake(name.begin, std::string(name.text) + " has the wrong number of arguments",
                    "write " + std::string(node.function->usage));
    compile_argument(node);
    return node;
  }

  Node primary() {
    const std::size_t begin = peek().begin;
    if (peek().kind == Token::Kind::literal) return literal(begin, take().value);
    if (peek().kind == Token::Kind::name) return named(take());
    if (accept("[")) {
      Node list = made(Form::list, begin);
      read_operands(list, "]");
      return folded(std::move(list));
    }
    if (!accept("(")) throw unexpected("a value");
    Node inner = choice();
    expect(")");
    inner.begin = begin;
    inner.end = end_of_last();
    return inner;
  }

  // A list of literals is built once, and not for each call.
  Node folded(Node list) const {
    Json values = Json::array();
    for (const Node& item : list.operands) {
      if (item.form != Form::literal) return list;
      values.push_back(item.literal);
    }
    return literal(list.begin, std::move(values));
  }

  Node named(const Token& name) {
    if (accept("(")) return call(name, made(Form::call, name.begin));
    if (name.text == "null") return literal(name.begin, nullptr);
    if (name.text == "true" || name.text == "false") return literal(name.begin, name.text == "true");
    Node node = made(Form::variable, name.begin);
    if (const auto bound = std::find(variables_.rbegin(), variables_.rend(), name.text);
        bound != variables_.rend()) {
      node.slot = static_cast<std::size_t>(variables_.rend() - bound - 1);
      return node;
    }
    if (!has(root_names, name.text)) {
      std::vector<std::string> names(root_names.begin(), root_names.end());
      names.insert(names.end(), variables_.begin(), variables_.end());
      throw Mistake(name.begin, "nothing is named " + std::string(name.text),
                    remedy_for(name.text, suggest_name(name.text, names)));
    }
    node.form = Form::root;
    node.root = static_cast<Root>(std::ranges::find(root_names, name.text) - root_names.begin());
    return node;
  }

  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::vector<std::string_view> variables_;  // of the macros around, outermost first
};

}  // namespace

Node parse(std::string_view text) {
  if (text.size() > longest_expression)
    throw Mistake(0, fmt::format("the expression is longer than {} KiB", longest_expression >> 10),
                  "split it into several oracles");
  if (!is_utf8(text)) throw Mistake(0, "the expression is not UTF-8", "save the file as UTF-8");
  return Parser(text).whole();
}

}  // namespace unrest::expression
