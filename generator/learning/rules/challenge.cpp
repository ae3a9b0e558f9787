#include "generator/learning/rules/challenge.hpp"

#include <set>

#include "core/text/text.hpp"
#include "generator/learning/rules/company.hpp"

namespace unrest {
namespace {

constexpr int challenge_candidates = 60;
constexpr int tries_for_company = 8;
// Declared rules, the binder or the user's values may keep a challenge from ever being sent as it was meant.
constexpr int most_challenges = 48;
// So many tries at an unlike request are enough, though no proof has had some trait of another variable, of
// one of the taboo's own, or of a number beside a bound.
constexpr int contexts_for_others = 2;
constexpr int contexts_for_own = 4;
constexpr int contexts_for_bound = 7;
constexpr std::uint64_t trials_awaited = 16;

bool bring_all_about(PointMaker& maker, Sketch& sketch, const std::vector<Circumstance>& circumstances) {
  return std::ranges::all_of(circumstances,
                             [&](const Circumstance& part) { return maker.bring_about(sketch, part); });
}

// Makes requests that break one hypothesis and no other. A guess may be simply wrong, or too wide: it may
// lack a circumstance that all its refusals happened to share.
class Challenger {
 public:
  Challenger(const Theory& theory, const Hypothesis& hypothesis, PointMaker& maker)
      : theory_(theory),
        hypothesis_(hypothesis),
        taboo_(hypothesis.taboo),
        own_(taboo_.variables()),
        gap_(taboo_.excess ? gap_of(taboo_, theory.trials) : std::nullopt),
        maker_(maker),
        others_(theory.taboos()) {
    std::erase_if(others_, [&](const Taboo& other) { return other.resembles(taboo_); });
    for (const Taboo& other : others_) note_selectors(other);
    for (const Trial* trial : theory.proofs_of(hypothesis)) {
      // Far past a bound, a refusal says nothing of what the bound depends on.
      if (gap_ && taboo_.excess->extent(trial->point) > gap_->refused) continue;
      for (std::size_t index = 0; index < trial->point.size(); ++index)
        seen_.insert(mark(trial->point, index));
    }
  }

  // The plainest request that breaks it, until one has been refused; and then those that find its bound.
  std::optional<Point> ask_plainly(const PairCoverage& coverage) {
    if (theory_.predictions_of(hypothesis_) == 0) return plainest(coverage, gap_ ? gap_->refused : 0);
    const std::optional<double> extent = extent_inside_gap();
    return extent ? plainest(coverage, *extent) : std::nullopt;
  }

  // Refusals that all had some other pair that was never accepted may all be due to those pairs.
  std::optional<Point> ask_without_rivals(const PairCoverage& coverage) {
    auto point = plainest(coverage, gap_ ? gap_->refused : 0);
    const auto is_as_plain = [&](const Trial* trial) {
      return coverage.count_uncovered(trial->point) <= coverage.count_uncovered(*point);
    };
    return point && std::ranges::none_of(theory_.support_of(hypothesis_), is_as_plain) ? point : std::nullopt;
  }

  // One as unlike its refusals as can be, for as long as there is doubt.
  std::optional<Point> ask_in_new_context(bool insist) {
    Question best = least_like_support();
    const bool in_doubt = (best.own_unseen > 0 && hypothesis_.contexts < contexts_for_own_traits()) ||
                          (best.unseen > (hypothesis_.contexts == 0 ? 0 : maker_.space().size() / 8) &&
                           hypothesis_.contexts < contexts_for_others);
    const bool wanted = insist || in_doubt || !theory_.is_proved(hypothesis_);
    return wanted ? std::move(best.point) : std::nullopt;
  }

  // Bans may be wrong together, so those that the company breaks are set aside.
  std::optional<Point> ask_in(const Company& company) {
    std::vector<Taboo> kept = others_;
    std::erase_if(kept, [&](const Taboo& other) {
      return !other.excess && std::ranges::all_of(other.circumstances, [&](const Circumstance& part) {
        return has(company.circumstances, part) || has(taboo_.circumstances, part);
      });
    });
    for (int attempt = 0; attempt < tries_for_company; ++attempt) {
      Sketch sketch =
          company.crowd > 0 ? maker_.draw_crowd(static_cast<std::size_t>(company.crowd)) : maker_.draw(0);
      if (bring_all_about(maker_, sketch, taboo_.circumstances) &&
          bring_all_about(maker_, sketch, company.circumstances) && maker_.keep(sketch, kept))
        return std::move(sketch.point);
    }
    return std::nullopt;
  }

 private:
  using Mark = std::pair<std::size_t, std::size_t>;

  // With how many of its traits no refusal had.
  struct Question {
    std::optional<Point> point;
    std::size_t own_unseen = 0;
    std::size_t unseen = 0;
  };

  void note_selectors(const Taboo& other) {
    const auto is_needed = [&](const Circumstance& part) {
      return std::ranges::any_of(taboo_.circumstances, [&](const Circumstance& own) {
        return own.negated &&
               (own.variable == part.variable || maker_.space()[own.variable].parent == part.variable);
      });
    };
    if (std::ranges::none_of(other.circumstances, is_needed)) return;
    for (const Circumstance& part : other.circumstances)
      selectors_[part.variable] = selectors_[part.variable] || part.choice >= 0;
  }

  // The taboo's own choices, the numbers that its bound may really depend on, and the choices that other
  // rules tie to its inputs, for which those may only be standing in.
  bool is_close(std::size_t index) const {
    return maker_.space()[index].is_numeric() ? taboo_.excess.has_value()
                                              : has(own_, index) || selectors_[index];
  }

  // Of other variables it matters only whether they were sent.
  Mark mark(const Point& point, std::size_t index) const {
    const std::size_t trait = trait_of(maker_.space()[index], point[index]);
    return {index, is_close(index) ? trait : std::min<std::size_t>(trait, 1)};
  }

  std::optional<double> extent_inside_gap() const {
    const double grain = gap_ ? grain_of(maker_.space(), taboo_.excess->measure) : 0;
    if (!gap_ || gap_->is_closed(grain)) return std::nullopt;
    const double least = gap_->accepted + grain;
    const double wish = std::clamp(gap_->roundest(), least, std::max(least, gap_->refused - grain));
    return grain < 1 ? std::round(wish / grain) / std::round(1 / grain) : std::round(wish / grain) * grain;
  }

  // "Anything but this" is a wider claim than "this, with any value".
  int contexts_for_own_traits() const {
    if (gap_) return contexts_for_bound;
    return std::ranges::any_of(taboo_.circumstances, &Circumstance::negated) ? contexts_for_own
                                                                             : contexts_for_others;
  }

  Sketch any_accepted() { return {maker_.random().pick(theory_.trials.accepted).point}; }

  // With the fewest pairs that no accepted request had.
  std::optional<Point> plainest(const PairCoverage& coverage, double extent) {
    std::optional<Point> best;
    std::size_t fewest = 0;
    for (int i = 0; i < challenge_candidates; ++i) {
      auto point = draft(i % 4 == 0 ? maker_.draw(0) : any_accepted(), extent);
      const std::size_t unknowns = point ? coverage.count_uncovered(*point) : 0;
      if (point && (!best || unknowns < fewest))
        std::tie(best, fewest) = std::pair(std::move(point), unknowns);
    }
    return best;
  }

  Question least_like_support() {
    Question best;
    for (int i = 0; i < challenge_candidates; ++i) {
      Sketch start = i % 3 == 0 ? maker_.draw(i % 2) : any_accepted();
      maker_.change_one(start);
      Question question{draft(std::move(start), gap_ ? gap_->refused : 0)};
      if (!question.point) continue;
      for (std::size_t index = 0; index < question.point->size(); ++index) {
        if (!seen_.contains(mark(*question.point, index)))
          ++(is_close(index) ? question.own_unseen : question.unseen);
      }
      if (!best.point ||
          std::tie(question.own_unseen, question.unseen) > std::tie(best.own_unseen, best.unseen))
        best = std::move(question);
    }
    return best;
  }

  std::optional<Point> draft(Sketch sketch, double extent) {
    // So that a circumstance which holds already may come to hold in another way.
    maker_.change(sketch, maker_.random().pick(own_));
    sketch.pinned.reset();
    if (!bring_all_about(maker_, sketch, taboo_.circumstances) ||
        (taboo_.excess && (!gap_ || !maker_.reach(sketch, *taboo_.excess, extent))))
      return std::nullopt;
    const bool sound = maker_.keep(sketch, others_) && taboo_.is_in_force(sketch.point);
    return sound ? std::optional(std::move(sketch.point)) : std::nullopt;
  }

  const Theory& theory_;
  const Hypothesis& hypothesis_;
  const Taboo& taboo_;
  std::vector<std::size_t> own_;
  std::optional<Gap> gap_;
  PointMaker& maker_;
  std::vector<Taboo> others_;
  VariableSet selectors_;
  std::set<Mark> seen_;
};

// An input that can never be sent is less likely than one that needs the right company.
std::optional<Point> try_new_company(const Theory& theory, Hypothesis& ban, PointMaker& maker,
                                     bool explored) {
  for (const Company& company : companies_for(ban.taboo, theory, maker.space(), explored)) {
    if (has(ban.companies_tried, company)) continue;
    ban.companies_tried.push_back(company);
    if (auto point = Challenger(theory, ban, maker).ask_in(company)) return point;
  }
  return std::nullopt;
}

// Moves it on a stage whenever nothing is left to ask in the one that it is at.
std::optional<Point> next_question(Theory& theory, Hypothesis& hypothesis, PointMaker& maker,
                                   const PairCoverage& coverage, bool explored) {
  const bool may_ask = hypothesis.challenges < most_challenges;
  const bool is_ban = hypothesis.taboo.is_ban();
  if (hypothesis.stage == Stage::guessed || hypothesis.taboo.excess) {
    auto point = !may_ask ? std::nullopt
                 : is_ban ? try_new_company(theory, hypothesis, maker, explored)
                          : Challenger(theory, hypothesis, maker).ask_plainly(coverage);
    if (point || (is_ban && !explored)) return point;
    theory.promote(hypothesis, Stage::plausible);
  }
  // Until then, a request unlike the others is likely to break a rule that is still unknown.
  if (!explored) return std::nullopt;
  Challenger challenger(theory, hypothesis, maker);
  auto point = may_ask ? challenger.ask_without_rivals(coverage) : std::nullopt;
  if (may_ask && !point) {
    point = challenger.ask_in_new_context(false);
    ++hypothesis.contexts;
  }
  if (!point) theory.promote(hypothesis, Stage::settled);
  return point;
}

}  // namespace

std::optional<Point> next_challenge(Theory& theory, PointMaker& maker, const PairCoverage& coverage,
                                    bool explored) {
  std::vector<Hypothesis*> open;
  for (Hypothesis& hypothesis : theory.hypotheses) {
    const bool busy = hypothesis.awaited && theory.trials.count < hypothesis.last_challenged + trials_awaited;
    if (hypothesis.stage != Stage::settled && !busy) open.push_back(&hypothesis);
  }
  // A rule that is wrong mostly falls at once. Bans come after, since what frees one may free all.
  std::ranges::stable_sort(open, {}, [](const Hypothesis* hypothesis) {
    return std::pair(hypothesis->stage, hypothesis->taboo.is_ban());
  });
  for (Hypothesis* hypothesis : open) {
    auto point = next_question(theory, *hypothesis, maker, coverage, explored);
    if (!point) continue;
    ++hypothesis->challenges;
    hypothesis->last_challenged = theory.trials.count;
    hypothesis->awaited = point;
    return point;
  }
  return std::nullopt;
}

std::optional<Point> challenge_again(const Theory& theory, Hypothesis& hypothesis, PointMaker& maker) {
  hypothesis.last_challenged = theory.trials.count;
  return Challenger(theory, hypothesis, maker).ask_in_new_context(true);
}

}  // namespace unrest
