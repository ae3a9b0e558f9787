#pragma once

#include "specs/dependencies/reader.hpp"
#include "test/specs/given_api.hpp"

namespace unrest::given {

// A POST with inputs of every kind, and these rules.
inline GivenOperation with_rules(const std::string& rules) {
  return {"post", "/p", R"(
      parameters:
        - {name: a, in: query, schema: &text {type: string}}
        - {name: b, in: query, schema: *text}
        - {name: c, in: query, schema: *text}
        - {name: id, in: query, schema: *text}
        - {name: flag, in: query, schema: {type: boolean}}
        - {name: kind, in: query, schema: {type: string, enum: [x, y, z]}}
        - {name: m, in: query, schema: {type: integer, minimum: 0, maximum: 1000}}
        - {name: n, in: query, schema: {type: integer, minimum: 0, maximum: 1000}}
        - {name: r, in: query, schema: {type: number}}
        - {name: s, in: query, schema: {type: number}}
        - {name: size, in: query, schema: {type: integer, default: 20}}
        - {name: day, in: query, schema: {type: string, format: date}}
        - {name: from, in: query, schema: &instant {type: string, format: date-time}}
        - {name: to, in: query, schema: *instant}
        - {name: tags, in: query, schema: {type: array, items: *text}}
        - {name: $top, in: query, schema: {type: integer}}
        - {name: created, in: query, style: deepObject, schema: {type: object, properties: {gt: {type: integer}, lt: {type: integer}}}}
        - {name: X-Mode, in: header, schema: *text}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                id: *text
                note: {type: string, nullable: true}
                owner: &owner {type: object, required: [name], properties: {name: *text, share: {type: integer, minimum: 0}}}
                partner: *owner
      x-dependencies: )" + json_text(rules)};
}

}  // namespace unrest::given
