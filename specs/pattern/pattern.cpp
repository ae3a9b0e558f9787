#include "specs/pattern/pattern.hpp"

#include <algorithm>

#include "core/text/text.hpp"
#include "specs/pattern/draft.hpp"
#include "specs/pattern/matcher.hpp"

namespace unrest {
namespace ecma {
namespace {

constexpr std::size_t max_text_length = 1 << 20;
constexpr std::size_t max_tries = 300;
// The first tries aim at a plain text, and the rest at any that matches.
constexpr std::size_t plain_tries = 24;
// Steps for all tries together: enough for a dozen drafts of the least length.
constexpr std::size_t base_work = 200'000;
constexpr std::size_t work_per_character = 40;
// Each of these has cost a whole match limit.
constexpr std::size_t max_undecided_tries = 4;

Manner plain_manner(const Plan& plan) {
  const std::size_t runs = std::clamp<std::size_t>(plan.free_runs, 1, 3);
  return {.run = {runs == 1 ? 4U : 2U, 12 / runs}};
}

// Nothing steers a draft past a negative look-around or a word boundary, but one of these often does.
Manner varied_manner(Random& random, std::size_t min_length) {
  const Ranges alphabets[] = {{},           {{'a', 'z'}}, {{'A', 'Z'}}, {{'0', '9'}},
                              {{'!', '~'}}, {{'-', '.'}}, {{' ', '@'}}};
  const Extent runs[] = {{0, 2}, {1, 6}, {4, 16}, {0, 16 + min_length}};
  return {.preferred = ascii_members(random.pick(alphabets)),
          .run = random.pick(runs),
          .heeds_looks = random.chance(0.7),
          .branch = random.chance(0.2) ? std::optional(random.below(4)) : std::nullopt};
}

// Servers trim text, and many take an empty one for none.
bool survives_trimming(std::string_view text) {
  return !text.empty() && trim(text).size() == text.size();
}

std::optional<std::string> matching_text(const Plan& plan, const Matcher& matcher, Extent length,
                                         Random& random) {
  const std::size_t least = std::max(length.min, plan.whole.length.min);
  if (least > length.max) return std::nullopt;
  std::size_t work = base_work + work_per_character * least;
  std::size_t undecided = 0;
  std::optional<std::string> second_best;
  for (std::size_t tries = 0; tries < max_tries && work > 0 && undecided < max_undecided_tries; ++tries) {
    const bool plain = tries < plain_tries;
    if (second_best && !plain) break;
    const bool pads = plan.whole.length.max < length.min || (tries >= 2 * plain_tries && random.chance(0.5));
    const Manner manner = plain ? plain_manner(plan) : varied_manner(random, length.min);
    std::optional<std::string> text =
        draft_text(pads ? plan.padded : plan.whole, length, manner, random, work);
    if (!text) continue;
    const std::optional<bool> verdict = matcher.matches(*text);
    if (!verdict) ++undecided;
    if (verdict != true) continue;
    if (survives_trimming(*text)) return text;
    second_best = std::move(text);
  }
  return second_best;
}

}  // namespace
}  // namespace ecma

struct Pattern::Compiled {
  std::string source;
  ecma::Matcher matcher;
  ecma::Plan plan;
};

Result<Pattern> Pattern::compile(std::string_view source) {
  const Result<ecma::Syntax> syntax = ecma::parse(source);
  if (!syntax) return syntax.problem();
  const Result<ecma::Matcher> matcher = ecma::Matcher::compile(*syntax);
  if (!matcher) return matcher.problem();
  return Pattern(
      std::make_shared<const Compiled>(Compiled{std::string(source), *matcher, ecma::plan_for(*syntax)}));
}

const std::string& Pattern::source() const {
  return compiled_->source;
}

std::optional<bool> Pattern::matches(std::string_view text) const {
  return compiled_->matcher.matches(text);
}

std::optional<std::string> Pattern::generate(Random& random, std::size_t min_length,
                                             std::size_t max_length) const {
  const ecma::Extent length{min_length, std::min(max_length, ecma::max_text_length)};
  return ecma::matching_text(compiled_->plan, compiled_->matcher, length, random);
}

}  // namespace unrest
