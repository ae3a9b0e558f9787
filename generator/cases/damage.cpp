#include "generator/cases/damage.hpp"

#include "core/http/media_type.hpp"

namespace unrest {
namespace {

constexpr std::size_t deep_nesting = 5000;
constexpr std::string_view broken_bytes = "\xff\xfe";
constexpr std::size_t broken_bytes_place = 2;

constexpr Damage damage_table[] = {
    {"truncated body",
     [](Request& request) {  // Half a form is still a form, perhaps with half an id in it.
       const bool form = syntax_of(request.headers.get("Content-Type")) == Syntax::form;
       request.body->resize(form ? 0 : request.body->size() / 2);
     }},
    {"undeclared media type",
     [](Request& request) { request.headers.set("Content-Type", "application/x-undeclared"); }},
    {"multipart without a boundary",
     [](Request& request) { request.headers.set("Content-Type", "multipart/form-data"); }},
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

}  // namespace

std::span<const Damage> all_damage() {
  return damage_table;
}

const Damage* undo_damage(Request& request, std::string_view declared_type) {
  if (!request.body) return nullptr;
  Request mended = request;
  if (const std::size_t place = request.body->find(broken_bytes); place <= broken_bytes_place) {
    mended.body->erase(place, broken_bytes.size());
  } else {
    mended.headers.set("Content-Type", std::string(declared_type));
  }
  for (const Damage& damage : damage_table) {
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
