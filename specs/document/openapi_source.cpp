#include "specs/document/openapi_source.hpp"

#include <fmt/format.h>

#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "specs/document/foreign_files.hpp"
#include "specs/document/saved_text.hpp"
#include "specs/document/source_marks.hpp"

namespace unrest {
namespace {

constexpr std::string_view top_level_keys[] = {
    "openapi",      "swagger",          "info",        "servers",    "paths",     "webhooks",
    "components",   "security",         "tags",        "host",       "basePath",  "schemes",
    "consumes",     "produces",         "definitions", "parameters", "responses", "securityDefinitions",
    "externalDocs", "jsonSchemaDialect"};

void mend_top_level_case(Source& source) {
  std::vector<MovedValue> moves;
  for (const std::string_view key : top_level_keys) {
    if (find_member(source.root, key) != nullptr) continue;
    const Json::object_t& members = members_of(source.root);
    const auto found = std::ranges::find_if(
        members, [&](const auto& entry) { return equal_ignoring_case(trim(entry.first), key); });
    if (found == members.end()) continue;
    const std::string written = found->first;
    moves.push_back({pointer_to("", written), pointer_to("", key)});
    source.problems.push_back({source.where(moves.back().from),
                               fmt::format("the key \"{}\" was read as \"{}\"", printable(written), key),
                               "rename it"});
    source.root[std::string(key)] = std::move(source.root[written]);
    source.root.erase(written);
  }
  move_marks(source, moves);
}

struct DeclaredVersion {
  std::string pointer;
  std::int64_t major = 0;  // 0 when it cannot be read
  std::int64_t minor = 0;
};

DeclaredVersion declared_version(const Json& root, std::string_view key) {
  const auto leading_number = [](std::string_view text) {
    return parse_integer(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0);
  };
  const std::string written = plain_text(member(root, key));
  std::string_view text = trim(written);
  if (text.starts_with('v') || text.starts_with('V')) text.remove_prefix(1);
  return {pointer_to("", key), leading_number(text), leading_number(cut(text, ".").second)};
}

bool has_operations(const Json& root) {
  for (const auto& [path, item] : members_of(member(root, "paths"))) {
    for (const auto& [method, operation] : members_of(item)) {
      const bool is_operation = is_one_of(lower(method), {"get", "put", "post", "delete", "patch", "$ref"});
      if (path.starts_with('/') && is_operation) return true;
    }
  }
  return false;
}

// Whether any response or parameter is written as only Swagger 2.0 has it.
bool has_swagger_operations(const Json& root) {
  for (const auto& [path, item] : members_of(member(root, "paths"))) {
    for (const auto& [method, operation] : members_of(item)) {
      for (const auto& [status, response] : members_of(member(operation, "responses"))) {
        if (response.contains("schema")) return true;
      }
      for (const Json& parameter : elements_of(member(operation, "parameters"))) {
        if (parameter.contains("type") || text_member(parameter, "in") == "body") return true;
      }
    }
  }
  return false;
}

int inferred_version(const Json& root) {
  if (root.contains("webhooks") || root.contains("jsonSchemaDialect")) return 31;
  if (root.contains("components") || root.contains("servers")) return 30;
  for (const char* key : {"definitions", "host", "basePath", "securityDefinitions", "consumes", "produces"}) {
    if (root.contains(key)) return 20;
  }
  return has_swagger_operations(root) ? 20 : 30;
}

// 0 when the file is no OpenAPI document that can be read.
int settle_version(Source& source) {
  for (const std::string_view key : {"openapi", "swagger"}) {
    const DeclaredVersion declared = declared_version(source.root, key);
    if (declared.major == 2) return 20;
    if (declared.major != 3) continue;
    if (declared.minor <= 2) return 30 + static_cast<int>(declared.minor);
    source.problems.push_back(
        {source.where(declared.pointer),
         fmt::format("OpenAPI 3.{} is newer than Unrest, and is read as 3.2", declared.minor)});
    return 32;
  }
  if (!has_operations(source.root)) return 0;
  const int version = inferred_version(source.root);
  const char* line = version == 20 ? "swagger: \"2.0\"" : version == 30 ? "openapi: 3.0.3" : "openapi: 3.1.0";
  source.problems.push_back({source.where(source.root.contains("swagger") ? "/swagger" : "/openapi"),
                             fmt::format("the document states no known OpenAPI version, and is read as {}.{}",
                                         version / 10, version % 10),
                             fmt::format("start it with {}", line)});
  return version;
}

Problem not_openapi(const Source& source) {
  if (source.root.is_null()) {
    return {source.name, "the file is empty", "check the path or URL, and the step that writes the file"};
  }
  for (const std::string_view key : {"openapi", "swagger"}) {
    if (find_member(source.root, key) == nullptr) continue;
    return {source.where(pointer_to("", key)), "this is not a version that Unrest reads",
            "give a Swagger 2.0 or OpenAPI 3 document"};
  }
  if (trim(plain_text(source.root)).starts_with('{') && source.root.is_string()) {
    return {source.name, "the file is one string with JSON inside it",
            "decode it once, for example with jq -r ."};
  }
  return {source.name, "this is not an OpenAPI document: it has no top-level \"openapi\" or \"swagger\" key",
          "check the path or URL; of a document in several files, give the main one"};
}

}  // namespace

Result<OpenApiSource> read_openapi_source(std::string name, std::string_view bytes) {
  Result<Source> source = read_source(name, bytes);
  if (source) {
    mend_top_level_case(*source);
    if (const int version = settle_version(*source)) return OpenApiSource{*std::move(source), version};
  }
  if (bytes.size() > max_document_bytes) return source.problem();
  const Result<SavedText> saved = decode_saved_text(name, bytes);
  if (!saved) return saved.problem();
  const Json unparsed;
  auto foreign = name_foreign_file(std::move(name), saved->text, source ? source->root : unparsed);
  if (foreign) return *std::move(foreign);
  return source ? not_openapi(*source) : source.problem();
}

}  // namespace unrest
