#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/findings/fault.hpp"
#include "core/json/json.hpp"
#include "specs/api/operation.hpp"
#include "specs/wire/verdict.hpp"

namespace unrest {

class Enforcer;

// One exchange, as the checks see it.
struct Observation {
  const Operation& operation;
  const Request& request;
  const Verdict& verdict;
  const Response& response;
  const ParsedJson& body;  // read only if the response says that it is JSON
  bool guessed = false;    // the request holds a made-up id, which may explain a refusal
  std::optional<Duration> time_limit;
  Enforcer* oracles = nullptr;  // null when none are to be held against this exchange
  bool has_headers = true;      // a recording may lack the answer's
};

struct Findings {
  std::vector<Failure> failures;
  std::vector<Note> notes;
};

// Takes what one check finds, and fills in what it need not repeat.
class Finder {
 public:
  Finder(std::string_view check, const Observation& seen, Findings& findings)
      : check_(check), seen_(seen), findings_(findings) {}

  // Failures with one cause are one fault, so a cause that names no operation gathers several.
  void fail(Severity severity, std::string cause, std::string message) const {
    findings_.failures.push_back(
        {std::string(check_), severity, std::move(cause), std::move(message), {seen_.operation.name}});
  }
  void note(std::string kind, std::string message) const {
    findings_.notes.push_back({std::move(kind), seen_.operation.name, std::move(message)});
  }

 private:
  std::string_view check_;
  const Observation& seen_;
  Findings& findings_;
};

struct Check {
  std::string_view name;
  std::string_view alias;  // Schemathesis's name for it
  std::string_view summary;
  void (*judge)(const Observation&, const Finder&);  // null for one that takes several exchanges
};

std::span<const Check> all_checks();

// The checks that a run uses.
class CheckSet {
 public:
  // An empty `chosen` means all of them.
  static Result<CheckSet> select(const std::vector<std::string>& chosen,
                                 const std::vector<std::string>& excluded);

  bool includes(std::string_view name) const;
  Findings judge(const Observation& seen) const;

 private:
  std::vector<const Check*> checks_;
};

}  // namespace unrest
