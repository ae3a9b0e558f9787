#include "generator/cases/damage.hpp"

#include "core/http/media_type.hpp"

namespace unrest {
namespace {

constexpr std::size_t deep_nesting = 5000;
constexpr std::string_view broken_bytes = "\xff\xfe";
constexpr std::size_t broken_bytes_place = 2;

void claim_multipart(Request& request) {
  request.headers.set("Content-Type", "multipart/form-data");
}

constexpr Damage body_damage[] = {
    {"truncated body",
     [](Request& request) {  // Half a form is still a form, perhaps with half an id in it.
       const bool form = syntax_of(request.headers.get("Content-Type")) == Syntax::form;
       request.body->resize(form ? 0 : request.body->size() / 2);
     }},
    {"undeclared media type",
     [](Request& request) { request.headers.set("Content-Type", "application/x-undeclared"); }},
    {"multipart without a boundary", claim_multipart},
    {"no media type", [](Request& request) { request.headers.remove("Content-Type"); }},
    {"empty body", [](Request& request) { request.body->clear(); }},
    {"broken UTF-8",
     [](Request& request) {
       request.body->insert(std::min(request.body->size(), broken_bytes_place), broken_bytes);
     }},
    {"deep nesting",
     [](Request& request) {
       request.body = std::string(deep_nesting, '[') + std::string(deep_nesting, ']');
     }},
};

// A form parser often runs before the operation does. JSON is not tried: users give that type to every
// request, and a replay could not tell their header from damage.
constexpr Damage bodiless_damage[] = {{"multipart without a body", claim_multipart}};

Request without_damage(Request request, const Operation& operation) {
  if (!request.body) {
    request.headers.remove("Content-Type");
  } else if (const std::size_t place = request.body->find(broken_bytes); place <= broken_bytes_place) {
    request.body->erase(place, broken_bytes.size());
  } else {
    request.headers.set("Content-Type", operation.bodies.front().media_type);
  }
  return request;
}

}  // namespace

std::span<const Damage> damage_for(const Operation& operation) {
  if (operation.bodies.empty()) return bodiless_damage;
  return body_damage;
}

bool can_be_damaged(const Request& request, const Operation& operation) {
  return request.body.has_value() != operation.bodies.empty();
}

const Damage* undo_damage(Request& request, const Operation& operation) {
  if (!can_be_damaged(request, operation)) return nullptr;
  Request mended = without_damage(request, operation);
  for (const Damage& damage : damage_for(operation)) {
    Request again = mended;
    damage.apply(again);
    if (again.body != request.body ||
        again.headers.get("Content-Type") != request.headers.get("Content-Type"))
      continue;
    request = std::move(mended);
    return &damage;
  }
  return nullptr;
}

}  // namespace unrest
