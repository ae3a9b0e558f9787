#pragma once

#include "bots/tester/session.hpp"

namespace unrest {

// Before the first creation in a collection that is not ours, reads what its items hold, which the binder
// then avoids. Says whether this creation, which was bound without that knowledge, repeats none of it.
Task<bool> spares_neighbours(Session* session, Case creation);

}  // namespace unrest
