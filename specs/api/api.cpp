#include "specs/api/api.hpp"

#include "core/http/message.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/api/operation_reader.hpp"
#include "specs/api/path_template.hpp"
#include "specs/api/servers.hpp"
#include "specs/dependencies/reader.hpp"
#include "specs/schema/keywords.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {
namespace {

const std::vector<std::string>& method_keys() {
  static const std::vector<std::string> keys = {"get", "head",  "options", "query", "post",
                                                "put", "patch", "delete",  "trace"};
  return keys;
}

Dialect document_dialect(const Node& root, int version) {
  if (version < 31) return version == 20 ? Dialect::swagger2 : Dialect::openapi30;
  return dialect_of_uri(root["jsonSchemaDialect"].text()).value_or(Dialect::draft2020);
}

SecurityScheme read_security_scheme(const Node& node) {
  using Kind = SecurityScheme::Kind;
  const std::string type = lower(node["type"].text());
  const std::string scheme = lower(node["scheme"].text());
  if (type == "apikey") {
    const std::string in = lower(node["in"].text());
    return {Kind::api_key,
            in == "query"    ? Location::query
            : in == "cookie" ? Location::cookie
                             : Location::header,
            node["name"].text()};
  }
  if (type == "basic" || scheme == "basic") return {Kind::basic};
  return {scheme == "bearer" || type == "oauth2" || type == "openidconnect" ? Kind::bearer : Kind::other};
}

}  // namespace

Api::Api(OpenApiSource document, Fetch fetch)
    : version_(document.version),
      library_(std::move(document.source), std::move(fetch)),
      graph_(library_, document_dialect(library_.root(), version_)) {
  const Node root = library_.root();
  servers_ = version_ == 20 ? read_swagger_servers(root) : read_servers(root);
  for (const auto& [name, node] :
       (version_ == 20 ? root["securityDefinitions"] : root["components"]["securitySchemes"]).members()) {
    if (const auto scheme = library_.follow(node)) schemes_.emplace(name, read_security_scheme(*scheme));
  }
  const auto paths = library_.follow(root["paths"]);
  if (!paths) {
    library_.report(paths.problem());
    return;
  }
  if (*paths && !paths->value->is_object())
    library_.report(*paths, "paths must map each path to its operations");
  for (const auto& [path, item] : paths->members()) {
    if (!path.starts_with("x-")) list_path(path.starts_with('/') ? path : "/" + path, item);
  }
}

void Api::list_path(const std::string& path, const Node& declared) {
  std::string start;
  for (const std::string& segment : split(path_outline(path), "/")) {
    if (!segment.empty() && !has(segment, '{')) add_once(literals_after_[start], segment);
    start += segment + "/";
  }
  const auto referred = library_.follow(declared);
  if (!referred) library_.report(referred.problem());
  // A path item may have operations of its own beside a $ref.
  std::vector<Node> items = {declared};
  if (referred && referred->value != declared.value) items.push_back(*referred);
  for (const Node& item : items) {
    for (const auto& [key, node] : item.members()) {
      if (has(method_keys(), lower(key))) {
        list_operation(upper(key), path, item, node);
      } else if (node["responses"] && !key.starts_with("x-")) {
        library_.report(node, "\"" + key + "\" is not a method, so this operation is left out",
                        suggest_name(key, method_keys()));
      }
    }
    for (const auto& [method, node] : item["additionalOperations"].members()) {
      if (is_http_token(method)) list_operation(method, path, item, node);
    }
  }
}

void Api::list_operation(const std::string& method, const std::string& path, const Node& item,
                         const Node& node) {
  const auto referred = library_.follow(node);
  const Node& operation = referred ? *referred : node;
  Heading heading{.index = headings_.size(),
                  .name = method + " " + path,
                  .method = method,
                  .path = path,
                  .id = operation["operationId"].text(),
                  .deprecated = operation["deprecated"].is_true()};
  for (const Node& tag : operation["tags"].elements()) heading.tags.push_back(tag.text());
  headings_.push_back(std::move(heading));
  entries_.push_back({item, node, nullptr});
}

void Api::find_shadows(Operation& operation) const {
  const std::string outline = path_outline(operation.path);
  auto parameter = operation.parameters.begin();
  for (std::size_t at = outline.find("{}"); at != std::string::npos;
       at = outline.find("{}", at + 1), ++parameter) {
    const auto literals = literals_after_.find(outline.substr(0, at));
    if (literals == literals_after_.end()) continue;
    parameter->shadowed_by = literals->second;
    // By listing a value, the author says that it reaches this operation.
    for (const Json& choice : Shape::of(parameter->schema).choices.value_or(std::vector<Json>{}))
      std::erase(parameter->shadowed_by, plain_text(choice));
  }
}

void Api::read_rules(const Entry& entry, Operation& operation) {
  const Node declared = (*library_.follow(entry.node))["x-dependencies"];
  std::vector<RuleText> texts;
  for (const Node& rule : declared.value->is_array() ? declared.elements() : std::vector{declared}) {
    if (rule.value->is_string()) {
      texts.push_back({rule.text(), rule.where()});
    } else if (rule) {
      operation.dependencies_complete = false;
      library_.report(rule, "a rule of " + operation.name + " is left out: it is not text",
                      "put it in quotes");
    }
  }
  for (const std::vector<RuleText>& list : {texts, entry.rules}) {
    for (Problem& problem : add_dependencies(operation, list)) library_.report(std::move(problem));
  }
}

void Api::leave_out_supplied(Operation& operation) {
  std::erase_if(operation.parameters, [&](const Parameter& parameter) {
    if (!has(supplied_, std::pair(parameter.in, lower(parameter.name)))) return false;
    for (Problem& problem : take_as_present(operation, parameter.pointer()))
      library_.report(std::move(problem));
    return true;
  });
}

void Api::supply(Location in, const std::string& name) {
  supplied_.emplace_back(in, lower(name));
}

const Result<Operation>& Api::operation(std::size_t index) {
  Entry& entry = entries_.at(index);
  if (entry.compiled) return *entry.compiled;
  auto operation =
      read_operation({library_, graph_, version_}, headings_[index], entry.path_item, entry.node);
  if (operation) {
    find_shadows(*operation);
    read_rules(entry, *operation);
    leave_out_supplied(*operation);
  } else {
    const Problem& problem = operation.problem();
    library_.report(
        {problem.where, headings_[index].name + " is left out: " + problem.message, problem.remedy});
  }
  entry.compiled = std::make_unique<Result<Operation>>(std::move(operation));
  return *entry.compiled;
}

}  // namespace unrest
