#include "specs/document/foreign_files.hpp"

#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// Every format shows itself early, though a web page may put a long style sheet first.
constexpr std::size_t examined_bytes = 1 << 20;

struct UnknownFile {
  std::string_view text;  // trimmed
  const Json& root;

  bool has_key(std::string_view key) const { return find_member(root, key) != nullptr; }

  bool has_any_key(std::initializer_list<std::string_view> keys) const {
    return std::ranges::any_of(keys, [&](std::string_view key) { return has_key(key); });
  }

  bool has_line_starting(std::string_view start) const {
    return text.starts_with(start) || contains(text, "\n" + std::string(start));
  }

  // By a top-level key that only this format has, even if the file cannot be parsed.
  bool declares(const std::string& key) const {
    if (root.is_object()) return has_key(key);
    return has_line_starting(key + ":") || contains(text.substr(0, 200), '"' + key + '"');
  }

  bool is_markup() const { return text.starts_with('<'); }
};

struct ForeignFormat {
  std::string_view what;
  std::string_view remedy;
  bool (*matches)(const UnknownFile&);
};

constexpr std::string_view ask_for_openapi = "give the API's OpenAPI document, if it has one";

// The first match counts, so the loosest signs come last.
constexpr ForeignFormat foreign_formats[] = {
    {"a Git LFS pointer", "fetch the real file with git lfs pull",
     [](const UnknownFile& file) { return file.text.starts_with("version https://git-lfs"); }},
    {"a WSDL description of a SOAP service", ask_for_openapi,
     [](const UnknownFile& file) {
       return file.is_markup() && contains_any(file.text, {"/wsdl", "<wsdl:"});
     }},
    {"XML", "give the document as JSON or YAML", [](const UnknownFile& file) { return file.is_markup(); }},
    {"a RAML description", "convert it to OpenAPI, for example with oas-raml-converter",
     [](const UnknownFile& file) { return file.text.starts_with("#%RAML"); }},
    {"an API Blueprint", "convert it to OpenAPI, for example with apib2swagger",
     [](const UnknownFile& file) { return file.has_line_starting("FORMAT: 1A"); }},
    {"an AsyncAPI document", "it describes messages, so give the document of the REST API instead",
     [](const UnknownFile& file) { return file.declares("asyncapi"); }},
    {"an Arazzo workflow", "give the document that its sourceDescriptions name",
     [](const UnknownFile& file) { return file.declares("arazzo"); }},
    {"an OpenAPI Overlay",
     "give the document that it changes, and list this file under overlays in unrest.yaml",
     [](const UnknownFile& file) { return file.declares("overlay"); }},
    {"a Swagger 1.x description", "convert it to Swagger 2.0 or later, for example with api-spec-converter",
     [](const UnknownFile& file) {
       return file.declares("swaggerVersion") || plain_text(member(file.root, "swagger")).starts_with("1.");
     }},
    {"a Google discovery document", "convert it to OpenAPI, for example with google-discovery-to-swagger",
     [](const UnknownFile& file) {
       return file.declares("discoveryVersion") || text_member(file.root, "kind").starts_with("discovery#");
     }},
    {"a Postman collection", "convert it to OpenAPI, for example with postman-to-openapi",
     [](const UnknownFile& file) {
       return contains_any(file.text, {"\"_postman_id\"", "postman.com/json/collection"}) ||
              (file.has_key("info") && file.has_key("item"));
     }},
    {"an Insomnia export", "export the design document from Insomnia as OpenAPI",
     [](const UnknownFile& file) {
       return file.declares("__export_format") || contains(text_member(file.root, "type"), "insomnia.rest");
     }},
    {"recorded traffic (HAR)", "give the API's document first, and traffic after it",
     [](const UnknownFile& file) { return find_at(file.root, "/log/entries") != nullptr; }},
    {"an Unrest configuration", "pass it with --config",
     [](const UnknownFile& file) { return member(file.root, "apis").is_object(); }},
    {"a GraphQL schema", ask_for_openapi,
     [](const UnknownFile& file) {
       return file.has_line_starting("type Query") || file.has_line_starting("type Mutation") ||
              file.has_line_starting("schema {") || file.has_key("__schema") ||
              find_at(file.root, "/data/__schema") != nullptr;
     }},
    {"a Protocol Buffers definition", ask_for_openapi,
     [](const UnknownFile& file) { return file.has_line_starting("syntax = \"proto"); }},
    {"a JSON Schema", "it describes data but no operations, so give the document that refers to it",
     [](const UnknownFile& file) {
       return file.has_any_key({"$schema", "$defs"}) || (file.has_key("type") && file.has_key("properties"));
     }},
    {"an error message from a server", "check the URL, and whether the document needs credentials",
     [](const UnknownFile& file) {
       return file.has_any_key({"error", "errors", "message", "detail", "status", "statusCode", "fault"});
     }},
};

bool is_web_page(const UnknownFile& file) {
  return file.is_markup() && contains_any(lower(file.text), {"<!doctype html", "<html", "<body", "<script"});
}

// The quoted text that follows a setting's name.
std::string_view quoted_after(std::string_view text) {
  text = text.substr(0, 2000);
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (start == std::string_view::npos || !has(std::string_view("\"'`"), text[start])) return "";
  return cut(text.substr(start + 1), text.substr(start, 1)).first;
}

// How Redoc, RapiDoc, Elements, Scalar and Swagger UI are told where the document is.
std::string_view document_named_in(std::string_view page) {
  for (const std::string_view setting : {"spec-url=", "Redoc.init(", "apiDescriptionUrl=", "data-url=",
                                         " url:", "{url:", "\turl:", "\"url\":"}) {
    const std::string_view url = quoted_after(cut(page, setting).second);
    if (!url.empty()) return url;
  }
  return "";
}

std::string advice_for_web_page(const std::string& name, std::string_view page) {
  if (contains(page, "github.githubassets.com")) return "use the address behind the page's Raw button";
  const bool shows_document =
      contains_any(lower(page), {"swagger", "redoc", "rapi-doc", "elements-api", "api-reference"});
  const std::string_view url = shows_document ? document_named_in(page) : "";
  if (url.empty())
    return "give the document's own address, often /openapi.json, /v3/api-docs or /swagger.json";
  return "give the document that it shows: " +
         printable(is_http_url(name) ? resolve_reference(name, url) : std::string(url));
}

}  // namespace

std::optional<Problem> name_foreign_file(std::string name, std::string_view text, const Json& root) {
  const UnknownFile file{trim(text).substr(0, examined_bytes), root};
  const auto named = [&](std::string_view what, std::string_view remedy) {
    return Problem{std::move(name), "this is " + std::string(what) + ", not an OpenAPI document",
                   std::string(remedy)};
  };
  if (is_web_page(file)) return named("an HTML page", advice_for_web_page(name, file.text));
  // A document with a syntax error may mention any other format.
  if (root.is_null() && !file.is_markup() && (file.declares("openapi") || file.declares("swagger"))) {
    return std::nullopt;
  }
  for (const ForeignFormat& format : foreign_formats) {
    if (format.matches(file)) return named(format.what, format.remedy);
  }
  return std::nullopt;
}

}  // namespace unrest
