#include "generator/shrink/script.hpp"

#include "core/http/media_type.hpp"
#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "generator/cases/slots.hpp"

namespace unrest {
namespace {

constexpr std::int64_t first_stand_in = 1'739'460'000;

std::string reference_to(const Capture& capture) {
  return "${" + capture.variable + "}";
}

std::string as_body_text(const std::string& value, Syntax syntax) {
  if (syntax == Syntax::form) return percent_encode(value);
  const std::string quoted = json_text(value);
  return syntax == Syntax::json ? quoted.substr(1, quoted.size() - 2) : value;
}

}  // namespace

std::vector<Capture> captures_of(const Script& script) {
  std::vector<Capture> captures;
  for (const Scene& scene : script) std::ranges::copy(scene.step.captures, std::back_inserter(captures));
  return captures;
}

Request with_captures(Request request, const std::vector<Capture>& captures) {
  const Syntax syntax = syntax_of(request.headers.get("Content-Type"));
  for (const Capture& capture : captures) {
    const std::string reference = reference_to(capture);
    request.url = replace_all(request.url, reference, percent_encode(capture.value));
    if (request.body)
      request.body = replace_all(*request.body, reference, as_body_text(capture.value, syntax));
    for (const auto& [name, value] : std::exchange(request.headers, {}))
      request.headers.add(name, replace_all(value, reference, capture.value));
  }
  return request;
}

bool names_capture(const Request& request, const Capture& capture) {
  return with_captures(request, {{capture.variable}}) != request;
}

std::vector<Capture> stand_ins(std::vector<Capture> captures) {
  std::int64_t number = first_stand_in;
  for (Capture& capture : captures) capture.value = std::to_string(number++);
  return captures;
}

NamedValues captured_inputs(const Scene& scene, const std::vector<Capture>& captures) {
  const std::vector<Capture> marks = stand_ins(captures);
  const Inputs inputs = draft_of(scene, with_captures(scene.step.request, marks)).inputs;
  NamedValues found;
  for (const Slot& slot : slots_of(*scene.operation, inputs)) {
    const auto mark =
        std::ranges::find(marks, plain_text(*find_at(inputs.values, slot.pointer)), &Capture::value);
    if (mark != marks.end()) found.emplace_back(slot.pointer, mark->variable);
  }
  return found;
}

Draft draft_of(const Scene& scene, Request request) {
  const Operation& operation = *scene.operation;
  Draft draft{.operation = &operation, .user = scene.user};
  if (request.method != operation.method) draft.method = request.method;
  draft.damage = undo_damage(request, operation);
  // The one number that we send and cannot read would hide the rest of its body.
  if (request.body) request.body = replace_all(*request.body, "1e400", "1e300");
  draft.inputs = decode_request(operation, request, scene.base_url).inputs;
  return draft;
}

}  // namespace unrest
