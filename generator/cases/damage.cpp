#include "generator/cases/damage.hpp"

namespace unrest {
namespace {

constexpr std::size_t deep_nesting = 5000;

constexpr Damage damage_table[] = {
    {"truncated body", [](Request& request) { request.body->resize(request.body->size() / 2); }},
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
