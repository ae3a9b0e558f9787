#include "dashboard/api/contract.hpp"

#include "core/http/media_type.hpp"
#include "core/text/text.hpp"
#include "core/version.hpp"
#include "specs/api/path_template.hpp"
#include "specs/wire/verdict.hpp"

namespace unrest {
namespace embedded {
std::string_view dashboard_document();
}

namespace dashboard {
namespace {

constexpr std::size_t longest_reason = 400;

Result<std::string> fetch_nothing(const std::string& uri) {
  return Problem{uri, "the dashboard's document is one file"};
}

void check_body(const Request& request) {
  const std::string body = request.body.value_or("");
  if (media_essence(request.headers.get("Content-Type")) != "application/json")
    throw Refusal(415, "the body must be JSON; send Content-Type: application/json");
  if (const ParsedJson parsed = parse_json(body); !parsed.value || !parsed.value->is_object())
    throw Refusal(400, "the body must be a JSON object" + (parsed.error.empty() ? "" : ": " + parsed.error));
}

}  // namespace

Contract::Contract() : Contract(*read_openapi_source("openapi.yaml", embedded::dashboard_document())) {}

Contract::Contract(OpenApiSource source)
    : document_(source.source.root), api_(std::move(source), fetch_nothing) {
  document_["info"]["version"] = version();
}

const Operation& Contract::operation_for(const Request& request) {
  std::vector<std::string> allowed;
  for (const Heading& heading : api_.headings()) {
    if (!match_path(heading.path, cut(request.url, "?").first)) continue;
    if (heading.method == request.method) return *api_.operation(heading.index);
    allowed.push_back(heading.method);
  }
  if (allowed.empty()) throw Refusal(404, "there is no such path; /api/v1/openapi.json lists them");
  throw Refusal(405, "this path takes " + join(allowed, " or "), {{"Allow", join(allowed, ", ")}});
}

Inquiry Contract::read(Request request, StoreView& view) {
  const Operation& operation = operation_for(request);
  if (operation.bodies.empty()) {
    request.body.reset();
  } else {
    check_body(request);
  }
  const std::string base_url = "http://dashboard";
  request.url.insert(0, base_url);
  Verdict verdict = judge_request(operation, request, base_url);
  if (verdict.validity == Validity::invalid) throw Refusal(400, shorten(verdict.reason, longest_reason));
  return {view, operation.id, std::move(verdict.values)};
}

}  // namespace dashboard
}  // namespace unrest
