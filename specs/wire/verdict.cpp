#include "specs/wire/verdict.hpp"

#include <cmath>

#include "core/http/media_type.hpp"
#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/dependencies/standing.hpp"
#include "specs/schema/shape.hpp"
#include "specs/schema/validate.hpp"

namespace unrest {
namespace {

constexpr std::size_t longest_ordinary_text = 200;
constexpr std::size_t most_ordinary_items = 100;

// Beyond what its schema plainly asks for, and beyond what servers commonly take.
bool is_exotic(const Json& value, const Shape& shape) {
  if (shape.choices || shape.is_binary()) return false;
  if (value.is_number()) {
    const long double number = exact_number(value);
    return std::fabs(number) >= 0x1p53L || (number >= 0x1p31L - 1 && !shape.maximum) ||
           (number <= -0x1p31L && !shape.minimum);
  }
  if (value.is_string()) {
    const std::string& text = string_of(value);
    return (text.size() > longest_ordinary_text && shape.length.most == unlimited) || printable(text) != text;
  }
  if (value.size() > most_ordinary_items && shape.item_count.most == unlimited) return true;
  std::size_t index = 0;
  for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item) {
    if (is_exotic(*item, value.is_array() ? shape.item(index++) : shape.property(item.key()))) return true;
  }
  return false;
}

bool has_default(const Shape& shape) {
  return std::ranges::any_of(shape.parts, [](const Schema* part) { return part->default_value != nullptr; });
}

// Outside JSON, an empty array or object leaves nothing on the wire.
bool could_be_empty(const Shape& shape) {
  return shape.likely_types() != type::any &&
         std::ranges::any_of(std::array{Json::array(), Json::object()}, [&](const Json& empty) {
           return (type_of(empty) & shape.likely_types()) != 0 &&
                  fit_of(shape.roots, empty, Role::request) != Fit::no;
         });
}

// What common frameworks do before validating: read null as absent, convert scalars, fill in defaults.
bool is_tolerable(const Mismatch& mismatch, const Json& whole, const Schema& of_whole, bool drops_empty) {
  if (mismatch.keyword == "oneOf") return true;
  if (mismatch.keyword == "required") {
    const bool on_top = pointer_parent(mismatch.pointer).empty();
    const Shape field = Shape({mismatch.schema, on_top ? &of_whole : mismatch.schema})
                            .property(pointer_steps(mismatch.pointer).back());
    return has_default(field) || (drops_empty && could_be_empty(field));
  }
  if (mismatch.found == type::null && is_one_of(mismatch.keyword, {"type", "enum"})) return true;
  const Json* value = find_at(whole, mismatch.pointer);
  if (mismatch.keyword != "type" || value == nullptr || value->is_structured()) return false;
  const Types wanted = mismatch.schema->types;
  if (!value->is_string())
    return (wanted & (type::string | type::boolean)) != 0 ||
           (value->is_boolean() && (wanted & type::number) != 0);
  const auto inside = parse_json(string_of(*value)).value;
  return string_of(*value).empty() || (inside && (type_of(*inside) & wanted) != 0);
}

class Judge {
 public:
  Judge(const Operation& operation, DecodedRequest decoded)
      : operation_(operation), decoded_(std::move(decoded)) {}

  Verdict judge() {
    for (const auto& [pointer, doubt] : decoded_.doubts) find(Validity::uncertain, pointer, doubt);
    for (const Parameter& parameter : operation_.parameters) judge_parameter(parameter);
    judge_body();
    if (verdict_.validity != Validity::invalid) judge_dependencies();
    verdict_.may_miss = decoded_.may_miss || (verdict_.validity != Validity::valid && path_is_faulty_);
    // No oracle about a parameter can hold the server to our reading of it.
    const bool is_ambiguous = std::ranges::any_of(
        decoded_.doubts, [](const NamedValue& doubt) { return !doubt.first.starts_with("/body"); });
    verdict_.exotic = verdict_.exotic || verdict_.may_miss || is_ambiguous;
    verdict_.values = std::move(decoded_.inputs.values);
    return std::move(verdict_);
  }

 private:
  // Keeps the gravest finding.
  void find(Validity validity, const std::string& pointer, const std::string& message, std::string rule = "",
            bool tolerable = false) {
    if (pointer.starts_with("/body")) {
      // A server may ignore the body of a GET, and so its faults.
      if (is_read_method(operation_.method)) validity = Validity::uncertain;
      verdict_.body = std::max(verdict_.body.value_or(validity), validity);
    }
    path_is_faulty_ = path_is_faulty_ || pointer.starts_with("/path");
    const bool graver =
        validity > verdict_.validity || (validity == Validity::invalid && verdict_.tolerable && !tolerable);
    if (!graver) return;
    verdict_.validity = validity;
    verdict_.reason = describe_input(pointer) + " " + message;
    verdict_.pointer = pointer;
    verdict_.rule = std::move(rule);
    verdict_.tolerable = tolerable;
  }

  // What servers read in different ways cannot be held against any of them.
  bool in_doubt(const std::string& pointer) const {
    return std::ranges::any_of(decoded_.doubts, [&](const NamedValue& doubt) {
      return doubt.first == pointer || doubt.first == pointer_parent(pointer);
    });
  }

  bool body_drops_empty() const {
    const Syntax syntax = syntax_of(operation_.bodies[decoded_.inputs.content].media_type);
    return syntax == Syntax::form || syntax == Syntax::multipart || syntax == Syntax::xml;
  }

  void judge_value(const std::string& pointer, const Schema& schema, const Json& value) {
    const bool in_body = pointer == "/body";
    const Validation validation = validate(schema, value, Role::request);
    for (const Mismatch& mismatch : validation.mismatches) {
      // A parameter's rule goes by its name, since documents repeat parameters rather than share them.
      const std::string name = is_one_of(mismatch.keyword, {"required", "dependentRequired"})
                                   ? pointer_steps(mismatch.pointer).back()
                                   : "";
      find(Validity::invalid, pointer + mismatch.pointer, mismatch.message,
           (in_body ? mismatch.schema->location : pointer) + " " + mismatch.keyword + " " + name,
           is_tolerable(mismatch, value, schema, in_body && body_drops_empty()));
    }
    if (validation.fit == Fit::maybe) {
      find(Validity::uncertain, pointer + validation.doubts.front().pointer,
           validation.doubts.front().message);
    }
    verdict_.exotic = verdict_.exotic || is_exotic(value, Shape::of(&schema));
  }

  void judge_parameter(const Parameter& parameter) {
    const Json* value = decoded_.inputs.find(parameter);
    if ((value == nullptr && !parameter.required) || in_doubt(parameter.pointer())) return;
    if (value != nullptr) return judge_value(parameter.pointer(), *parameter.schema, *value);
    const Shape shape = Shape::of(parameter.schema);
    find(Validity::invalid, parameter.pointer(), "is required but missing", parameter.pointer() + " required",
         has_default(shape) || could_be_empty(shape));
  }

  void judge_body() {
    const Json* body = decoded_.inputs.body();
    if (in_doubt("/body")) return;
    if (!decoded_.body_error.empty()) {
      find(Validity::invalid, "/body", decoded_.body_error, "body syntax",
           decoded_.foreign_type || accepts_empty_body());
    } else if (body != nullptr) {
      verdict_.body = Validity::valid;
      verdict_.exotic = verdict_.exotic || is_read_method(operation_.method);
      judge_value("/body", *operation_.bodies[decoded_.inputs.content].schema, *body);
    } else if (operation_.body_required) {
      find(Validity::invalid, "/body", "is required but missing", "body required", accepts_empty_body());
      verdict_.body.reset();
    } else if (!operation_.bodies.empty() && !is_read_method(operation_.method)) {
      // Authors forget `required: true` more often than they mean a body to be optional.
      verdict_.exotic = true;
    }
  }

  void judge_dependencies() {
    int broken = 0;
    for (const Dependency& rule : operation_.dependencies) {
      const RuleStanding standing = standing_of_rule(rule, operation_, decoded_);
      if (standing == RuleStanding::kept) continue;
      const Validity validity = standing == RuleStanding::doubtful ? Validity::uncertain : Validity::invalid;
      ++broken;
      if (validity <= verdict_.validity) continue;
      verdict_.validity = validity;
      verdict_.breaks_dependency = validity == Validity::invalid;
      verdict_.reason = std::string("the request ") + (verdict_.breaks_dependency ? "breaks" : "may break") +
                        " the rule " + rule.text;
      verdict_.pointer.clear();
      verdict_.rule = rule.text;
      verdict_.tolerable = standing == RuleStanding::kept_by_defaults;
    }
    verdict_.sole_fault = verdict_.breaks_dependency && broken == 1;
  }

  bool accepts_empty_body() const {
    return operation_.bodies.empty() ||
           fit_of({operation_.bodies[0].schema}, Json::object(), Role::request) != Fit::no;
  }

  const Operation& operation_;
  DecodedRequest decoded_;
  Verdict verdict_;
  bool path_is_faulty_ = false;
};

}  // namespace

Verdict judge_request(const Operation& operation, const Request& request, const std::string& base_url) {
  return Judge(operation, decode_request(operation, request, base_url)).judge();
}

std::string describe_input(std::string_view pointer) {
  const auto [in, rest] = cut(pointer.substr(1), "/");
  if (rest.empty()) return "the " + std::string(in);
  if (in == "body") return "body field /" + std::string(rest);
  return std::string(in) + (in == "header" || in == "cookie" ? " " : " parameter ") +
         join(pointer_steps(rest), "/");
}

}  // namespace unrest
