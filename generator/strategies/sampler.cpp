#include "generator/strategies/sampler.hpp"

namespace unrest {
namespace {

constexpr int tries_for_a_sample = 40;
// Each took the solver, and rules that conflict would take it every time.
constexpr int most_unmendable_tries = 5;

}  // namespace

const char* Sampler::strategy_for(std::size_t turn, Mode mode) const {
  if (turn % 2 == 0 && !memory_.operation().dependencies.empty()) return "constraint";
  return memory_.has_seed() && (turn % 2 == 1 || mode == Mode::negative) ? "boundary" : "random";
}

std::optional<Sample> Sampler::next(Mode mode) {
  const Operation& operation = memory_.operation();
  const std::size_t turn = made_++;
  // Half of a mixed sample is invalid, where it can be.
  const Mode wanted = mode != Mode::all ? mode
                      : turn % 4 == 0   ? Mode::positive
                      : turn % 4 == 2   ? Mode::negative
                                        : Mode::all;
  std::optional<Sample> best;
  int unmendable = 0;
  for (int attempt = 0; attempt < tries_for_a_sample; ++attempt) {
    // Boundaries start from a valid request, so one is found first.
    const bool seeking = !memory_.has_seed() && attempt < tries_for_a_sample / 2;
    // A walk may break many boundaries in a row.
    const bool gives_up_walk = wanted == Mode::positive && attempt >= tries_for_a_sample / 2;
    const char* strategy = turn == 0 && attempt == 0  ? "examples"
                           : seeking || gives_up_walk ? "random"
                                                      : strategy_for(turn, mode);
    Case subject = strategy_named(strategy).propose(memory_, world_, seeking ? Mode::positive : wanted);
    keep_dependencies(subject, world_);
    apply_value_rules(world_.rules, operation, subject.inputs, subject.varied, world_.random);
    Sample sample{subject.encode(base_url_)};
    sample.verdict = judge_request(operation, sample.request, base_url_);
    if (seeking && sample.verdict.validity == Validity::valid)
      memory_.remember_accepted(subject, world_.random);
    if (suits_mode(sample.verdict, wanted)) return sample;
    if (!best || sample.verdict.validity < best->verdict.validity) best = std::move(sample);
    if (subject.breaks_rule && wanted == Mode::positive && ++unmendable == most_unmendable_tries) break;
  }
  return mode == Mode::negative ? std::nullopt : best;
}

}  // namespace unrest
