#include "oracle/checks/contract.hpp"

#include <fmt/format.h>

#include "core/http/media_type.hpp"
#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/styles.hpp"
#include "specs/wire/xml.hpp"

namespace unrest {
namespace {

// Whether the answer is surely the operation's own, and not a router's or a front end's. A 5xx is left
// to its own check, so that one failure is not reported thrice.
bool is_operations_answer(const Observation& seen) {
  const Response& response = seen.response;
  if (response.trouble != Trouble::none || response.status >= 500 || seen.verdict.may_miss) return false;
  return response.succeeded() || !seen.verdict.exotic;
}

const ResponseSpec* promised_response(const Observation& seen) {
  return is_operations_answer(seen) ? seen.operation.response_for(seen.response.status) : nullptr;
}

// What the document promises of the body, where there can be one.
const std::vector<Content>* promised_contents(const Observation& seen) {
  const int status = seen.response.status;
  const ResponseSpec* promised = promised_response(seen);
  const bool bodiless =
      seen.request.method == "HEAD" || status == 204 || status == 205 || status / 100 == 3 || status < 200;
  return promised == nullptr || promised->contents.empty() || bodiless ? nullptr : &promised->contents;
}

// `default` stands for errors in some documents and for successes in others.
bool is_loosely_promised(const Observation& seen) {
  return seen.operation.response_for(seen.response.status)->status == "default" &&
         seen.response.succeeded() ==
             std::ranges::any_of(seen.operation.responses,
                                 [](const ResponseSpec& r) { return r.status.starts_with('2'); });
}

std::optional<Validation> validate_body(const Observation& seen) {
  const auto* contents = promised_contents(seen);
  const std::string type = seen.response.headers.get("Content-Type");
  const Content* content = contents != nullptr ? content_for(*contents, type) : nullptr;
  if (content == nullptr || Shape::of(content->schema).is_binary() || is_loosely_promised(seen))
    return std::nullopt;
  if (seen.body.value) return validate(*content->schema, *seen.body.value, Role::response);
  if (syntax_of(type) == Syntax::xml)
    return validate_xml_answer(Shape::of(content->schema), seen.response.body);
  return std::nullopt;
}

// The answers that HTTP itself prescribes for a request that cannot be served.
bool is_standard_refusal(int status) {
  return has(std::array{400, 401, 403, 404, 405, 406, 409, 410, 411, 412, 415, 416, 422, 423, 428}, status);
}

bool is_about_name(const Mismatch& mismatch) {
  return is_one_of(mismatch.keyword, {"required", "dependentRequired"});
}

// OpenAPI 2.0 has no way to allow null, so each null has the same cause. One for an empty array can be
// mended.
bool is_unsayable_null(const Mismatch& mismatch) {
  return mismatch.found == type::null && !is_about_name(mismatch) && mismatch.schema->scope != nullptr &&
         mismatch.schema->scope->dialect == Dialect::swagger2;
}

// What the answer is about: "book" for /authors/{id}/books and for /books/{id}.
std::string subject_of(const Observation& seen) {
  std::vector<std::string> segments = split(seen.operation.path, "/");
  std::erase_if(segments, [](const std::string& segment) { return segment.empty() || has(segment, '{'); });
  return !seen.response.succeeded() ? "error" : segments.empty() ? "" : singular(lower(segments.back()));
}

// A named schema is one place. One that is written out in each operation, in a list here and an envelope
// there, is known by its subject and its field.
std::string place_of(const Mismatch& mismatch, const Observation& seen) {
  const std::string& location = mismatch.schema->location;
  if (!contains(location, "#/paths/")) return location;
  const std::size_t field = is_about_name(mismatch) ? std::string::npos : location.rfind("/properties/");
  return subject_of(seen) + location.substr(std::min(field, location.size()));
}

std::string cause_of(const Mismatch& mismatch, const Observation& seen) {
  // A schema at the top is wrong for this path, not in itself.
  const bool at_top = mismatch.pointer.empty() && seen.response.succeeded();
  return fmt::format("{}{} {} {}", at_top ? seen.operation.path + " " : "", place_of(mismatch, seen),
                     mismatch.keyword, is_about_name(mismatch) ? pointer_steps(mismatch.pointer).back() : "");
}

}  // namespace

void check_status(const Observation& seen, const Finder& finder) {
  const Operation& operation = seen.operation;
  const int status = seen.response.status;
  if (!is_operations_answer(seen) || operation.responses.empty() || !operation.responses_complete ||
      operation.response_for(status) != nullptr)
    return;
  std::vector<std::string> listed;
  listed.reserve(operation.responses.size());
  for (const ResponseSpec& response : operation.responses) listed.push_back(response.status);
  const std::string message =
      fmt::format("answered {}, and the document lists only {}", status, join(listed, ", "));

  // A document need not list what our own wrong request, made-up id or credentials provoked, and a
  // refusal of a valid request has a check of its own.
  const bool provoked = seen.verdict.validity != Validity::valid || seen.guessed;
  if (has(std::array{304, 400, 401, 403, 412, 416, 422}, status) ||
      (provoked && (is_standard_refusal(status) || status / 100 == 3))) {
    return finder.note("undocumented_status", message);
  }
  // A router that redirects does so for every operation alike, and clients follow it unawares.
  if (status / 100 == 3 && seen.response.headers.find("Location") != nullptr)
    return finder.fail(Severity::warning, std::to_string(status), message);
  // Documents that leave out a usual refusal leave it out everywhere.
  if (is_standard_refusal(status)) return finder.fail(Severity::warning, std::to_string(status), message);
  // A framework gives all its creations one status, and a middleware gives its own to any operation.
  finder.fail(Severity::error,
              fmt::format("{} {}", seen.response.succeeded() ? operation.method : "any", status), message);
}

void check_content_type(const Observation& seen, const Finder& finder) {
  const auto* contents = promised_contents(seen);
  const std::string type = media_essence(seen.response.headers.get("Content-Type"));
  if (contents == nullptr || seen.response.body.empty() || is_loosely_promised(seen) ||
      content_for(*contents, type) != nullptr)
    return;
  std::vector<std::string> listed;
  for (const Content& content : *contents) add_once(listed, media_essence(content.media_type));
  // A file is of whatever type it is, and JSON under another name still reads as JSON.
  const bool harmless = std::ranges::any_of(*contents, [&](const Content& content) {
    return Shape::of(content.schema).is_binary() ||
           (syntax_of(type) == Syntax::json && syntax_of(content.media_type) == Syntax::json);
  });
  const std::string found =
      fmt::format("{}, and the document lists only {}", type.empty() ? "has no Content-Type" : "is " + type,
                  join(listed, ", "));
  finder.fail(harmless ? Severity::warning : Severity::error,
              fmt::format("{} {}", seen.response.status / 100, found),
              fmt::format("the body of a {} {}", seen.response.status, found));
}

void check_headers(const Observation& seen, const Finder& finder) {
  const ResponseSpec* promised = promised_response(seen);
  if (promised == nullptr) return;
  for (const Parameter& header : promised->headers) {
    const std::string* text = seen.response.headers.find(header.name);
    const std::string cause = lower(header.name);
    if (text == nullptr) {
      // The client removes these two when it decompresses.
      if (!header.required || is_one_of(lower(header.name), {"content-encoding", "content-length"})) continue;
      finder.fail(Severity::error, cause,
                  fmt::format("a {} lacks the required header {}", seen.response.status, header.name));
      continue;
    }
    const Shape shape = Shape::of(header.schema);
    const Decoded decoded = decode_text({header.name, header.serialization, Escaping::none}, shape, *text);
    // Documents call HTTP's own dates "date-time", and relative references "uri".
    const Validation validation = decoded.value && decoded.doubt.empty()
                                      ? validate(*header.schema, *decoded.value, Role::request)
                                      : Validation{};
    if (validation.fit == Fit::no) {
      finder.fail(Severity::error, cause + " value",
                  "header " + header.name + " " + validation.mismatches.front().message);
    }
  }
}

void check_syntax(const Observation& seen, const Finder& finder) {
  const Response& response = seen.response;
  const auto* contents = promised_contents(seen);
  const Syntax syntax = syntax_of(response.headers.get("Content-Type"));
  std::string error;
  if (response.body.empty()) {
    const auto promises_json = [](const Content& content) {
      return syntax_of(content.media_type) == Syntax::json &&
             (Shape::of(content.schema).likely_types() & type::scalar) == 0;
    };
    if (contents != nullptr && response.succeeded() && !is_loosely_promised(seen) &&
        std::ranges::all_of(*contents, promises_json))
      error = "is empty, and the document promises JSON";
  } else if (!is_operations_answer(seen) || response.status == 206) {
    return;
  } else if (syntax == Syntax::json && !seen.body.value && !seen.body.beyond_limits) {
    const bool other_charset =
        !is_utf8(response.body) &&
        !is_one_of(lower(header_parameter(response.headers.get("Content-Type"), "charset")),
                   {"", "utf-8", "utf8"});
    if (!other_charset) error = "is not JSON: " + seen.body.error;
  } else if (syntax == Syntax::xml && !xml_error(response.body).empty()) {
    error = "is not XML: " + xml_error(response.body);
  }
  // A download is the user's own bytes, whatever type it is served as.
  const bool download = contents != nullptr && std::ranges::any_of(*contents, [](const Content& content) {
                          return Shape::of(content.schema).is_binary();
                        });
  if (error.empty() || download) return;
  // Errors are written by code that operations share.
  finder.fail(Severity::error,
              fmt::format("{} {}", response.succeeded() ? seen.operation.name : "any", response.status),
              fmt::format("the body of a {} {}", response.status, error));
}

void check_schema(const Observation& seen, const Finder& finder) {
  const auto validation = validate_body(seen);
  if (!validation) return;
  std::vector<std::string> causes;
  for (const Mismatch& mismatch : validation->mismatches) {
    const bool unsayable = is_unsayable_null(mismatch);
    const bool for_array = (mismatch.schema->types & type::array) != 0;
    const std::string cause = !unsayable ? cause_of(mismatch, seen) : for_array ? "null array" : "null";
    if (has(causes, cause)) continue;
    causes.push_back(cause);
    finder.fail(unsayable ? Severity::warning : Severity::error, cause,
                fmt::format("in a {}, {}", seen.response.status, mismatch.sentence("the body")));
  }
}

void check_write_only(const Observation& seen, const Finder& finder) {
  const auto validation = seen.response.succeeded() ? validate_body(seen) : std::nullopt;
  if (!validation) return;
  for (const Mismatch& doubt : validation->doubts) {
    const Json* value = find_at(*seen.body.value, doubt.pointer);
    const bool blanked = value != nullptr && value->is_string() &&
                         string_of(*value).find_first_not_of('*') == std::string::npos;
    if (doubt.keyword != "writeOnly" || blanked) continue;
    return finder.fail(Severity::error, place_of(doubt, seen),
                       "the answer shows " + doubt.pointer + ", which is write-only");
  }
}

}  // namespace unrest
