#pragma once

#include <functional>

#include "bots/courier.hpp"
#include "core/json/pointer.hpp"
#include "generator/cases/reproduction.hpp"
#include "generator/state/thing.hpp"
#include "specs/resources/representation.hpp"
#include "specs/wire/verdict.hpp"

namespace unrest {

struct Outcome {
  Response response;
  Json body;  // null unless the answer is JSON
  Verdict verdict;
  std::uint64_t number = 0;  // requests are numbered as they leave
  Gain gain;
  double reward = 0;                 // the gain, as the steering weighs it
  bool is_new = false;               // whether there was any
  std::shared_ptr<const Deed> deed;  // of a write
  ThingPtr created;
  std::vector<Failure> failures;  // only while retrying, when they are not published

  // The resource in the body, out of its envelope.
  const Json& resource(std::string_view noun) const { return *find_at(body, single_resource(body, noun)); }
};

// How one request is sent and judged, beyond the usual.
struct Handling {
  Sender::Credentials credentials = Sender::Credentials::real;
  bool probe = false;  // it is not the operation's own traffic: only `judge` applies, and it teaches nothing
  std::function<std::optional<Failure>(const Outcome&)> judge;
  Deeds prelude;                    // what a reproduction must send first
  std::optional<Request> verbatim;  // the bytes to send, where the case was read from them
};

}  // namespace unrest
