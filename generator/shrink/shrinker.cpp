#include "generator/shrink/shrinker.hpp"

#include <cmath>

#include "core/json/pointer.hpp"
#include "core/marker.hpp"
#include "core/text/text.hpp"
#include "generator/cases/value_rules.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/validate.hpp"
#include "specs/wire/verdict.hpp"

namespace unrest {
namespace {

// In steps of a pointer: "/body" has one, and "/query/limit" two.
constexpr std::size_t deepest_cut_input = 5;
constexpr std::size_t shrinking_passes = deepest_cut_input + 3;
// Every try puts a new marker in its place, so a write with this text is as unique as any other.
constexpr std::string_view plain_marker = "unrbbbbaaaa";
constexpr long double largest_plain_bound = 1e15;

Draft stand_in_draft(const Scene& scene, const std::vector<Capture>& marks) {
  return draft_of(scene, with_captures(scene.step.request, marks));
}

// The inputs that may be cut: none, unless encoding them gives the scene's own bytes, and none that holds a
// value of the user's.
std::vector<std::pair<Slot, Json>> open_inputs(const Scene& scene, const std::vector<Capture>& marks,
                                               const std::vector<ValueRule>& rules) {
  const Request request = with_captures(scene.step.request, marks);
  const Draft draft = draft_of(scene, request);
  const Request again = draft.encode(scene.base_url);
  std::vector<std::pair<Slot, Json>> inputs;
  if (again.url != request.url || again.body != request.body) return inputs;
  Inputs supplied = draft.inputs;
  Random any(0);
  const std::vector<std::string> fixed = apply_value_rules(rules, *scene.operation, supplied, "", any).fixed;
  for (Slot& slot : slots_of(*scene.operation, draft.inputs)) {
    const auto overlaps = [&](const std::string& pointer) {
      return (pointer + "/").starts_with(slot.pointer + "/") || slot.pointer.starts_with(pointer + "/");
    };
    if (std::ranges::any_of(fixed, overlaps)) continue;
    const Json& value = *find_at(draft.inputs.values, slot.pointer);
    // To some servers, a change that lacks an id is for everything.
    const bool aims = !draft.is_read() && draft.sent_method() != "POST" && !slot.in_body();
    if (!slot.in_path() && !aims) inputs.emplace_back(std::move(slot), value);
  }
  return inputs;
}

// It is how a resource is found again, and later steps may name the resource by it.
bool is_marked_write(const Scene& scene, const Json& value) {
  return !is_read_method(scene.step.request.method) && shows_any_marker(json_text(value));
}

// Whether a required field would still carry each marker of this value, once that is cut.
bool is_marked_anyway(const std::vector<std::pair<Slot, Json>>& inputs, const Slot& cut, const Json& value) {
  const std::vector<std::string> markers = markers_in(json_text(value));
  return !markers.empty() && std::ranges::all_of(markers, [&](const std::string& marker) {
    return std::ranges::any_of(inputs, [&](const auto& input) {
      const auto& [slot, held] = input;
      return slot.required && slot.is_body_field() && !slot.pointer.starts_with(cut.pointer + "/") &&
             carries_marker(held, marker);
    });
  });
}

std::optional<Json> bare_marker(const Slot& slot, const Json& value) {
  const std::vector<std::string> words = markers_in(value.is_string() ? string_of(value) : "");
  const bool fits = !words.empty() && fit_of(slot.declared, words.front(), Role::request) == Fit::yes;
  return fits ? std::optional(Json(words.front())) : std::nullopt;
}

std::optional<Json> plain_value(const Slot& slot, bool writes) {
  std::vector<Json> values = slot.shape.choices.value_or(
      std::vector<Json>{false, 1, 0, writes ? plain_marker : "a", "a", Json::array()});
  if (slot.shape.minimum && std::fabs(slot.shape.minimum->value) < largest_plain_bound)
    values.emplace_back(static_cast<std::int64_t>(slot.shape.minimum->value) + 1);
  const auto found = std::ranges::find_if(values, [&](const Json& value) {
    const bool may_clash = writes && value == "a" && may_have_to_be_unique(slot.shape, slot.name);
    return !may_clash && (type_of(value) & slot.shape.likely_types()) != 0 &&
           fit_of(slot.declared, value, Role::request) == Fit::yes;
  });
  return found != values.end() ? std::optional(*found) : std::nullopt;
}

bool is_no_less_valid(const Scene& before, const Scene& after, const std::vector<Capture>& captures) {
  const auto verdict_of = [&](const Scene& scene) {
    return judge_request(*scene.operation, with_captures(scene.step.request, captures), scene.base_url);
  };
  const Verdict was = verdict_of(before);
  const Verdict is = verdict_of(after);
  return is.validity < was.validity || (is.validity == was.validity && is.rule == was.rule);
}

Request with_variables(Request request, const std::vector<Capture>& marks) {
  for (const Capture& mark : marks) {
    const auto named = [&](const std::string& text) {
      return replace_all(text, mark.value, "${" + mark.variable + "}");
    };
    request.url = named(request.url);
    if (request.body) request.body = named(*request.body);
    for (const auto& [name, value] : std::exchange(request.headers, {}))
      request.headers.add(name, named(value));
  }
  return request;
}

bool is_named_in(const Script& script, const Capture& capture) {
  return std::ranges::any_of(script,
                             [&](const Scene& scene) { return names_capture(scene.step.request, capture); });
}

bool holds_id(std::string_view name, const Json& value, const std::vector<Capture>& captures) {
  if (is_id_name(name) || std::ranges::find(captures, plain_text(value), &Capture::value) != captures.end())
    return true;
  return std::ranges::any_of(
             members_of(value),
             [&](const auto& field) { return holds_id(field.first, field.second, captures); }) ||
         std::ranges::any_of(elements_of(value),
                             [&](const Json& item) { return holds_id(name, item, captures); });
}

}  // namespace

std::optional<Script> Shrinker::next() {
  while (!waiting_.empty() || pass_ < shrinking_passes) {
    if (waiting_.empty()) {
      base_ = with_cuts(std::exchange(kept_, {})).value_or(base_);
      if (Cuts cuts = cuts_of_pass(pass_++); !cuts.empty()) waiting_.push_back(std::move(cuts));
      continue;
    }
    trying_ = std::move(waiting_.back());
    waiting_.pop_back();
    if (auto script = with_cuts(trying_)) return script;
    halve(trying_);
  }
  return std::nullopt;
}

void Shrinker::take(Effect effect) {
  if (effect == Effect::still_fails) {
    kept_.insert(kept_.end(), trying_.begin(), trying_.end());
    return;
  }
  halve(trying_);
  if (effect != Effect::passes || trying_.size() > 1) return;
  // An input of what the check looks at says most, and an input of a set-up step least.
  const Cut& cut = trying_.front();
  const int weight = cut.edit.pointer.empty() ? 2 : is_decisive(cut.scene) ? 3 : 1;
  if (weight >= trigger_.weight) trigger_ = {weight, base_[cut.scene].operation, cut.edit.pointer};
}

void Shrinker::halve(const Cuts& cuts) {
  if (cuts.size() < 2) return;
  const auto middle = cuts.begin() + std::ssize(cuts) / 2;
  waiting_.emplace_back(middle, cuts.end());
  waiting_.emplace_back(cuts.begin(), middle);
}

Shrinker::Cuts Shrinker::cuts_of_pass(std::size_t pass) const {
  if (pass == 0) return idle_scenes(false);
  if (pass <= deepest_cut_input) return optional_inputs(static_cast<std::ptrdiff_t>(pass));
  // What only an optional input named is of no more use.
  return pass == deepest_cut_input + 1 ? idle_scenes(true) : plainer_values();
}

Shrinker::Cuts Shrinker::idle_scenes(bool creating) const {
  Cuts cuts;
  // From the last, since what only an idle scene names is idle too.
  Script rest = base_;
  for (std::size_t i = base_.size() - std::min(decisive_, base_.size()); i-- > 0;) {
    const Step& step = base_[i].step;
    // The first to hold a marker makes what later paths name by it.
    const auto names_anew = [&](const std::string& marker) {
      const auto holds = [&](const Scene& scene) {
        return contains(lower(scene.step.request.url + scene.step.request.body.value_or("")), marker);
      };
      return &*std::ranges::find_if(base_, holds) == &base_[i] &&
             contains(base_.back().step.request.url, marker);
    };
    const bool needed =
        std::ranges::any_of(step.captures,
                            [&](const Capture& capture) { return is_named_in(rest, capture); }) ||
        std::ranges::any_of(markers_in(step.request.url + step.request.body.value_or("")), names_anew);
    if (needed || step.captures.empty() == creating) continue;
    cuts.insert(cuts.begin(), {i});
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return cuts;
}

Shrinker::Cuts Shrinker::optional_inputs(std::ptrdiff_t depth) const {
  const std::vector<Capture> marks = stand_ins(captures_of(base_));
  Cuts cuts;
  for (std::size_t i = 0; i < base_.size(); ++i) {
    const auto inputs = open_inputs(base_[i], marks, *rules_);
    for (const auto& [slot, value] : inputs) {
      // Without its id, a write may apply to everything.
      const bool aims_write =
          !is_read_method(base_[i].step.request.method) && holds_id(slot.name, value, marks);
      const bool marks_write = is_marked_write(base_[i], value) && !is_marked_anyway(inputs, slot, value);
      if (!slot.required && !aims_write && !marks_write && std::ranges::count(slot.pointer, '/') == depth)
        cuts.push_back({i, {slot.pointer}});
    }
  }
  return cuts;
}

Shrinker::Cuts Shrinker::plainer_values() const {
  const std::vector<Capture> marks = stand_ins(captures_of(base_));
  Cuts cuts;
  for (std::size_t i = base_.size() - std::min(decisive_, base_.size()); i < base_.size(); ++i) {
    for (const auto& [slot, value] : open_inputs(base_[i], marks, *rules_)) {
      const bool captured = std::ranges::find(marks, plain_text(value), &Capture::value) != marks.end();
      if (captured || is_id_name(slot.name) ||
          (value.is_structured() && (type_of(value) & slot.shape.types) != 0))
        continue;
      const bool marked = is_marked_write(base_[i], value);
      if (marked && i + 1 < base_.size()) continue;
      const auto plain = marked ? bare_marker(slot, value)
                                : plain_value(slot, !is_read_method(base_[i].step.request.method));
      if (plain && !json_equal(*plain, value)) cuts.push_back({i, {slot.pointer, plain}});
    }
  }
  return cuts;
}

std::optional<Script> Shrinker::with_cuts(Cuts cuts) const {
  // Cuts are kept in the order that they were listed in. Made from the last, none moves one still to come.
  cuts.insert(cuts.begin(), kept_.begin(), kept_.end());
  std::ranges::reverse(cuts);
  const std::vector<Capture> captures = captures_of(base_);
  const std::vector<Capture> marks = stand_ins(captures);
  Script script;
  for (std::size_t i = 0; i < base_.size(); ++i) {
    const auto first = std::ranges::find(cuts, i, &Cut::scene);
    if (first != cuts.end() && first->edit.pointer.empty()) continue;
    Scene& scene = script.emplace_back(base_[i]);
    if (first == cuts.end()) continue;
    Draft draft = stand_in_draft(scene, marks);
    for (const Cut& cut : cuts) {
      if (cut.scene == i) apply_edit(draft.inputs.values, cut.edit, nullptr);
    }
    scene.step.request = with_variables(draft.encode(scene.base_url), marks);
    if (!is_no_less_valid(base_[i], scene, captures)) return std::nullopt;
  }
  const std::vector<Capture> left = captures_of(script);
  const auto is_lost = [&](const Capture& capture) {
    return !has(left, capture) && is_named_in(script, capture);
  };
  return std::ranges::any_of(captures, is_lost) ? std::nullopt : std::optional(std::move(script));
}

std::string Shrinker::trigger() const {
  if (trigger_.operation == nullptr) return "";
  if (trigger_.pointer.empty()) return "after " + trigger_.operation->name;
  const Script least = with_cuts({}).value_or(base_);
  for (auto scene = least.rbegin(); scene != least.rend(); ++scene) {
    if (scene->operation != trigger_.operation) continue;
    const Draft draft = stand_in_draft(*scene, captures_of(least));
    const Json* value = find_at(draft.inputs.values, trigger_.pointer);
    if (value == nullptr) continue;
    return describe_input(trigger_.pointer) +
           (scene == least.rbegin() ? "" : " of " + scene->operation->name) + " is " + json_text(*value);
  }
  return "";
}

}  // namespace unrest
