#include "oracle/review/oracle_review.hpp"

#include <cmath>
#include <list>

#include "core/random.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/expression/functions.hpp"
#include "oracle/expression/predicate.hpp"
#include "oracle/invariants/oracle_set.hpp"

namespace unrest::review {
namespace {

using expression::Form;
using expression::Node;

constexpr double trusted_leaning = 2.5;
constexpr double candidate_leaning = 0.8;
constexpr double leaning_a_tenfold = 0.25;  // of support, and of challenges
constexpr double broken_leaning = -2;
constexpr double broken_stakes = 100;
// Oracles that share traits of this much variance count as similar.
constexpr double kindred_variance = 1.5;
// So that a long expression weighs no more than a short one.
constexpr std::size_t most_fields_weighed = 4;

struct FieldName {
  std::string name;
  std::string holder;
};

// What an oracle claims, apart from the lists that it ranges over and the excuses before it.
class Gist {
 public:
  explicit Gist(const std::string& text) {
    if (const auto predicate = Predicate::parse(text)) {
      read_claim(predicate->tree());
      return;
    }
    // A relation: its name, and then its arguments, of which the last is a field or an input.
    shape = cut(text, "(").first;
    const std::vector<std::string> pieces = split(text, "\"");
    if (pieces.size() > 2) fields.push_back({pieces[pieces.size() - 2], ""});
  }

  std::string shape;  // the claim without its fields and constants
  std::string constants;
  std::vector<FieldName> fields;

 private:
  void read_claim(const Node& node) {
    if (node.form == Form::either) return read_claim(node.operands.back());
    if (node.form != Form::macro || node.macro != expression::Macro::all) return read(node);
    variables_.push_back(field_at(node.operands.front()));
    read_claim(node.operands.back());
  }

  void read(const Node& node) {
    if (node.form == Form::literal) {
      shape += node.literal.type_name();
      constants += json_text(node.literal);
    } else if (node.form == Form::access || node.form == Form::variable || node.form == Form::root) {
      const bool is_input = any_node(node, [](const Node& part) {
        return part.form == Form::root &&
               (part.root == expression::Root::input || part.root == expression::Root::request);
      });
      shape += is_input ? "input" : "field";
      if (fields.size() < most_fields_weighed) fields.push_back(field_at(node));
    } else {
      shape += node.form == Form::call ? std::string(node.function->name) + "(" : "(";
      for (const Node& operand : node.operands) read(operand);
      shape += ")";
    }
  }

  FieldName field_at(const Node& node) const {
    if (node.form == Form::variable && node.slot < variables_.size()) return variables_[node.slot];
    if (node.form != Form::access) return {};
    const FieldName holder = field_at(node.operands.front());
    const Json& key = node.operands.back().literal;
    return key.is_string() ? FieldName{string_of(key), holder.name} : holder;
  }

  std::vector<FieldName> variables_;
};

Matter matter_of(const Oracle& oracle) {
  std::vector<Trait> traits;
  const auto add = [&](double variance, std::initializer_list<std::string_view> parts) {
    std::uint64_t key = stable_hash("");
    for (const std::string_view part : parts) key = stable_hash("\n", stable_hash(part, key));
    if (std::ranges::find(traits, key, &Trait::key) == traits.end()) traits.push_back({key, variance});
  };
  const Gist gist(oracle.expression);
  const std::string& kind = oracle.kind;
  std::string names;
  for (const auto& [name, holder] : gist.fields) {
    const std::vector<std::string> words = words_of(name);
    add(0.2, {"field", name});
    add(0.6, {"kind of field", kind, name});
    add(0.4, {"kind in object", kind, holder});
    add(0.3, {"shape of word", gist.shape, words.empty() ? "" : words.back()});
    names += name + " ";
  }
  add(0.5, {"kind", kind});
  add(0.7, {"shape", kind, gist.shape});
  add(0.2, {"kind in operation", kind, oracle.operation});
  add(1.0, {"claim", gist.shape, names, gist.constants});
  return {.traits = traits, .topic = traits.back().key};
}

double leaning_of(const Oracle& oracle) {
  const auto tenfolds = [](std::uint64_t count) { return std::log10(1 + static_cast<double>(count)); };
  // A verdict overwrites the state that the evidence had earned, so it is taken to lie between the two.
  const double by_state = is_verdict(oracle.state)               ? (trusted_leaning + candidate_leaning) / 2
                          : oracle.state == OracleState::trusted ? trusted_leaning
                                                                 : candidate_leaning;
  return by_state + leaning_a_tenfold * (tenfolds(oracle.support) + tenfolds(oracle.challenges));
}

Matter as_broken(Matter matter) {
  matter.leaning += broken_leaning;
  matter.stakes = broken_stakes;
  return matter;
}

}  // namespace

OracleQuestion::OracleQuestion(Oracle given) : id(oracle_id(given)), matter(matter_of(given)) {
  update(std::move(given));
}

void OracleQuestion::update(Oracle given) {
  oracle = std::move(given);
  matter.leaning = leaning_of(oracle);
}

OracleReview::OracleReview(const std::vector<OracleQuestion>& questions, const std::vector<Fault>& faults)
    : questions_(&questions) {
  for (const Fault& fault : faults) {
    if (!fault.fixed) broken_.insert(fault.id);
  }
  for (const auto& [oracle, id, matter] : questions) {
    if (is_verdict(oracle.state)) belief_.learn(matter, oracle.state == OracleState::confirmed);
  }
}

double OracleReview::likelihood(const OracleQuestion& question) const {
  if (is_verdict(question.oracle.state)) return question.oracle.state == OracleState::confirmed ? 1 : 0;
  if (is_broken(question)) return belief_.likelihood(as_broken(question.matter));
  return belief_.likelihood(question.matter);
}

std::vector<const OracleQuestion*> OracleReview::choose(std::size_t count,
                                                        const std::set<std::string>& skipped) const {
  std::vector<const OracleQuestion*> open;
  std::vector<const Matter*> matters;
  std::list<Matter> altered;
  for (const OracleQuestion& question : *questions_) {
    if (is_verdict(question.oracle.state) || skipped.contains(question.id)) continue;
    open.push_back(&question);
    matters.push_back(is_broken(question) ? &altered.emplace_back(as_broken(question.matter))
                                          : &question.matter);
  }
  std::vector<const OracleQuestion*> chosen;
  for (const std::size_t index : belief_.choose(matters, count)) chosen.push_back(open[index]);
  return chosen;
}

std::size_t OracleReview::count_similar(const OracleQuestion& question) const {
  const std::vector<Trait>& own = question.matter.traits;
  return static_cast<std::size_t>(std::ranges::count_if(*questions_, [&](const OracleQuestion& other) {
    if (&other == &question || other.oracle.kind != question.oracle.kind || is_verdict(other.oracle.state))
      return false;
    double shared = 0;
    for (const Trait& trait : other.matter.traits)
      shared += std::ranges::find(own, trait.key, &Trait::key) == own.end() ? 0 : trait.variance;
    return shared >= kindred_variance;
  }));
}

}  // namespace unrest::review
