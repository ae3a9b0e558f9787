#include "specs/pattern/plan.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/text/utf8.hpp"
#include "specs/pattern/matcher.hpp"
#include "specs/pattern/pcre_text.hpp"

namespace unrest::ecma {
namespace {

// Accented letters and beyond, which read better than the controls and signs just above ASCII.
constexpr Range readable_characters{0xc0, last_character};
// Where members of a Unicode property are looked for, with how many tries for a whole pattern.
constexpr Range probed_characters[] = {{0xc0, 0x4e40}, {0xa000, 0xac40}, {0x1f300, 0x1f640}, {0x80, 0xbf}};
constexpr std::size_t max_property_probes = 100'000;
constexpr char32_t probed_run_length = 24;

Palette palette_of(const Ranges& members) {
  Palette palette{.ascii = ascii_members(members)};
  if (members.empty() || members.back().last < 0x80) return palette;
  const Ranges readable = intersection(members, {readable_characters});
  palette.beyond =
      readable.empty() ? intersection(members, {{0x80, last_character}}).back() : readable.front();
  return palette;
}

bool accepts(const Matcher& matcher, char32_t character) {
  std::string text;
  append_character(text, character);
  return matcher.matches(text).value_or(false);
}

// Whatever stands before a ^ or after a $ has to be empty, as both .* in .*(^a$).* do.
void drop_outside_anchors(std::vector<Part>& parts) {
  const auto drop = [](Part& part) {
    if (part.length.min == 0 && part.length.max > 0 && !part.opens && !part.closes) part = {};
  };
  bool closed = false;
  for (Part& part : parts) {
    if (closed) drop(part);
    closed = closed || part.closes;
  }
  bool opened = false;
  for (Part& part : std::views::reverse(parts)) {
    if (opened) drop(part);
    opened = opened || part.opens;
  }
}

Part sequence_of(std::vector<Part> parts) {
  drop_outside_anchors(parts);
  Part sequence{.children = std::move(parts)};
  for (const Part& part : sequence.children) {
    sequence.length = sequence.length + part.length;
    sequence.opens = sequence.opens || part.opens;
    sequence.closes = sequence.closes || part.closes;
  }
  return sequence;
}

Part choice_of(std::vector<Part> branches) {
  Part choice{.kind = Kind::choice,
              .children = std::move(branches),
              .length = {unbounded, 0},
              .opens = true,
              .closes = true};
  for (const Part& branch : choice.children) {
    choice.length = {std::min(choice.length.min, branch.length.min),
                     std::max(choice.length.max, branch.length.max)};
    choice.opens = choice.opens && branch.opens;
    choice.closes = choice.closes && branch.closes;
  }
  return choice;
}

Part repeat_of(Part body, Extent count) {
  if (body.opens || body.closes || body.length.max == 0) {
    count = {std::min<std::size_t>(count.min, 1), std::min<std::size_t>(count.max, 1)};
  }
  Part repeat{.kind = Kind::repeat,
              .count = count,
              .length = body.length * count,
              .opens = body.opens && count.min > 0,
              .closes = body.closes && count.min > 0,
              .filler = body.kind == Kind::character && !body.palette.visible()};
  repeat.children.push_back(std::move(body));
  return repeat;
}

Part character_from(const Palette& palette) {
  // A set with no members makes its branch longer than any text.
  return {.kind = Kind::character,
          .palette = palette,
          .length = palette.empty() ? Extent{unbounded, unbounded} : Extent{1, 1}};
}

Part padded(const Part& part) {
  if (part.opens && part.closes) return part;
  if (part.kind == Kind::capture && part.children[0].kind == Kind::choice) return padded(part.children[0]);
  if (part.kind == Kind::choice) {
    std::vector<Part> branches;
    branches.reserve(part.children.size());
    for (const Part& branch : part.children) branches.push_back(padded(branch));
    return choice_of(std::move(branches));
  }
  Part padding = repeat_of(character_from(Palette::anything()), {0, unbounded});
  padding.filler = true;
  return part.closes ? sequence_of({padding, part}) : sequence_of({part, padding});
}

std::size_t free_runs_in(const Part& part) {
  if (part.kind == Kind::look_ahead || part.kind == Kind::look_behind) return 0;
  std::size_t runs = 0;
  for (const Part& child : part.children) {
    runs = part.kind == Kind::choice ? std::max(runs, free_runs_in(child)) : runs + free_runs_in(child);
  }
  return runs + (part.count.max - part.count.min > 1 && !part.filler ? 1 : 0);
}

class Planner {
 public:
  Part plan(const Node& node) {
    if (node.negated) return {};
    switch (node.kind) {
      case Kind::character: return character_from(palette_for(node.set));
      case Kind::sequence: return sequence_of(plan_children(node));
      case Kind::choice: return choice_of(plan_children(node));
      case Kind::repeat: return repeat_of(plan(node.children[0]), node.count);
      case Kind::capture: return plan_capture(node);
      case Kind::atomic: return plan(node.children[0]);
      case Kind::back_reference:
        return {.kind = node.kind, .group = node.group, .length = {0, longest_captures_[node.group]}};
      case Kind::text_start: return {.kind = node.kind, .opens = true};
      case Kind::text_end: return {.kind = node.kind, .closes = true};
      case Kind::word_boundary: return {};
      case Kind::look_ahead:
      case Kind::look_behind: return {.kind = node.kind, .children = plan_children(node)};
    }
    return {};
  }

 private:
  std::vector<Part> plan_children(const Node& node) {
    std::vector<Part> parts;
    parts.reserve(node.children.size());
    for (const Node& child : node.children) parts.push_back(plan(child));
    return parts;
  }

  Part plan_capture(const Node& node) {
    Part capture = sequence_of(plan_children(node));
    capture.kind = Kind::capture;
    capture.group = node.group;
    longest_captures_[node.group] = capture.length.max;
    return capture;
  }

  Palette palette_for(const CharacterSet& set) {
    if (set.properties.empty()) return palette_of(set.listed_members());
    const auto [known, is_new] = probed_palettes_.try_emplace(pcre_class(set));
    if (is_new) known->second = probe(set);
    return known->second;
  }

  // Only PCRE2 knows which characters have a property, so it is asked about them one by one.
  Palette probe(const CharacterSet& set) {
    const Result<Matcher> matcher = Matcher::compile(set);
    Palette palette;
    if (!matcher) return palette;
    for (char32_t character = 0; character < 0x80; ++character)
      palette.ascii[character] = accepts(*matcher, character);
    if (!palette.visible()) palette.beyond = first_run(*matcher);
    return palette;
  }

  std::optional<Range> first_run(const Matcher& matcher) {
    for (const Range range : probed_characters) {
      for (char32_t first = range.first; first <= range.last && ++probes_ < max_property_probes; ++first) {
        if (!accepts(matcher, first)) continue;
        char32_t last = first;
        while (last - first < probed_run_length && accepts(matcher, last + 1)) ++last;
        return Range{first, last};
      }
    }
    return std::nullopt;
  }

  std::map<std::size_t, std::size_t> longest_captures_;
  std::map<std::string, Palette> probed_palettes_;
  std::size_t probes_ = 0;
};

}  // namespace

AsciiSet ascii_members(const Ranges& ranges) {
  AsciiSet members;
  for (const Range range : ranges) {
    for (char32_t character = range.first; character <= range.last && character < 0x80; ++character) {
      members.set(character);
    }
  }
  return members;
}

Palette Palette::anything() {
  return {.ascii = ~AsciiSet(), .beyond = readable_characters};
}

bool Palette::visible() const {
  for (std::size_t character = '!'; character <= '~'; ++character) {
    if (ascii[character]) return true;
  }
  return false;
}

void Palette::narrow(const Palette& other) {
  ascii &= other.ascii;
  // A run is only a sample of its set. The shorter one more likely lies in both sets.
  const auto size = [](Range range) { return range.last - range.first; };
  if (beyond && (!other.beyond || size(*other.beyond) < size(*beyond))) beyond = other.beyond;
}

Plan plan_for(const Syntax& syntax) {
  Plan plan{.whole = Planner().plan(syntax.root)};
  plan.padded = padded(plan.whole);
  plan.free_runs = free_runs_in(plan.whole);
  return plan;
}

}  // namespace unrest::ecma
