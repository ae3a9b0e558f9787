#pragma once

#include <span>
#include <string_view>

#include "core/http/message.hpp"

namespace unrest {

// One way to break a request's envelope once it is encoded. Each needs a body.
struct Damage {
  std::string_view name;
  void (*apply)(Request& request);
};

std::span<const Damage> all_damage();
// Undoes what can be undone of the damage that a request shows, and says which it is. A body that was cut
// short stays so.
const Damage* undo_damage(Request& request, std::string_view declared_type);

}  // namespace unrest
