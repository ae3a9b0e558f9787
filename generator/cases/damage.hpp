#pragma once

#include <span>
#include <string_view>

#include "core/http/message.hpp"
#include "specs/api/operation.hpp"

namespace unrest {

// One way to break a request's envelope once it is encoded.
struct Damage {
  std::string_view name;
  void (*apply)(Request& request);
};

std::span<const Damage> damage_for(const Operation& operation);
// Whether those apply: not where the request has left its operation's body out.
bool can_be_damaged(const Request& request, const Operation& operation);
// Undoes what can be undone of the damage that a request shows, and says which it is. A body that was cut
// short stays so.
const Damage* undo_damage(Request& request, const Operation& operation);

}  // namespace unrest
