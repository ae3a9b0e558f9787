#pragma once

#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "generator/cases/draft.hpp"

namespace unrest {

// A step of a fault, with what it takes to send it again. Its request has no credentials.
struct Scene {
  const Operation* operation = nullptr;
  std::string base_url;
  Step step;
  std::size_t user = 0;
};

using Script = std::vector<Scene>;

std::vector<Capture> captures_of(const Script& script);
// With the captures' values in place of their variables.
Request with_captures(Request request, const std::vector<Capture>& captures);
bool names_capture(const Request& request, const Capture& capture);
// The same captures, with values that fit any type and are sure to stand nowhere else.
std::vector<Capture> stand_ins(std::vector<Capture> captures);
// The inputs that hold a capture, each as its pointer and the capture's variable.
NamedValues captured_inputs(const Scene& scene, const std::vector<Capture>& captures);

// What a request of the scene's operation was made from, as far as its bytes tell.
Draft draft_of(const Scene& scene, Request request);

}  // namespace unrest
