#include "examples/demo/answers.hpp"

#include "core/text/text.hpp"

namespace unrest::demo {
namespace {

std::string_view problem_title(int status) {
  switch (status) {
    case 400: return "Bad Request";
    case 401: return "Unauthorized";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 409: return "Conflict";
    case 415: return "Unsupported Media Type";
    case 422: return "Unprocessable Content";
    default: return "Internal Server Error";
  }
}

Response problem_with(int status, Json members) {
  members["title"] = problem_title(status);
  members["status"] = status;
  Response response = answer(members, status);
  response.headers.set("Content-Type", "application/problem+json");
  if (status == 401) response.headers.add("WWW-Authenticate", "Bearer");
  return response;
}

}  // namespace

Response answer(const Json& body, int status) {
  return {.status = status, .headers = {{"Content-Type", "application/json"}}, .body = json_text(body)};
}

Response created(const Json& body, std::string location) {
  Response response = answer(body, 201);
  response.headers.add("Location", std::move(location));
  return response;
}

Response no_content() {
  return {.status = 204};
}

Response problem(int status, const std::string& detail) {
  return problem_with(status, {{"detail", detail}});
}

Response refusal(int status, const Violations& violations) {
  std::vector<std::string> sentences;
  Json errors = Json::array();
  for (const Violation& violation : violations) {
    const std::string field = violation.field.empty() ? "body" : violation.field;
    sentences.push_back(field + " " + violation.message);
    errors.push_back({{"field", field}, {"message", violation.message}});
  }
  return problem_with(status, {{"detail", join(sentences, "; ")}, {"errors", std::move(errors)}});
}

Response collection_full() {
  return problem(409, "the collection is full; delete something first");
}

Response crash() {
  return problem(500, "something went wrong");
}

}  // namespace unrest::demo
