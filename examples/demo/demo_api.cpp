#include "examples/demo/demo_api.hpp"

#include "core/http/media_type.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "examples/demo/handlers.hpp"
#include "examples/demo/input.hpp"

// The way from a request to its handler.
namespace unrest::demo {
namespace {

constexpr std::string_view java_stack_trace =
    "java.lang.NumberFormatException: not an author id\n"
    "\tat java.base/java.lang.Integer.parseInt(Integer.java:668)\n"
    "\tat com.example.shop.AuthorController.show(AuthorController.java:41)\n"
    "\tat org.apache.catalina.core.StandardWrapperValve.invoke(StandardWrapperValve.java:167)";

// A gate completes the call and lets it pass, or else answers it.
using Stop = std::optional<Response>;

Stop admit_user(Call& call, const Json& operation) {
  // An operation has `security` of its own only to waive the document's.
  if (operation.contains("security")) return std::nullopt;
  if (call.planted("open_shelf") && call.operation_id == "getShelf") return std::nullopt;
  call.user = authenticate(call.shop, call.request.headers);
  if (call.user.empty()) return problem(401, "send a valid bearer token or X-API-Key");
  return std::nullopt;
}

Stop admit_parameters(Call& call, const Route& route, const Json& operation) {
  Violations violations;
  call.parameters = read_parameters(call.request, route, operation, violations);
  if (violations.empty()) return std::nullopt;
  if (call.planted("java_trace") && call.operation_id == "getAuthor")
    return problem(400, std::string(java_stack_trace));
  return refusal(400, violations);
}

Stop admit_fields(Call& call, Json fields, const Json& schema) {
  if (call.planted("clamped_quantity") && call.operation_id == "addLine") {
    const Json& quantity = member(fields, "quantity");
    if (is_whole_number(quantity) && exact_number(quantity) > 20) fields["quantity"] = 20;
  }
  Violations violations;
  call.body = validated(fields, schema, "", violations).value_or(Json::object());
  if (violations.empty()) return std::nullopt;
  if (call.planted("partial_write") && call.operation_id == "replaceAuthor") {
    if (Row* author = call.shop.authors.find(call.parameters["authorId"])) author->value.update(call.body);
  }
  return refusal(422, violations);
}

Stop admit_body(Call& call, const Json& operation) {
  const Json::object_t& content = members_of(member(member(operation, "requestBody"), "content"));
  if (content.empty()) return std::nullopt;
  // Every body in the document is required, and has one media type.
  const auto& [media_type, media] = *content.begin();
  const std::optional<std::string>& body = call.request.body;
  if (!body || body->empty()) return refusal(400, {{"", "is required"}});
  const std::string content_type = call.request.headers.get("Content-Type");
  if (media_essence(content_type) != media_type)
    return refusal(415, {{"Content-Type", "must be " + media_type}});
  Result<Json> fields = parse_body(*body, content_type);
  if (!fields) return refusal(400, {{"", "cannot be read: " + fields.problem().message}});
  return admit_fields(call, std::move(*fields), member(media, "schema"));
}

Row* reachable_review(const Call& call, const Json& id) {
  Row* review = call.shop.reviews.find(id);
  if (review == nullptr && call.operation_id == "getReview") review = call.shop.cached_reviews.find(id);
  return review != nullptr && review->parent == text_member(call.parameters, "bookId") ? review : nullptr;
}

Row* reachable_order(const Call& call, const Json& id) {
  Row* order = call.shop.orders.find(id);
  if (call.planted("foreign_order") && call.operation_id == "getOrder") return order;
  return order != nullptr && order->parent == call.user ? order : nullptr;
}

Stop admit_rows(Call& call) {
  if (const Json* id = find_member(call.parameters, "authorId")) {
    call.author = call.shop.authors.find(*id);
    if (call.author == nullptr) return problem(404, "no such author");
  }
  if (const Json* id = find_member(call.parameters, "bookId")) {
    call.book = call.shop.books.find(*id);
    if (call.book == nullptr) return problem(404, "no such book");
  }
  if (const Json* id = find_member(call.parameters, "reviewId")) {
    call.review = reachable_review(call, *id);
    if (call.review == nullptr) return problem(404, "no such review");
  }
  if (const Json* id = find_member(call.parameters, "orderId")) {
    call.order = reachable_order(call, *id);
    if (call.order == nullptr) return problem(404, "no such order");
  }
  return std::nullopt;
}

Response run_handler(Call& call) {
  for (const auto handlers :
       {service_handlers(), catalog_handlers(), book_handlers(), order_handlers(), store_handlers()}) {
    for (const Handler& handler : handlers) {
      if (handler.operation_id == call.operation_id) return handler.handle(call);
    }
  }
  return problem(500, "the document's operation " + call.operation_id + " has no handler");
}

// Validity comes before state, so an invalid request is refused as such whatever its path names.
Response serve_operation(Call& call, const Route& route, const Json& operation) {
  if (Stop stop = admit_user(call, operation)) return std::move(*stop);
  if (Stop stop = admit_parameters(call, route, operation)) return std::move(*stop);
  if (Stop stop = admit_body(call, operation)) return std::move(*stop);
  if (Stop stop = admit_rows(call)) return std::move(*stop);
  return run_handler(call);
}

Response method_not_allowed(const std::vector<std::string>& methods) {
  const std::string allowed = join(methods, ", ");
  Response response = problem(405, "this path allows " + allowed);
  response.headers.add("Allow", allowed);
  return response;
}

Response serve_document(std::string_view method) {
  if (method != "GET") return method_not_allowed({"GET"});
  return {.status = 200,
          .headers = {{"Content-Type", "application/json"}},
          .body = std::string(embedded::demo_document())};
}

// A server gives the target alone, and a transport that calls the API directly gives the whole URL.
std::string requested_path(const Request& request) {
  const Result<Url> url = parse_url(request.url);
  return url ? url->path : std::string(cut(request.url, "?").first);
}

}  // namespace

struct Api::State {
  Planted planted;
  Shop shop;
};

Api::Api(const std::vector<std::string>& faults) : state_(new State{.planted = Planted(faults)}) {}

Api::~Api() = default;

Response Api::handle(const Request& request) {
  const std::string path = requested_path(request);
  if (path == "/openapi.json") return serve_document(request.method);
  if (path.starts_with(switch_path) && is_one_of(request.method, {"PUT", "DELETE"})) {
    const bool known = state_->planted.turn(path.substr(switch_path.size()), request.method == "PUT");
    return known ? no_content() : problem(404, "no planted fault has this name");
  }
  const std::optional<Route> route = find_route(path);
  if (!route) return problem(404, "no such path");
  const Json* operation = route->operation(request.method);
  if (state_->planted("any_method") && path == "/health") operation = route->operation("GET");
  if (operation == nullptr) return method_not_allowed(route->methods());
  Call call{.shop = state_->shop,
            .planted = state_->planted,
            .request = request,
            .operation_id = text_member(*operation, "operationId")};
  return serve_operation(call, *route, *operation);
}

}  // namespace unrest::demo
