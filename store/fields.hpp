#pragma once

#include "core/findings/fault.hpp"

// Each type's members are listed once, for writing and reading alike. In a JSON record the names are the
// stored format, and in a segment the order is.
namespace unrest {

void each_field(Request& request, auto&& visit) {
  visit("method", request.method);
  visit("url", request.url);
  visit("headers", request.headers);
  visit("body", request.body);
}

void each_field(NamedValue& pair, auto&& visit) {
  visit("name", pair.first);
  visit("value", pair.second);
}

void each_field(Capture& capture, auto&& visit) {
  visit("variable", capture.variable);
  visit("pointer", capture.pointer);
  visit("value", capture.value);
}

void each_field(Step& step, auto&& visit) {
  visit("request", step.request);
  visit("captures", step.captures);
}

}  // namespace unrest
