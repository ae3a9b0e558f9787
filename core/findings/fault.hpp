#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/http/message.hpp"

namespace unrest {

enum class Severity { warning, error };

constexpr std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

// One exchange's breach of one check.
struct Failure {
  std::string check;
  Severity severity = Severity::error;
  std::string cause;  // what failures of one fault have in common; holds no id, time or input value
  std::string message;
  std::vector<std::string> operations;  // those whose exchanges are the evidence
};

// A value in a step's answer that later steps name as ${variable}.
struct Capture {
  std::string variable;
  std::string pointer;  // into the JSON body; "/" for all of it, and empty for the end of the Location header
  std::string value;    // what it was when the fault was seen

  bool operator==(const Capture&) const = default;
};

// One request of a reproduction. Secrets and captured ids stand in it as ${VARIABLE}.
struct Step {
  Request request;
  std::vector<Capture> captures;

  bool operator==(const Step&) const = default;
};

// All the failures with one cause, and the simplest evidence for it.
struct Fault {
  std::string id;
  std::string check;
  Severity severity = Severity::error;
  std::vector<std::string> operations;
  std::string message;
  std::uint64_t count = 0;
  std::vector<Step> steps;  // set-up first; the last one shows the fault
  int status = 0;           // of the last step's answer
  std::string answer;       // the start of its body
  Instant first_seen;
  Instant last_seen;
  std::string trigger;  // the smallest difference from steps that pass; empty when none is known
  int tries = 0;        // how often the steps were sent again, to confirm it
  int repeats = 0;      // and how often they showed it
  bool fixed = false;   // by the word of a replay, until it is seen again

  bool is_flaky() const { return repeats < tries; }
  bool operator==(const Fault&) const = default;
};

// Worth knowing, but not wrong.
struct Note {
  std::string kind;
  std::string operation;
  std::string message;

  auto operator<=>(const Note&) const = default;
};

// A rule between inputs that the API enforces, and its document lacks.
struct LearnedRule {
  std::string operation;
  std::string rule;  // in IDL
};

}  // namespace unrest
