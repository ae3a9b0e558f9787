#include "core/http/media_type.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "specs/api/path_template.hpp"
#include "specs/wire/bodies.hpp"
#include "specs/wire/forms.hpp"
#include "specs/wire/request.hpp"

namespace unrest {
namespace {

std::string header_text(const Parameter& parameter, const Json& value) {
  std::string text = encode_text({parameter.name, parameter.serialization, Escaping::none}, value);
  std::erase_if(text, [](char c) { return !is_header_value({&c, 1}); });
  return std::string(trim(text));
}

std::string path_text(const Parameter& parameter, const Json* value) {
  const std::string text =
      value != nullptr ? encode_text({parameter.name, parameter.serialization, Escaping::path}, *value) : "";
  // Unescaped, these would climb out of the path before it reached the operation.
  return is_one_of(text, {".", ".."}) ? replace_all(text, ".", "%2E") : text;
}

std::string whole_query(const Parameter& parameter, const Json& value) {
  const Content content{parameter.serialization.media_type, parameter.schema};
  const bool form = syntax_of(content.media_type) == Syntax::form && value.is_object();
  return form ? encode_form(content, value) : percent_encode(encode_body(content, value).bytes);
}

void add_assignments(std::vector<std::string>& list, const Parameter& parameter, const Json& value,
                     Escaping escaping) {
  for (const auto& [name, text] : encode_pairs({parameter.name, parameter.serialization, escaping}, value)) {
    list.push_back(name + "=" + text);
  }
}

// A parameter such as version=2 chooses among answers, so it stays. JSON has no use for a charset.
std::string media_range_for(std::string_view media_type) {
  std::string range = media_essence(media_type);
  for (const std::string& parameter : split(cut(media_type, ";").second, ";")) {
    if (has(parameter, '=') && !is_one_of(lower(trim(cut(parameter, "=").first)), {"charset", "q"}))
      range.append(";").append(trim(parameter));
  }
  return range;
}

// What the operation's answers come in. JSON goes first, since that is what we can check best.
std::string accepted_types(const Operation& operation) {
  std::vector<std::string> types;
  for (const ResponseSpec& response : operation.responses) {
    for (const Content& content : response.contents) {
      // Of a type's variants the first is asked for, as it is the one that an answer is judged by.
      const auto is_variant = [&](const std::string& type) {
        return media_essence(type) == media_essence(content.media_type);
      };
      if ((response.status.starts_with('2') || types.empty()) && is_header_value(content.media_type) &&
          std::ranges::none_of(types, is_variant))
        types.push_back(media_range_for(content.media_type));
    }
  }
  std::erase_if(types, [](const std::string& type) {
    return syntax_of(type) != Syntax::json || has(media_essence(type), '*');
  });
  // Never a 406 of our own making.
  types.emplace_back(types.empty() ? "*/*" : "*/*;q=0.5");
  return join(types, ", ");
}

}  // namespace

Request encode_request(const Operation& operation, const Inputs& inputs, const std::string& base_url) {
  Request request{.method = operation.method};
  std::vector<std::string> path;
  std::vector<std::string> query;
  std::vector<std::string> cookies;
  const std::string_view fixed_query = cut(cut(operation.path, "#").first, "?").second;
  if (!fixed_query.empty() && !has(fixed_query, '{')) query.push_back(percent_encode(fixed_query, "=&%"));
  for (const Parameter& parameter : operation.parameters) {
    const Json* value = inputs.find(parameter);
    if (value == nullptr && parameter.in != Location::path) continue;
    switch (parameter.in) {
      case Location::path: path.push_back(path_text(parameter, value)); break;
      case Location::query: add_assignments(query, parameter, *value, Escaping::query); break;
      case Location::querystring: query.push_back(whole_query(parameter, *value)); break;
      case Location::cookie: add_assignments(cookies, parameter, *value, Escaping::cookie); break;
      case Location::header: request.headers.add(parameter.name, header_text(parameter, *value)); break;
    }
  }
  request.url = base_url + fill_path(operation.path, path) + (query.empty() ? "" : "?" + join(query, "&"));
  if (!cookies.empty()) request.headers.add("Cookie", join(cookies, "; "));
  request.headers.add("Accept", accepted_types(operation));
  if (inputs.body() != nullptr && inputs.content < operation.bodies.size()) {
    EncodedBody body = encode_body(operation.bodies[inputs.content], *inputs.body());
    request.headers.add("Content-Type", std::move(body.content_type));
    request.body = std::move(body.bytes);
  }
  return request;
}

}  // namespace unrest
