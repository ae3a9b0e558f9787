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

// What is known of a fault over time. An occurrence lasts from its opening or regression until it is fixed.
struct Watch {
  std::string finder;      // the tester bot that tries it again; empty if a one-shot run found it
  bool confirmed = false;  // this occurrence has recurred, so it is worth an alert
  bool muted = false;      // by a person
  std::string alert;       // the key of the alert that told of this occurrence, until its recovery notice
  std::uint64_t regressions = 0;
  Instant since;     // when it opened, regressed or was fixed
  Instant next_try;  // a moment in the past asks for one now
  int passes = 0;    // tries in a row that did not show it

  // How it recurs in ordinary traffic, for a fault whose steps prove nothing. Requests are its operations'.
  std::uint64_t returns = 0;         // tries before which it had been seen anew
  std::uint64_t count_at_try = 0;    // at the last one
  std::uint64_t count_at_start = 0;  // at the first try of this occurrence
  std::uint64_t requests_at_start = 0;
  std::uint64_t requests_at_return = 0;

  bool operator==(const Watch&) const = default;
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
  bool fixed = false;   // by the word of a replay or a person, until it is seen again
  Watch watch;
  std::vector<Step> fuller_steps;  // to fall back on, while `steps` are abridged and have never shown it

  bool is_flaky() const { return repeats < tries; }
  std::string_view state() const {
    return fixed ? "fixed" : is_flaky() ? "flaky" : watch.regressions > 0 ? "regressed" : "open";
  }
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
