#pragma once

#include <functional>
#include <string>
#include <vector>

#include <catch2/catch.hpp>

#include "core/random.hpp"
#include "core/text/text.hpp"
#include "oracle/expression/predicate.hpp"
#include "oracle/miner/miner.hpp"
#include "test/specs/given_api.hpp"

// Made-up calls, and what the miner makes of them.
namespace unrest::given {

struct Answered {
  Json response;
  Json values = Json::object();
};
using Serve = std::function<Answered(int number, Random& random)>;

inline GivenOperation answering(const std::string& schema, const std::string& parameters = "",
                                const std::string& method = "get", const std::string& body = "") {
  const auto content = [](const std::string& of) {
    return "{content: {application/json: {schema: " + of + "}}}";
  };
  return {method, "/things",
          "{parameters: [{name: n, in: query}, " + parameters + "], responses: {2XX: " + content(schema) +
              "}" + (body.empty() ? "" : ", requestBody: " + content(body)) + "}"};
}

// Each is a request of its own, by the parameter `n`.
inline std::vector<Call> calls_to(const Operation& operation, int count, const Serve& serve,
                                  std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<Call> calls;
  for (int number = 0; number < count; ++number) {
    Answered answered = serve(number, random);
    answered.values["query"].emplace("n", -1000 - number);
    calls.push_back(make_call(operation, answered.values, {.status = operation.method == "POST" ? 201 : 200},
                              answered.response));
  }
  return calls;
}

inline Miner mined(const std::vector<Call>& calls, Miner miner = {}) {
  for (const Call& call : calls) miner.observe(call);
  return miner;
}

// One a line, after its kind.
inline std::string trusted_by(const Miner& miner) {
  std::string lines;
  for (const Oracle& oracle : miner.oracles()) {
    if (oracle.state == OracleState::trusted) lines += oracle.kind + ": " + oracle.expression + "\n";
  }
  return lines;
}

inline void require_all_hold(const Miner& miner, const std::vector<Call>& calls) {
  for (const Oracle& oracle : miner.oracles()) {
    INFO(oracle.expression);
    const Result<Predicate> predicate = Predicate::parse(oracle.expression);
    if (!predicate) FAIL(predicate.problem().text());
    std::size_t held = 0;
    for (const Call& call : calls) {
      const Truth truth = predicate->judge(call);
      if (truth == Truth::broken) FAIL(json_text(call.input) << " " << json_text(call.response));
      held += truth == Truth::holds ? 1 : 0;
    }
    REQUIRE(held > 0);
  }
}

}  // namespace unrest::given
