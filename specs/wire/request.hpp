#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/http/message.hpp"
#include "specs/api/operation.hpp"

namespace unrest {

// A request before it is encoded. `values` is one object, so that a JSON Pointer names any input:
// {"path": {…}, "query": {…}, "header": {…}, "cookie": {…}, "body": …}.
struct Inputs {
  Json values = Json::object();
  std::size_t content = 0;  // which of the operation's bodies

  void set(const Parameter& parameter, Json value) {
    values[std::string(name_of(parameter.in))][parameter.name] = std::move(value);
  }
  const Json* find(const Parameter& parameter) const {
    return find_member(member(values, name_of(parameter.in)), parameter.name);
  }
  const Json* body() const { return find_member(values, "body"); }
};

// Always gives a request that can be sent: what a header cannot carry is dropped from it.
Request encode_request(const Operation& operation, const Inputs& inputs, const std::string& base_url);

struct DecodedRequest {
  Inputs inputs;
  NamedValues doubts;         // by pointer: where servers would read the request in different ways
  std::string body_error;     // the body is not of a declared type, or not of the type that it claims
  bool foreign_type = false;  // the former
  bool may_miss = false;      // a router may give it to another operation, or to none
};

// Reads a request as a server would.
DecodedRequest decode_request(const Operation& operation, const Request& request,
                              const std::string& base_url);

}  // namespace unrest
