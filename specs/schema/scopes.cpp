#include "specs/schema/scopes.hpp"

#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/schema/keywords.hpp"

namespace unrest {

SchemaScope& Scopes::open_scope(const Node& top, std::string uri, SchemaScope inherited) {
  inherited.uri = std::move(uri);
  inherited.dynamic_anchors.clear();
  SchemaScope& scope = scopes_.emplace_back(std::move(inherited));
  opened_at_[top.value] = &scope;
  identified_.emplace(scope.uri, top);

  const std::string meta = text_member(*top.value, "$schema");
  if (const auto dialect = dialect_of_uri(meta)) {
    if (scope.dialect > Dialect::openapi30) scope.dialect = *dialect;
  } else if (!meta.empty() && scope.dialect >= Dialect::draft2019) {
    const auto custom = library_.file(std::string(cut(meta, "#").first));
    const auto& vocabularies = members_of(custom ? member(*custom->value, "$vocabulary") : *top.value);
    scope.validates =
        !custom || vocabularies.empty() || std::ranges::any_of(vocabularies, [](const auto& entry) {
          return entry.first.ends_with("/validation");
        });
  }
  return scope;
}

SchemaScope& Scopes::file_scope(const Source& source) {
  if (const auto known = opened_at_.find(&source.root); known != opened_at_.end()) return *known->second;
  const Node top{&source, &source.root, ""};
  SchemaScope& scope = open_scope(top, resolve_reference("", source.name), {.dialect = dialect_});
  index(top, scope);
  for (const auto& [name, schema] : top["components"]["schemas"].members()) index(schema, scope);
  return *opened_at_.at(&source.root);
}

void Scopes::index(const Node& schema) {
  if (dialect_ > Dialect::openapi30 && !opened_at_.contains(schema.value)) index(schema, scope_of(schema));
}

void Scopes::index(const Node& schema, SchemaScope& outer) {
  if (outer.dialect <= Dialect::openapi30 || !schema.value->is_object()) return;
  const Json& keywords = *schema.value;
  const bool only_reference = outer.dialect < Dialect::draft2019 && keywords.contains("$ref");
  const std::string id =
      only_reference ? "" : text_member(keywords, outer.dialect == Dialect::draft4 ? "id" : "$id");
  const auto [address, old_anchor] = cut(id, "#");
  SchemaScope& scope =
      address.empty() ? outer : open_scope(schema, resolve_reference(outer.uri, address), outer);

  const std::string dynamic = text_member(keywords, "$dynamicAnchor");
  for (const std::string& anchor : {std::string(old_anchor), text_member(keywords, "$anchor"), dynamic}) {
    if (!anchor.empty()) identified_.emplace(scope.uri + "#" + anchor, schema);
  }
  if (!dynamic.empty() || member(keywords, "$recursiveAnchor") == true) {
    dynamic_anchors_.push_back({&scope, dynamic, schema});
  }
  for_each_subschema(schema, [&](const Node& part) { index(part, scope); });
}

SchemaScope& Scopes::scope_of(const Node& schema) {
  SchemaScope* scope = &file_scope(*schema.source);
  if (scopes_.size() == 1) return *scope;
  const Json* at = &schema.source->root;
  for (const std::string& step : pointer_steps(schema.pointer)) {
    at = find_at(*at, pointer_to("", step));
    if (at == nullptr) break;
    if (const auto opened = opened_at_.find(at); opened != opened_at_.end()) scope = opened->second;
  }
  return *scope;
}

Result<Node> Scopes::resolve(const Node& from, const std::string& reference) {
  const auto [relative, fragment] = cut(trim(reference), "#");
  const std::string& base = scope_of(from).uri;
  const std::string uri = relative.empty() ? base : resolve_reference(base, relative);
  if (!identified_.contains(uri)) {
    const auto file = library_.file(uri);
    if (!file) return file;
    file_scope(*file->source);
  }
  const Node& top = identified_.at(uri);
  if (fragment.empty() || fragment.starts_with('/')) return Library::descend(top, fragment);
  const auto anchor = identified_.find(scope_of(top).uri + "#" + std::string(fragment));
  // "#definitions/Pet" is no anchor, but its meaning is clear.
  return anchor != identified_.end() ? anchor->second : Library::descend(top, fragment);
}

}  // namespace unrest
