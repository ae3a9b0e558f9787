#include "oracle/coverage/checklist.hpp"

#include "core/http/media_type.hpp"
#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "oracle/invariants/call.hpp"
#include "specs/wire/verdict.hpp"

namespace unrest {
namespace {

std::vector<Json> values_to_cover(const Schema* schema) {
  std::vector<Json> values;
  for (const Schema* part : with_parts({schema})) {
    const bool is_switch = (part->types & ~type::null) == type::boolean;
    for (const Json& value :
         part->choices.value_or(is_switch ? std::vector<Json>{true, false} : std::vector<Json>{})) {
      if (!value.is_null() && !value.is_structured()) add_once(values, value);
    }
  }
  return values;
}

bool holds_value(const Json& sent, const Json& wanted) {
  return json_equal(sent, wanted) ||
         std::ranges::any_of(elements_of(sent), [&](const Json& item) { return json_equal(item, wanted); });
}

bool has_form_fields(const Content& content) {
  const Syntax syntax = syntax_of(content.media_type);
  return syntax == Syntax::form || syntax == Syntax::multipart;
}

}  // namespace

Checklist::Checklist(const Operation& operation, const std::vector<std::string>& flows)
    : operation_(&operation) {
  const auto documents = [&](char digit) {
    return std::ranges::any_of(operation.responses, [&](const ResponseSpec& response) {
      return response.status.starts_with(digit);
    });
  };
  add(Criterion::operations, operation.name);
  for (const Parameter& parameter : operation.parameters)
    list_input(parameter.pointer(), parameter.schema, {});
  list_bodies();
  classes_[2] = add(Criterion::status_classes, "2XX");
  if (documents('4')) classes_[4] = add(Criterion::status_classes, "4XX");
  for (const ResponseSpec& response : operation.responses) list_answer(response, documents('2'));
  first_flow_ = items_.size();
  for (const std::string& flow : flows) add(Criterion::operation_flows, flow);
}

std::size_t Checklist::add(Criterion criterion, std::string name, std::optional<Wish> wish) {
  items_.push_back({criterion, std::move(name), std::move(wish)});
  return items_.size() - 1;
}

void Checklist::list_input(const std::string& pointer, const Schema* schema,
                           std::optional<std::size_t> content) {
  if (!inputs_listed_.insert(pointer).second) return;
  const std::string name = describe_input(pointer);
  add(Criterion::parameters, name, Wish{pointer, {}, content});
  for (const Json& value : values_to_cover(schema))
    add(Criterion::parameter_values, name + " = " + json_text(value),
        Wish{pointer, std::optional<Json>(std::in_place, value), content});
}

void Checklist::list_bodies() {
  for (std::size_t index = 0; index < operation_->bodies.size(); ++index) {
    const Content& body = operation_->bodies[index];
    add(Criterion::input_content_types, body.media_type, Wish{"/body", {}, index});
    if (!has_form_fields(body)) {
      list_input("/body", nullptr, index);
      continue;
    }
    for (const auto& [name, parts] : visible_properties(with_parts({body.schema}), &Schema::read_only))
      list_input(pointer_to("/body", name), parts.front(), index);
  }
}

void Checklist::list_answer(const ResponseSpec& response, bool documents_success) {
  // Beside a documented success, `default` stands for errors that a sound API may never give.
  const bool is_default = response.status == "default";
  if (is_default && documents_success) return;
  Answer& answer = answers_.emplace_back(Answer{.spec = &response, .properties_before = properties_});
  answer.status = add(Criterion::status_codes, response.status);
  Schemas bodies;
  for (const Content& content : response.contents) {
    if (is_default || response.status.starts_with('2'))
      answer.types[&content] =
          add(Criterion::output_content_types, response.status + " " + content.media_type);
    if (syntax_of(content.media_type) == Syntax::json) bodies.push_back(content.schema);
  }
  if (operation_->method != "HEAD") answer.body = PropertyTree(bodies);
  properties_ += answer.body.size();
}

Criterion Checklist::criterion_of(std::size_t item) const {
  return item < items_.size() ? items_[item].criterion : Criterion::response_properties;
}

std::string Checklist::name_of(std::size_t item) const {
  if (item < items_.size()) return items_[item].name;
  const std::size_t property = item - items_.size();
  const Answer& answer = *std::ranges::find_if(
      answers_, [&](const Answer& each) { return property < each.properties_before + each.body.size(); });
  return answer.spec->status + " " + answer.body.pointer_of(property - answer.properties_before);
}

const Wish* Checklist::wish_of(std::size_t item) const {
  return item < items_.size() && items_[item].wish ? &*items_[item].wish : nullptr;
}

Checklist::Indexes Checklist::inputs_of(const Exchange& exchange) const {
  Indexes found;
  if (exchange.validity == Validity::invalid) return found;
  const Content* content = content_for(operation_->bodies, exchange.request.headers.get("Content-Type"));
  const auto was_sent = [&](const Item& item) {
    const Wish& wish = *item.wish;
    if (item.criterion == Criterion::input_content_types)
      return exchange.request.body && content == &operation_->bodies[*wish.content];
    // The collector's requests come without their values.
    if (!exchange.sound) return !wish.value && wish.pointer.starts_with("/path/");
    const Json* sent = find_at(*exchange.sound->values, wish.pointer);
    return sent != nullptr && (!wish.value || holds_value(*sent, *wish.value));
  };
  for (std::size_t index = reached + 1; wish_of(index) != nullptr; ++index) {
    if (was_sent(items_[index])) found.insert(index);
  }
  return found;
}

Checklist::Indexes Checklist::outputs_of(const Exchange& exchange) const {
  const Response& response = exchange.response;
  Indexes found;
  if (response.status == 0) return found;
  if (response.succeeded()) found.insert(reached);
  if (const auto known = classes_.find(response.status / 100); known != classes_.end())
    found.insert(known->second);
  const auto answer = std::ranges::find(answers_, operation_->response_for(response.status), &Answer::spec);
  if (answer == answers_.end()) return found;
  found.insert(answer->status);
  const auto type =
      answer->types.find(content_for(answer->spec->contents, response.headers.get("Content-Type")));
  if (type != answer->types.end() && response.succeeded()) found.insert(type->second);
  const auto add_properties = [&](const Json& body) {
    for (const std::size_t property : answer->body.properties_of(body))
      found.insert(found.end(), items_.size() + answer->properties_before + property);
  };
  if (exchange.sound) {
    add_properties(*exchange.sound->body);
  } else if (answer->body.size() > 0) {
    if (const ParsedJson body = parse_answer(response); body.value) add_properties(*body.value);
  }
  return found;
}

}  // namespace unrest
