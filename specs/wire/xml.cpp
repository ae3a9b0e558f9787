#include "specs/wire/xml.hpp"

#include <sstream>

#include <pugixml.hpp>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_xml_mismatches = 20;

XmlForm xml_form(const Shape& shape, std::string_view usual_name) {
  XmlForm form;
  const auto declared =
      std::ranges::find_if(shape.parts, [](const Schema* part) { return part->xml != nullptr; });
  if (declared != shape.parts.end()) form = *(*declared)->xml;
  if (form.name.empty()) form.name = usual_name;
  std::ranges::replace_if(
      form.name, [](char c) { return !is_alphanumeric(c) && !has(std::string_view("-_.:"), c); }, '_');
  if (form.name.empty() || !(is_letter(form.name[0]) || form.name[0] == '_')) form.name.insert(0, "_");
  if (!form.prefix.empty() && !has(form.name, ':')) form.name = form.prefix + ":" + form.name;
  return form;
}

XmlForm root_form(const Shape& shape) {
  const auto named =
      std::ranges::find_if(shape.parts, [](const Schema* part) { return !part->name.empty(); });
  XmlForm form = xml_form(shape, named != shape.parts.end() ? (*named)->name : "root");
  form.wrapped = true;
  form.attribute = form.text = false;
  return form;
}

void declare_namespace(pugi::xml_node element, const XmlForm& form) {
  const std::string name = form.prefix.empty() ? "xmlns" : "xmlns:" + form.prefix;
  if (!form.name_space.empty() && element.attribute(name.c_str()).empty())
    element.append_attribute(name.c_str()).set_value(form.name_space.c_str());
}

void write_xml(pugi::xml_node parent, const std::string& usual_name, const XmlForm& form, const Shape& shape,
               const Json& value) {
  if (form.attribute || form.text) {
    const std::string text = scalar_text(value);
    if (form.attribute && !form.prefix.empty()) declare_namespace(parent, form);
    form.text ? parent.text().set(text.c_str())
              : parent.append_attribute(form.name.c_str()).set_value(text.c_str());
    return;
  }
  pugi::xml_node element =
      value.is_array() && !form.wrapped ? parent : parent.append_child(form.name.c_str());
  if (element != parent) declare_namespace(element, form);
  for (const Json& item : elements_of(value)) {
    write_xml(element, usual_name, xml_form(shape.item(0), form.wrapped ? form.name : usual_name),
              shape.item(0), item);
  }
  for (const auto& [name, item] : members_of(value)) {
    const Shape field = shape.property(name);
    write_xml(element, name, xml_form(field, name), field, item);
  }
  if (!value.is_structured()) element.text().set(scalar_text(value).c_str());
}

Json read_xml(pugi::xml_node element, const Shape& shape, std::size_t depth);

Json read_xml_items(pugi::xml_node parent, const std::string& usual_name, const Shape& item,
                    std::size_t depth) {
  Json items = Json::array();
  const XmlForm form = xml_form(item, usual_name);
  for (const pugi::xml_node child : parent.children(form.name.c_str()))
    items.push_back(read_xml(child, item, depth + 1));
  return items;
}

Json read_xml(pugi::xml_node element, const Shape& shape, std::size_t depth) {
  const Types types = shape.likely_types();
  if (depth > max_json_depth || (types & type::scalar) != 0) return element.text().get();
  if ((types & type::array) != 0) return read_xml_items(element, element.name(), shape.item(0), depth);
  Json object = Json::object();
  for (const std::string& name : shape.property_names()) {
    const Shape field = shape.property(name);
    const XmlForm form = xml_form(field, name);
    if (form.text) {
      object[name] = element.text().get();
    } else if (const auto attribute = element.attribute(form.name.c_str());
               form.attribute && !attribute.empty()) {
      object[name] = attribute.value();
    } else if ((field.likely_types() & ~type::null) == type::array && !form.wrapped) {
      if (Json items = read_xml_items(element, name, field.item(0), depth); !items.empty())
        object[name] = std::move(items);
    } else if (const auto child = element.child(form.name.c_str())) {
      object[name] = read_xml(child, field, depth + 1);
    }
  }
  return object;
}

void validate_xml_text(const std::string& text, const Shape& shape, const std::string& pointer,
                       Validation& found) {
  // Several words may be a list, or indented; what is not ASCII may be in another encoding or an entity.
  const bool is_word = std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7f && c != '&'; });
  if (!is_word || could_be_forgiven(text, shape)) return;
  for (const Schema* schema : shape.roots) {
    for (Mismatch& mismatch : validate(*schema, typed(text, shape), Role::response).mismatches) {
      if (!is_one_of(mismatch.keyword, {"type", "enum", "minimum", "maximum"})) continue;
      mismatch.pointer = pointer;
      found.mismatches.push_back(std::move(mismatch));
      found.fit = Fit::no;
    }
  }
}

void validate_xml_texts(const Json& texts, const Shape& shape, const std::string& pointer,
                        Validation& found) {
  // XML may say which alternative it is in ways of its own.
  if (found.mismatches.size() >= most_xml_mismatches || !Shape(shape).take_open_choice().empty()) return;
  if (texts.is_string()) return validate_xml_text(string_of(texts), shape, pointer, found);
  for (std::size_t i = 0; texts.is_array() && i < texts.size(); ++i)
    validate_xml_texts(texts[i], shape.item(i), pointer_to(pointer, i), found);
  for (const auto& [name, text] : members_of(texts))
    validate_xml_texts(text, shape.property(name), pointer_to(pointer, name), found);
}

}  // namespace

std::string encode_xml(const Shape& shape, const Json& value) {
  // A string that is already XML, as examples often are.
  if (value.is_string() && trim(string_of(value)).starts_with('<')) return string_of(value);
  pugi::xml_document document;
  const XmlForm form = root_form(shape);
  write_xml(document, form.name, form, shape, value);
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

Decoded decode_xml(const Shape& shape, std::string_view bytes) {
  pugi::xml_document document;
  if (!document.load_buffer(bytes.data(), bytes.size())) return {};
  if ((shape.likely_types() & type::string) != 0)
    return {std::string(bytes), "is XML whose structure the document does not give"};
  const Json texts = read_xml(document.document_element(), shape, 0);
  Decoded body{typed(texts, shape)};
  if (!is_utf8(bytes) || contains(bytes, "&#") || encode_xml(shape, *body.value) != bytes) {
    body.doubt = "is XML that does not map exactly to its schema";
  } else if (fit_of(shape.roots, *body.value, Role::request) == Fit::no && could_be_forgiven(texts, shape)) {
    body.doubt = "is spelled in a way that some servers forgive";
  }
  return body;
}

Validation validate_xml_answer(const Shape& shape, std::string_view bytes) {
  pugi::xml_document document;
  Validation found;
  // Under another root, a familiar name may be an envelope's.
  if (document.load_buffer(bytes.data(), bytes.size()) &&
      equal_ignoring_case(document.document_element().name(), root_form(shape).name))
    validate_xml_texts(read_xml(document.document_element(), shape, 0), shape, "", found);
  return found;
}

std::string xml_error(std::string_view bytes) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  return result ? "" : lower(result.description());
}

}  // namespace unrest
