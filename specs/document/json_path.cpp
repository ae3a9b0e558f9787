#include "specs/document/json_path.hpp"

#include <algorithm>

#include "core/json/pointer.hpp"

namespace unrest {
namespace {

class JsonPathSelection {
 public:
  using Matches = std::vector<JsonPathMatch>;

  JsonPathSelection(const Json& root, std::size_t& steps_left) : root_(root), steps_left_(steps_left) {}

  Matches select(const JsonPath& path, const Json& current) {
    Matches matches = {{path.relative ? &current : &root_, ""}};
    for (const JsonPath::Segment& segment : path.segments) {
      if (!spend(1)) break;
      Matches next;
      for (JsonPathMatch& match : matches) apply(segment, *match.value, match.pointer, next);
      matches = std::move(next);
    }
    return matches;
  }

 private:
  using Filter = JsonPath::Filter;

  bool spend(std::size_t steps) {
    steps_left_ -= std::min(steps, steps_left_);
    return steps_left_ > 0;
  }

  // `pointer` grows and shrinks in place, so that descending copies nothing.
  void apply(const JsonPath::Segment& segment, const Json& value, std::string& pointer, Matches& into) {
    if (!value.is_structured()) return;
    for (const auto& selector : segment.selectors) {
      if (!spend(1)) return;
      std::visit([&](const auto& kind) { pick(kind, {value, pointer, into}); }, selector);
    }
    if (!segment.descends) return;
    const std::size_t length = pointer.size();
    for (const auto& [step, child] : value.items()) {
      if (!spend(1)) return;
      if (!child.is_structured()) continue;
      pointer += pointer_to("", step);
      apply(segment, child, pointer, into);
      pointer.resize(length);
    }
  }

  struct Parent {
    const Json& value;
    const std::string& pointer;
    Matches& into;

    std::int64_t length() const { return static_cast<std::int64_t>(elements_of(value).size()); }
    std::int64_t from_start(std::int64_t index) const { return index < 0 ? length() + index : index; }
  };

  void add(const Parent& parent, std::string_view step, const Json& child) {
    // A match is paid for by the memory that it takes.
    constexpr std::size_t bytes_per_step = 8;
    if (spend((sizeof(JsonPathMatch) + parent.pointer.size() + step.size()) / bytes_per_step)) {
      parent.into.push_back({&child, pointer_to(parent.pointer, step)});
    }
  }

  void add_element(const Parent& parent, std::int64_t index) {
    if (index < 0 || index >= parent.length()) return;
    add(parent, std::to_string(index), parent.value[static_cast<std::size_t>(index)]);
  }

  void pick(const std::string& name, const Parent& parent) {
    if (const Json* child = find_member(parent.value, name)) add(parent, name, *child);
  }

  void pick(std::int64_t index, const Parent& parent) {
    // People write responses[200], and mean the name.
    if (parent.value.is_object()) return pick(std::to_string(index), parent);
    add_element(parent, parent.from_start(index));
  }

  void pick(JsonPath::Wildcard /*all*/, const Parent& parent) {
    for (const auto& [step, child] : parent.value.items()) add(parent, step, child);
  }

  void pick(const JsonPath::Slice& slice, const Parent& parent) {
    if (slice.step == 0) return;
    const bool forward = slice.step > 0;
    const std::int64_t lowest = forward ? 0 : -1;
    const std::int64_t highest = lowest + parent.length();
    const auto bound = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
      return given ? std::clamp(parent.from_start(*given), lowest, highest) : otherwise;
    };
    const std::int64_t start = bound(slice.start, forward ? lowest : highest);
    const std::int64_t end = bound(slice.end, forward ? highest : lowest);
    for (std::int64_t index = start; forward ? index < end : index > end; index += slice.step) {
      add_element(parent, index);
    }
  }

  void pick(const Filter& filter, const Parent& parent) {
    for (const auto& [step, child] : parent.value.items()) {
      if (holds(filter, child)) add(parent, step, child);
    }
  }

  bool holds(const Filter& filter, const Json& current) {
    if (!spend(1)) return false;
    const auto part_holds = [&](const Filter& part) { return holds(part, current); };
    switch (filter.kind) {
      case Filter::Kind::any: return std::ranges::any_of(filter.parts, part_holds);
      case Filter::Kind::all: return std::ranges::all_of(filter.parts, part_holds);
      case Filter::Kind::negation: return !part_holds(filter.parts[0]);
      case Filter::Kind::exists: return value_of(filter.operands[0], current) != nullptr;
      default:
        return compare(filter.kind, value_of(filter.operands[0], current),
                       value_of(filter.operands[1], current));
    }
  }

  // Null when the path selects nothing.
  const Json* value_of(const Filter::Operand& operand, const Json& current) {
    if (operand.literal) return &*operand.literal;
    const Matches matches = select(operand.path, current);
    return matches.empty() ? nullptr : matches[0].value;
  }

  static bool compare(Filter::Kind kind, const Json* left, const Json* right) {
    switch (kind) {
      case Filter::Kind::equal: return equal(left, right);
      case Filter::Kind::not_equal: return !equal(left, right);
      case Filter::Kind::less: return less(left, right);
      case Filter::Kind::less_or_equal: return less(left, right) || equal(left, right);
      case Filter::Kind::greater: return less(right, left);
      default: return less(right, left) || equal(left, right);
    }
  }

  static bool equal(const Json* a, const Json* b) {
    return a == b || (a != nullptr && b != nullptr && json_equal(*a, *b));
  }

  static bool less(const Json* a, const Json* b) {
    if (a == nullptr || b == nullptr) return false;
    if (a->is_number() && b->is_number()) return exact_number(*a) < exact_number(*b);
    return a->is_string() && b->is_string() && string_of(*a) < string_of(*b);
  }

  const Json& root_;
  std::size_t& steps_left_;
};

}  // namespace

std::optional<std::vector<JsonPathMatch>> select_json_path(const JsonPath& path, const Json& root,
                                                           std::size_t& steps_left) {
  std::vector<JsonPathMatch> matches = JsonPathSelection(root, steps_left).select(path, root);
  if (steps_left == 0) return std::nullopt;
  return matches;
}

}  // namespace unrest
