#include "specs/wire/bodies.hpp"

#include "core/http/media_type.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/forms.hpp"
#include "specs/wire/typing.hpp"
#include "specs/wire/xml.hpp"

namespace unrest {
namespace {

// A type that can be sent, for one that may be a range.
std::string concrete_type(const Content& content, const Json& value) {
  const std::string essence = media_essence(content.media_type);
  if (!has(essence, '*') && has(essence, '/') && is_header_value(content.media_type))
    return content.media_type;
  const bool file = value.is_string() && Shape::of(content.schema).is_binary();
  const std::string recognised = file ? file_type_of(string_of(value)).media_type : "application/json";
  for (const std::string& type :
       {recognised, std::string("text/plain"), std::string("multipart/form-data")}) {
    if (media_fit(essence, type) > 0 || !has(essence, '/')) return type;
  }
  return replace_all(essence, "*", essence.starts_with("image/") ? "png" : "vnd.example");
}

Decoded decode_plain(const Shape& shape, const Json& text) {
  Json value = typed(text, shape);
  if ((shape.likely_types() & type::scalar) == 0)
    return {std::move(value), "has a structure that its media type does not define"};
  const bool forgiven =
      fit_of(shape.roots, value, Role::request) == Fit::no && could_be_forgiven(text, shape);
  return {std::move(value), forgiven ? "is spelled in a way that some servers forgive" : ""};
}

}  // namespace

EncodedBody encode_body(const Content& content, const Json& value) {
  const std::string type = concrete_type(content, value);
  switch (syntax_of(type)) {
    case Syntax::json: return {type, json_text(value)};
    case Syntax::xml: return {type, encode_xml(Shape::of(content.schema), value)};
    case Syntax::form: return {type, encode_form(content, value)};
    case Syntax::multipart: return encode_multipart(content, media_essence(type), value);
    default: return {type, scalar_text(value)};
  }
}

Decoded decode_body(const Content& content, std::string_view content_type, std::string_view bytes) {
  const Shape shape = Shape::of(content.schema);
  switch (syntax_of(content_type)) {
    case Syntax::json: {
      ParsedJson parsed = parse_json(bytes);
      const bool disputed = parsed.beyond_limits || !is_utf8(bytes);
      return {std::move(parsed.value), disputed ? "is JSON that parsers read in different ways" : ""};
    }
    case Syntax::xml: return decode_xml(shape, bytes);
    case Syntax::form: return decode_form(content, bytes);
    case Syntax::multipart:
      return decode_multipart(content, header_parameter(content_type, "boundary"), bytes);
    default: return decode_plain(shape, std::string(bytes));
  }
}

}  // namespace unrest
