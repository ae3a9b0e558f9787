#include "bots/replayer/relation_ruling.hpp"

#include "core/text/text.hpp"
#include "oracle/relations/fields.hpp"
#include "oracle/relations/lists.hpp"
#include "oracle/relations/page_walk.hpp"

namespace unrest {
namespace {

constexpr std::string_view before_breach = " does not hold: ";

using RelationTrials = std::vector<RelationTrial>;

Ruling rule_by_trials(const Fault& fault, const RelationTrials& trials) {
  const std::string expression(cut(fault.message, before_breach).first);
  const auto trial = std::ranges::find(trials, expression, &RelationTrial::expression);
  if (trial == trials.end())
    return {Ruling::Kind::unsure, {"", "today's data shows nothing of " + expression, "run fuzz again"}};
  if (trial->held()) return {Ruling::Kind::passed};
  return {Ruling::Kind::shown, {"", expression + std::string(before_breach) + trial->breach}};
}

template <RelationTrials (*observe)(const Change&)>
Ruling rule_on_write(const Fault& fault, const Transcript& transcript, const ResourceModel& model) {
  for (const Played& played : std::span(transcript.scenes).last(2)) {
    if (!played.outcome.response.succeeded()) return {Ruling::Kind::unsure, unexpected_answer(played)};
  }
  return rule_by_trials(fault, observe(change_in(transcript, model)));
}

// The reads of one list in a transcript. The first is the baseline of the others.
class ListReads {
 public:
  ListReads(std::span<const Played> reads, const ResourceModel& model)
      : reads_(reads), list_(*reads.front().casting.sent.operation), controls_(controls_of(list_)) {
    const std::vector<Yield>& yields = model.part_of(list_).yields;
    if (!yields.empty()) noun_ = yields.front().kind->noun;
  }

  RelationTrials trials() const {
    const std::optional<Listing> whole = listing_of(reads_.front());
    const auto baseline = whole ? Baseline::of(*whole, noun_, size_of(reads_.front())) : std::nullopt;
    if (!baseline) return {};
    if (reads_.back().casting.sent.operation != &list_) return of_item(*baseline);
    RelationTrials trials = of_parameters(*baseline);
    if (const auto trial = of_pages(*baseline)) trials.push_back(*trial);
    return trials;
  }

 private:
  std::optional<Listing> listing_of(const Played& read) const {
    return listing_in(read.outcome.response, read.outcome.body, noun_, controls_);
  }

  std::optional<std::size_t> size_of(const Played& read) const {
    const Json* size = controls_.size != nullptr ? read.casting.sent.inputs.find(*controls_.size) : nullptr;
    return size != nullptr && size->is_number() ? std::optional(size->get<std::size_t>()) : std::nullopt;
  }

  RelationTrials of_item(const Baseline& baseline) const {
    const Json& read = reads_.back().outcome.resource(noun_);
    for (const Json& item : baseline.items()) {
      if (baseline.id_of(item) == baseline.id_of(read))
        return observe_agreement(*reads_.back().casting.sent.operation, item, read);
    }
    return {};
  }

  RelationTrials of_parameters(const Baseline& baseline) const {
    const std::optional<Listing> last = listing_of(reads_.back());
    RelationTrials trials;
    for (const Parameter& parameter : list_.parameters) {
      const Json* value = reads_.back().casting.sent.inputs.find(parameter);
      if (!last || value == nullptr || reads_.front().casting.sent.inputs.find(parameter) != nullptr)
        continue;
      if (has(controls_.sorts, &parameter)) {
        std::ranges::move(observe_sort(baseline, parameter, *value, *last), std::back_inserter(trials));
      } else if (const auto trial = observe_filter(baseline, parameter, *value, *last)) {
        trials.push_back(*trial);
      }
    }
    return trials;
  }

  // Nothing unless the walk asks for just the pages that were read, and ends at the last or sooner in a
  // breach.
  std::optional<RelationTrial> of_pages(const Baseline& baseline) const {
    const auto size = size_of(reads_.back());
    if (!controls_.paging || !size || *size == 0) return std::nullopt;
    PageWalk walk(baseline, controls_, *size);
    for (const Played& read : reads_.subspan(1)) {
      if (walk.next().is_null()) return walk.trial() && !walk.trial()->held() ? walk.trial() : std::nullopt;
      const std::optional<Listing> page = listing_of(read);
      const auto was_asked = [&](const auto& wanted) {
        return json_equal(member(member(read.casting.sent.inputs.values, "query"), wanted.first),
                          wanted.second);
      };
      if (!page || !std::ranges::all_of(members_of(walk.next()), was_asked)) return std::nullopt;
      walk.take(*page);
    }
    // A walk that wants more has found nothing wrong with the page at which it broke before.
    return walk.next().is_null() ? walk.trial() : RelationTrial{walk.expression()};
  }

  std::span<const Played> reads_;
  const Operation& list_;
  ListControls controls_;
  std::string noun_;
};

Ruling rule_on_list(const Fault& fault, const Transcript& transcript, const ResourceModel& model) {
  std::vector<Played> reads;
  std::ranges::copy_if(transcript.scenes, std::back_inserter(reads),
                       [](const Played& played) { return played.casting.sent.is_read(); });
  const Played& last = transcript.scenes.back();
  if (reads.size() < 2 || !last.outcome.response.succeeded())
    return {Ruling::Kind::unsure, unexpected_answer(last)};
  return rule_by_trials(fault, ListReads(reads, model).trials());
}

}  // namespace

Staging staging_of_relation(const Fault& fault) {
  if (fault.message.starts_with("relation.reads_back("))
    return {.rule = rule_on_write<observe_creation>, .decisive = 2, .follows_write = true};
  if (fault.message.starts_with("relation.keeps(")) {
    return {.rule = rule_on_write<observe_patch>,
            .decisive = 2,
            .control = Staging::Control::before_write,
            .follows_write = true};
  }
  return {.rule = rule_on_list, .decisive = fault.steps.size()};
}

}  // namespace unrest
