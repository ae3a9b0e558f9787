#include "bots/reporter/assertions/assertions.hpp"

#include "bots/reporter/assertions/pytest_calls.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "oracle/expression/functions.hpp"
#include "oracle/expression/predicate.hpp"
#include "oracle/invariants/oracle_set.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {

namespace embedded {
std::string_view postman_script();
std::string_view pytest_module();
}  // namespace embedded

namespace {

// Whatever passes our check of a format passes its pattern, so an export convicts no more than we do.
// Dates are checked in full, and formats that are not here pass.
constexpr std::pair<std::string_view, std::string_view> format_outlines[] = {
    {"uuid", R"(^(urn:uuid:)?\{?[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}\}?$)"},
    {"email", R"(^[\s\S]+@[^@]+$)"},
    {"idn-email", R"(^[\s\S]+@[^@]+$)"},
    {"uri", R"(^[A-Za-z][A-Za-z0-9+.-]*:)"},
    {"iri", R"(^[A-Za-z][A-Za-z0-9+.-]*:)"},
    {"ipv4", R"(^\d+(\.\d+){3})"},
    {"ipv6", ":"},
    {"time", R"(^([01]\d|2[0-3]):[0-5]\d)"},
    {"duration", R"(^[+-]?P.)"},
    {"byte", R"(^[A-Za-z0-9+/_=\r\n-]*$)"},
};

// [name, operand…]
Json tree_as_json(const expression::Node& node) {
  using expression::Form;
  Json tree;
  switch (node.form) {
    case Form::literal: return Json::array({"literal", node.literal});
    case Form::root:
      return Json::array({"root", expression::root_names.at(static_cast<std::size_t>(node.root))});
    case Form::variable: return Json::array({"variable", node.slot});
    case Form::list: tree = Json::array({"list"}); break;
    case Form::access: tree = Json::array({"access"}); break;
    case Form::both: tree = Json::array({"both"}); break;
    case Form::either: tree = Json::array({"either"}); break;
    case Form::choice: tree = Json::array({"choice"}); break;
    case Form::macro:
      tree = Json::array({"macro", expression::macro_names.at(static_cast<std::size_t>(node.macro))});
      break;
    case Form::call: tree = Json::array({"call", node.function->name, node.function->takes}); break;
  }
  for (const expression::Node& operand : node.operands) tree.push_back(tree_as_json(operand));
  // A null that is written out in a list leaves no doubt.
  if (node.form == Form::call && node.function->name == "in" && node.operands[1].literal.is_array())
    std::erase(tree.back().back().get_ref<Json::array_t&>(), nullptr);
  return tree;
}

std::string_view exported_type(const Shape& shape) {
  const Types types = shape.likely_types() & ~type::null;
  if (types == type::boolean) return "boolean";
  if (types == type::array) return "array";
  if (types != 0 && (types & ~type::number) == 0) return "number";
  return (types & type::string) != 0 ? "string" : "other";
}

Json parameter_as_json(const Parameter& parameter) {
  const Shape shape = Shape::of(parameter.schema);
  const Serialization& form = parameter.serialization;
  const bool plain = form.media_type.empty() && (form.style == Style::form || form.style == Style::simple) &&
                     parameter.in != Location::cookie && parameter.in != Location::querystring;
  const bool list = exported_type(shape) == "array";
  const bool repeated = parameter.in == Location::query && form.explode;
  return {{"name", parameter.name},
          {"in", name_of(parameter.in)},
          {"type", plain ? exported_type(list ? shape.item(0) : shape) : "other"},
          {"list", list},
          {"shadowedBy", parameter.shadowed_by},
          {"separator", list && !repeated ? Json(std::string(1, form.delimiter)) : Json()}};
}

Json oracles_as_json(const Report& report, const std::string& operation) {
  Json list = Json::array();
  for (const Oracle& oracle : report.invariants) {
    if (oracle.operation != operation || !is_enforced_on_one_answer(oracle)) continue;
    const Predicate predicate = *Predicate::parse(oracle.expression);
    list.push_back({{"id", oracle_id(oracle)},
                    {"status", oracle.status},
                    {"expression", oracle.expression},
                    {"needsInputs", predicate.uses("input") || predicate.uses("request")},
                    {"needsBody", predicate.uses("response")},
                    {"tree", tree_as_json(predicate.tree())}});
  }
  return list;
}

bool is_exportable(const std::optional<Request>& example) {
  return example && is_utf8(example->body.value_or(""));
}

Json example_as_json(const Request& request) {
  Json headers = Json::object();
  for (const auto& [name, value] : request.headers) headers[name] = value;
  return {{"url", request.url},
          {"headers", std::move(headers)},
          {"body", request.body ? Json(*request.body) : Json()}};
}

// In ASCII, with a line for each oracle, and with nothing that ends a string or starts a variable in either
// host.
std::string suite_text(const Report& report, bool with_examples) {
  Json suite = {
      {"baseUrl", report.base_url}, {"variables", report.curl.variables}, {"operations", Json::array()}};
  for (const auto& [name, pattern] : format_outlines) suite["formats"][std::string(name)] = pattern;
  for (const auto& [operation, example] : report.subjects) {
    Json parameters = Json::array();
    for (const Parameter& parameter : operation->parameters)
      parameters.push_back(parameter_as_json(parameter));
    suite["operations"].push_back(
        {{"method", operation->method},
         {"path", operation->path},
         {"parameters", std::move(parameters)},
         {"example", with_examples && is_exportable(example) ? example_as_json(*example) : Json()},
         {"oracles", oracles_as_json(report, operation->name)}});
  }
  const std::string text = suite.dump(-1, ' ', true, Json::error_handler_t::replace);
  std::string safe = replace_all(replace_all(text, "'", "\\u0027"), "{{", "\\u007b\\u007b");
  for (const std::string start : {R"({"example":)", R"({"expression":)"})
    safe = replace_all(safe, start, "\n" + start);
  return safe;
}

std::string filled_in(std::string_view program, std::string_view placeholder, const std::string& value) {
  const auto [before, after] = cut(program, placeholder);
  return std::string(before) + value + std::string(after);
}

Json postman_item(const Operation& operation, const Request& example,
                  const std::vector<std::string>& variables) {
  const auto spelt = [&](std::string_view text, std::string_view braces) {
    // Twice, for a run of three.
    std::string result = replace_all(replace_all(text, "{{", braces), "{{", braces);
    for (const std::string& name : variables)
      result = replace_all(result, "${" + name + "}", "{{" + name + "}}");
    return result;
  };
  const bool reads = is_read_method(operation.method);
  Json request = {{"method", operation.method},
                  {"url", (reads ? "{{baseUrl}}" : "{{writeUrl}}") + spelt(example.url, "%7B%7B")},
                  {"header", Json::array()}};
  for (const auto& [name, value] : example.headers)
    request["header"].push_back({{"key", name}, {"value", spelt(value, "{ {")}});
  if (example.body) request["body"] = {{"mode", "raw"}, {"raw", spelt(*example.body, "\\u007b\\u007b")}};
  return {{"name", operation.name},
          {"request", std::move(request)},
          {"protocolProfileBehavior", {{"followRedirects", false}}}};
}

Json postman_event(std::string_view moment, std::string_view script) {
  return {{"listen", moment}, {"script", {{"type", "text/javascript"}, {"exec", split(script, "\n")}}}};
}

}  // namespace

std::string write_postman_collection(const Report& report) {
  constexpr std::string_view skip_writes =
      "if (String(pm.request.url).startsWith('{{writeUrl}}') && !pm.variables.get('writeUrl')) "
      "pm.execution.skipRequest();";
  const std::string suite =
      "JSON.parse(String.raw`" +
      replace_all(replace_all(suite_text(report, false), "`", "\\u0060"), "${", "\\u0024{") + "`)";
  Json collection = {
      {"info",
       {{"name", "Oracles from Unrest"},
        {"description",
         "Every request in this collection is held to its operation's oracles. Requests that write are sent "
         "only once writeUrl is set, and nothing cleans up after them."},
        {"schema", "https://schema.getpostman.com/json/collection/v2.1.0/collection.json"}}},
      {"variable",
       Json::array({{{"key", "baseUrl"}, {"value", report.base_url}}, {{"key", "writeUrl"}, {"value", ""}}})},
      {"event",
       Json::array({postman_event("prerequest", skip_writes),
                    postman_event("test", filled_in(embedded::postman_script(), "SUITE_GOES_HERE", suite))})},
      {"item", Json::array()}};
  for (const std::string& name : report.curl.variables)
    collection["variable"].push_back({{"key", name}, {"value", ""}});
  for (const auto& [operation, example] : report.subjects) {
    if (example && is_exportable(example))
      collection["item"].push_back(postman_item(*operation, *example, report.curl.variables));
  }
  return json_text(collection, 2) + "\n";
}

std::string write_pytest_module(const Report& report) {
  return filled_in(embedded::pytest_module(), R"("SUITE_GOES_HERE")",
                   "r'''" + suite_text(report, true) + "'''") +
         write_pytest_calls(report);
}

}  // namespace unrest
