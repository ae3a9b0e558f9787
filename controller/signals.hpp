#pragma once

#include "core/time.hpp"

namespace unrest {

enum class Signal { none, terminate, reload };

// Takes over SIGTERM, SIGINT, SIGHUP and SIGCHLD. It must come before any other thread is started.
//
// From then on a child that is stopped is killed at once, from the signal's handler: it may hold the store's
// lock, for which the controller itself may be waiting.
void take_over_signals();

// Ends early at a signal, or when a child has ended.
Signal await_signal(Duration longest);

}  // namespace unrest
