#include "oracle/expression/predicate.hpp"

#include "core/text/utf8.hpp"
#include "oracle/expression/evaluator.hpp"
#include "oracle/expression/explanation.hpp"
#include "oracle/expression/parser.hpp"
#include "oracle/expression/scanner.hpp"

namespace unrest {

struct Predicate::Parsed {
  std::string text;
  expression::Node tree;
};

Result<Predicate> Predicate::parse(std::string_view text, const Locate& locate) {
  try {
    return Predicate(std::make_shared<const Parsed>(Parsed{std::string(text), expression::parse(text)}));
  } catch (const expression::Mistake& mistake) {
    const std::size_t before = count_characters(text.substr(0, mistake.offset));
    return Problem{locate ? locate(before) : "character " + std::to_string(before + 1), mistake.what(),
                   mistake.remedy};
  }
}

const std::string& Predicate::text() const {
  return parsed_->text;
}

const expression::Node& Predicate::tree() const {
  return parsed_->tree;
}

bool Predicate::uses(std::string_view root) const {
  return any_node(tree(), [&](const expression::Node& node) {
    return node.form == expression::Form::root &&
           expression::root_names.at(static_cast<std::size_t>(node.root)) == root;
  });
}

Truth Predicate::judge(const Roots& roots) const {
  try {
    expression::Evaluator evaluator(roots);
    const expression::Value result = evaluator.evaluate(tree());
    if (result.is(true)) return Truth::holds;
    return result.is(false) ? Truth::broken : Truth::unknown;
  } catch (const expression::TooCostly&) {
    return Truth::too_costly;
  }
}

Violation Predicate::explain(const Roots& roots) const {
  try {
    return expression::explain(text(), tree(), roots);
  } catch (const expression::TooCostly&) {
    return {"expected " + text()};
  }
}

}  // namespace unrest
