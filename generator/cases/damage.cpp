#include "generator/cases/damage.hpp"

#include "core/http/media_type.hpp"

namespace unrest {
namespace {

constexpr std::size_t deep_nesting = 5000;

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
       request.body->insert(std::min(request.body->size(), std::size_t{2}), "\xff\xfe");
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

}  // namespace unrest
