#pragma once

#include <deque>
#include <string_view>

#include "oracle/miner/model/field.hpp"
#include "specs/api/operation.hpp"

namespace unrest::mining {

// The fields of one operation and status, which come into being as they are seen. One that is turned away
// once is turned away always, so each has seen all of its values.
class FieldTree {
 public:
  FieldTree(const Operation& operation, int status);
  FieldTree(const FieldTree&) = delete;
  FieldTree& operator=(const FieldTree&) = delete;

  const std::deque<Field>& fields() const { return fields_; }
  const std::deque<Scope>& scopes() const { return scopes_; }
  const Scope& top() const { return scopes_.front(); }
  Field& inputs() { return fields_[0]; }
  Field& headers() { return fields_[1]; }
  Field& body() { return fields_[2]; }

  // Null past a limit, and for a name that is data.
  Field* member(Field& object, std::string_view name);
  // A member of the inputs, which lies at `place` in a request's values.
  Field* input(std::string_view name, std::string_view place);
  // Of a list, or of an object that the document says is a map. Null for others, and past a limit.
  Scope* elements(Field& container);

 private:
  Field& add(Field field, Shape shape);
  bool has_room(const Field& container) const;

  const Operation& operation_;
  std::deque<Field> fields_;
  std::deque<Scope> scopes_;
};

}  // namespace unrest::mining
