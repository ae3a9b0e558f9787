#include "specs/api/operation_reader.hpp"

#include "core/http/media_type.hpp"
#include "core/http/message.hpp"
#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/api/content_reader.hpp"
#include "specs/api/path_template.hpp"
#include "specs/api/servers.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {
namespace {

// OpenAPI says to ignore the first three as parameters. The others would change how, or where, the
// request is carried.
bool is_reserved_header(std::string_view name) {
  return is_one_of(lower(name), {"accept", "content-type", "authorization", "host", "content-length",
                                 "connection", "transfer-encoding", "content-encoding", "accept-encoding",
                                 "expect", "upgrade", "te", "cookie", "proxy-authorization",
                                 "x-http-method-override", "x-http-method", "x-method-override"});
}

class OperationReader {
 public:
  OperationReader(ReadContext context, const Heading& heading, Node item, Node node)
      : context_(context), item_(std::move(item)), node_(std::move(node)), operation_{heading} {}

  Result<Operation> read() {
    if (!node_.value->is_object())
      return Problem{node_.where(), "an operation must be an object", "give it `responses`"};
    read_inputs();
    order_path_parameters();
    std::ranges::stable_sort(operation_.bodies, {}, [](const Content& body) {
      // In this order, but for XML, whose mapping documents rarely get right.
      const Syntax syntax = syntax_of(body.media_type);
      return syntax == Syntax::xml ? Syntax::text : syntax;
    });
    for (const auto& [status, response] : node_["responses"].members()) read_response(status, response);
    for (const Node& requirement : inherited("security").elements()) {
      auto& schemes = operation_.security.emplace_back();
      for (const auto& [name, scopes] : members_of(*requirement.value)) schemes.push_back(name);
    }
    for (const Node& parent : {item_, node_}) {
      if (const auto servers = read_servers(parent); !servers.empty()) operation_.server = servers.front();
    }
    return std::move(operation_);
  }

 private:
  Node inherited(std::string_view key) const {
    return node_[key] ? node_[key] : context_.library.root()[key];
  }

  std::vector<std::string> media_types(std::string_view key) const {
    const Node declared = inherited(key);
    std::vector<std::string> types;
    for (const Node& type : declared.value->is_string() ? std::vector{declared} : declared.elements()) {
      if (has(type.text(), '/')) types.push_back(type.text());
    }
    return types;
  }

  // The operation is still worth testing without an input that cannot be found.
  std::optional<Node> follow_input(const Node& declared) {
    const auto input = context_.library.follow(declared);
    if (input) return *input;
    context_.library.report(input.problem());
    operation_.inputs_complete = false;
    return std::nullopt;
  }

  void read_inputs() {
    std::map<std::pair<std::string, std::string>, Node> declared;
    for (const Node& parent : {item_, node_}) {
      for (const Node& entry : parent["parameters"].elements()) {
        const auto parameter = follow_input(entry);
        if (!parameter) continue;
        const std::string in = lower((*parameter)["in"].text());
        const std::string name = (*parameter)["name"].text();
        declared.insert_or_assign({in, in == "body" ? "" : in == "header" ? lower(name) : name}, *parameter);
      }
    }
    std::vector<Parameter> form;
    for (const auto& [key, node] : declared) {
      if (key.first == "body") {
        read_swagger_body(node);
      } else if (key.first == "formdata") {
        form.push_back(read_parameter(context_, node, key.second, Location::query));
      } else {
        add_parameter(node, key.first);
      }
    }
    if (!form.empty()) add_swagger_form(form);

    if (const auto body = follow_input(node_["requestBody"]); body && *body) {
      operation_.bodies = read_contents(context_, (*body)["content"]);
      operation_.body_required = (*body)["required"].is_true() && !operation_.bodies.empty();
    }
  }

  void add_parameter(const Node& node, const std::string& in) {
    constexpr Location locations[] = {Location::path, Location::query, Location::header, Location::cookie,
                                      Location::querystring};
    const auto* location =
        std::ranges::find_if(locations, [&](Location known) { return name_of(known) == in; });
    const std::string name = node["name"].text();
    if (location == std::end(locations)) {
      context_.library.report(node, "parameter \"" + name + "\" has no valid `in`, and is left out",
                              suggest_name(in, {"path", "query", "header", "cookie"}));
    } else if (name.empty() || ((in == "header" || in == "cookie") && !is_http_token(name))) {
      context_.library.report(node,
                              "a " + in + " parameter cannot be named \"" + name + "\", so it is left out");
    } else if (in != "header" || !is_reserved_header(name)) {
      operation_.parameters.push_back(read_parameter(context_, node, name, *location));
    }
  }

  void read_swagger_body(const Node& node) {
    std::vector<std::string> types = media_types("consumes");
    if (types.empty()) types = {"application/json"};
    const Schema* schema = read_described_schema(context_, node["schema"], node);
    for (const std::string& type : types) operation_.bodies.push_back({type, schema});
    operation_.body_required = node["required"].is_true();
  }

  void add_swagger_form(const std::vector<Parameter>& fields) {
    Schema& schema = context_.graph.invent();
    schema.location = "#" + node_.pointer;
    schema.types = type::object;
    Content content{.schema = &schema};
    bool has_file = false;
    for (const Parameter& field : fields) {
      schema.properties.emplace(field.name, field.schema);
      if (field.required) schema.required.push_back(field.name);
      content.fields.emplace(field.name, field.serialization);
      has_file = has_file || Shape::of(field.schema).is_binary();
    }
    std::vector<std::string> types = media_types("consumes");
    std::erase_if(types, [&](const std::string& type) {
      return syntax_of(type) != Syntax::multipart && (has_file || syntax_of(type) != Syntax::form);
    });
    if (types.empty()) types = {has_file ? "multipart/form-data" : "application/x-www-form-urlencoded"};
    for (const std::string& type : types) operation_.bodies.emplace_back(content).media_type = type;
    operation_.body_required = operation_.body_required || !schema.required.empty();
  }

  // The path's template decides which path parameters there are.
  void order_path_parameters() {
    std::vector<Parameter>& all = operation_.parameters;
    std::vector<Parameter> ordered;
    for (const std::string& name : path_parameter_names(operation_.path)) {
      // By its name, or else by one that is spelled alike. Only Latin letters and digits count for that.
      const auto likeness = [&](const Parameter& parameter) {
        if (parameter.in != Location::path) return 0;
        if (parameter.name == name) return 2;
        return !plain_name(name).empty() && plain_name(parameter.name) == plain_name(name) ? 1 : 0;
      };
      const auto found = std::ranges::max_element(all, {}, likeness);
      if (found != all.end() && likeness(*found) > 0) {
        ordered.emplace_back(*found).name = name;
        continue;
      }
      if (operation_.inputs_complete) {
        context_.library.report(node_,
                                "path parameter {" + name + "} is not declared, and is taken to be a string",
                                "add it to `parameters`");
      }
      Schema& text = context_.graph.invent();
      text.types = type::string;
      ordered.push_back({name, Location::path, true, {.style = Style::simple, .explode = false}, &text});
    }
    std::ranges::copy_if(all, std::back_inserter(ordered),
                         [](const Parameter& p) { return p.in != Location::path; });
    all = std::move(ordered);
  }

  void read_response(const std::string& key, const Node& declared) {
    if (key.starts_with("x-")) return;
    ResponseSpec response{.status = lower(key) == "default" ? "default" : upper(trim(key))};
    const bool is_status = response.status.size() == 3 && is_digit(response.status[0]);
    if (!is_status && response.status != "default") {
      context_.library.report(declared, "\"" + key + "\" is not a status code", "write 200, 4XX or default");
      operation_.responses_complete = false;
      return;
    }
    if (const auto node = context_.library.follow(declared)) {
      response.contents =
          context_.version == 20 ? read_swagger_contents(*node) : read_contents(context_, (*node)["content"]);
      for (const auto& [name, entry] : (*node)["headers"].members()) {
        const auto header = context_.library.follow(entry);
        if (!header) context_.library.report(header.problem());
        if (header && lower(name) != "content-type")
          response.headers.push_back(read_parameter(context_, *header, name, Location::header));
      }
      for (const auto& [name, link] : (*node)[context_.version == 20 ? "x-links" : "links"].members())
        read_link(link, response);
    } else {
      context_.library.report(node.problem());
    }
    operation_.responses.push_back(std::move(response));
  }

  std::vector<Content> read_swagger_contents(const Node& response) const {
    if (!response["schema"]) return {};
    std::vector<std::string> types = media_types("produces");
    if (types.empty()) types = {"*/*"};
    std::vector<Content> contents;
    contents.reserve(types.size());
    for (const std::string& type : types)
      contents.push_back({type, context_.graph.compile(response["schema"])});
    return contents;
  }

  void read_link(const Node& declared, ResponseSpec& response) const {
    const auto node = context_.library.follow(declared);
    if (!node) return context_.library.report(node.problem());
    Link link{.target = (*node)["operationId"].text()};
    const auto steps = pointer_steps(percent_decode(cut((*node)["operationRef"].text(), "#").second));
    if (steps.size() == 3) link.target = upper(steps[2]) + " " + steps[1];
    for (const auto& [name, expression] : (*node)["parameters"].members())
      link.parameters.emplace_back(name, expression.text());
    response.links.push_back(std::move(link));
  }

  ReadContext context_;
  Node item_;
  Node node_;
  Operation operation_;
};

}  // namespace

Result<Operation> read_operation(ReadContext context, const Heading& heading, const Node& path_item,
                                 const Node& node) {
  const auto operation = context.library.follow(node);
  if (!operation) return operation.problem();
  return OperationReader(context, heading, path_item, *operation).read();
}

}  // namespace unrest
