#include "oracle/coverage/checklist.hpp"

#include <deque>

#include "core/http/media_type.hpp"
#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "oracle/invariants/call.hpp"
#include "specs/wire/verdict.hpp"

namespace unrest {
namespace {

// Documents whose objects all embed each other have no end of properties. The shallowest are counted.
constexpr std::size_t most_properties_an_answer = 1000;
constexpr std::size_t deepest_property = 6;
constexpr std::size_t list_items_read = 50;

// Those, and all that they include, offer as alternatives or hold as items.
Schemas with_parts(Schemas schemas) {
  std::erase(schemas, nullptr);
  for (std::size_t next = 0; next < schemas.size(); ++next) {
    const Schema& schema = *schemas[next];
    for (const Schemas* parts : {&schema.all_of, &schema.any_of, &schema.one_of, &schema.prefix_items}) {
      for (const Schema* part : *parts) add_once(schemas, part);
    }
    if (schema.items != nullptr) add_once(schemas, schema.items);
  }
  return schemas;
}

// By name, each with its parts. `hidden` is readOnly for a request, and writeOnly for an answer.
std::map<std::string, Schemas> visible_properties(const Schemas& parts, bool Schema::* hidden) {
  std::map<std::string, Schemas> properties;
  for (const Schema* part : parts) {
    for (const auto& [name, schema] : part->properties) properties[name].push_back(schema);
  }
  for (auto& [name, schemas] : properties) schemas = with_parts(std::move(schemas));
  std::erase_if(properties, [&](const auto& entry) { return std::ranges::any_of(entry.second, hidden); });
  return properties;
}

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

Checklist::Checklist(const Operation& operation) : operation_(&operation) {
  const auto documents = [&](char digit) {
    return std::ranges::any_of(operation.responses, [&](const ResponseSpec& response) {
      return response.status.starts_with(digit);
    });
  };
  reached_ = add(Criterion::operations, operation.name);
  for (const Parameter& parameter : operation.parameters)
    list_input(parameter.pointer(), parameter.schema, {});
  list_bodies();
  classes_[2] = add(Criterion::status_classes, "2XX");
  if (documents('4')) classes_[4] = add(Criterion::status_classes, "4XX");
  for (const ResponseSpec& response : operation.responses) list_answer(response, documents('2'));
}

std::size_t Checklist::add(Criterion criterion, std::string name, std::optional<Wish> wish) {
  items.push_back({criterion, std::move(name), std::move(wish)});
  return items.size() - 1;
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
  Answer& answer = answers_[&response];
  answer.status = add(Criterion::status_codes, response.status);
  Schemas bodies;
  for (const Content& content : response.contents) {
    if (is_default || response.status.starts_with('2'))
      answer.types[&content] =
          add(Criterion::output_content_types, response.status + " " + content.media_type);
    if (syntax_of(content.media_type) == Syntax::json) bodies.push_back(content.schema);
  }
  if (operation_->method != "HEAD") list_properties(response.status, with_parts(bodies), answer.body);
}

void Checklist::list_properties(const std::string& status, const Schemas& schemas, Property& body) {
  struct Pending {
    Property* holder;
    std::string pointer;
    Schemas parts;
    Schemas above;  // so that a schema that holds itself is counted once
    std::size_t depth;
  };
  const std::size_t end = items.size() + most_properties_an_answer;
  for (std::deque<Pending> queue = {{&body, "", schemas, {}, 1}}; !queue.empty(); queue.pop_front()) {
    Pending& next = queue.front();
    std::erase_if(next.parts, [&](const Schema* part) { return has(next.above, part); });
    next.above.insert(next.above.end(), next.parts.begin(), next.parts.end());
    const auto properties = visible_properties(next.parts, &Schema::write_only);
    next.holder->members.reserve(properties.size());  // the queue points into it
    for (const auto& [name, parts] : properties) {
      if (items.size() == end) return;
      const std::string pointer = pointer_to(next.pointer, name);
      next.holder->members.push_back({name, add(Criterion::response_properties, status + " " + pointer)});
      if (next.depth < deepest_property)
        queue.push_back({&next.holder->members.back(), pointer, parts, next.above, next.depth + 1});
    }
  }
}

void Checklist::find_properties(const Property& holder, const Json& value, Indexes& found) {
  if (holder.members.empty()) return;
  const Json::array_t& list = elements_of(value);
  for (std::size_t index = 0; index < std::min(list.size(), list_items_read); ++index)
    find_properties(holder, list[index], found);
  if (!value.is_object()) return;
  for (const Property& property : holder.members) {
    const Json* held = find_member(value, property.name);
    if (held == nullptr) continue;
    found.insert(property.item);
    find_properties(property, *held, found);
  }
}

Checklist::Indexes Checklist::inputs_of(const Exchange& exchange) const {
  Indexes found;
  if (exchange.validity == Validity::invalid) return found;
  const Content* content = content_for(operation_->bodies, exchange.request.headers.get("Content-Type"));
  const auto was_sent = [&](const CoverageItem& item) {
    const Wish& wish = *item.wish;
    if (item.criterion == Criterion::input_content_types)
      return exchange.request.body && content == &operation_->bodies[*wish.content];
    // The collector's requests come without their values.
    if (!exchange.sound) return !wish.value && wish.pointer.starts_with("/path/");
    const Json* sent = find_at(*exchange.sound->values, wish.pointer);
    return sent != nullptr && (!wish.value || holds_value(*sent, *wish.value));
  };
  for (std::size_t index = reached_ + 1; index < items.size() && items[index].wish; ++index) {
    if (was_sent(items[index])) found.insert(index);
  }
  return found;
}

Checklist::Indexes Checklist::outputs_of(const Exchange& exchange) const {
  const Response& response = exchange.response;
  Indexes found;
  if (response.status == 0) return found;
  if (response.succeeded()) found.insert(reached_);
  if (const auto known = classes_.find(response.status / 100); known != classes_.end())
    found.insert(known->second);
  const auto documented = answers_.find(operation_->response_for(response.status));
  if (documented == answers_.end()) return found;
  const auto& [spec, answer] = *documented;
  found.insert(answer.status);
  const auto type = answer.types.find(content_for(spec->contents, response.headers.get("Content-Type")));
  if (type != answer.types.end() && response.succeeded()) found.insert(type->second);
  if (exchange.sound) {
    find_properties(answer.body, *exchange.sound->body, found);
  } else if (!answer.body.members.empty()) {
    if (const ParsedJson body = parse_answer(response); body.value)
      find_properties(answer.body, *body.value, found);
  }
  return found;
}

}  // namespace unrest
