#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/http/message.hpp"
#include "core/json/json.hpp"

namespace unrest {

// Of a request, judged from the bytes sent. An uncertain request convicts nobody.
enum class Validity { valid, uncertain, invalid };

// What a sender has read already, lent to consumers for as long as the exchange is being handed to them.
struct ParsedExchange {
  const Json* values;  // the request's inputs, decoded
  const Json* body;    // a JSON null unless the answer is JSON
};

// An exchange may be told again, with a failure that could be judged only later. It is then no new request.
enum class Addendum { none, first_failure, further_failure };

// What an exchange showed that none before it in its run had.
struct Gain {
  double coverage = 0;  // a status, or an accepted input
  double faults = 0;
  double novelty = 0;  // a field of the answer, or an error text
};

// One request, its answer, and what its sender made of them.
struct Exchange {
  std::string producer;
  std::uint64_t number = 0;  // each producer counts its own, from 1
  Instant time;
  std::string operation;  // empty for a request that is no operation's own, such as an undeclared method
  std::string strategy;
  Validity validity = Validity::uncertain;
  Request request;  // without credentials
  Response response;
  std::optional<ParsedExchange> sound;  // only for a request that is not invalid, damaged or exotic

  Addendum addendum = Addendum::none;
  Gain gain;
  std::string deleted_entry;  // of the ledger, when this exchange deleted its resource

  std::vector<Failure> failures;
  std::vector<Note> notes;
  std::vector<Step> steps;         // how to reproduce it; only with failures, and with secrets masked
  bool steps_complete = true;      // false when the history of a resource in them was too long to include
  std::vector<Step> fuller_steps;  // with more history; only the first time that a fault shows
};

}  // namespace unrest
