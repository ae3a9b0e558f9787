#include "specs/pattern/draft.hpp"

#include <algorithm>
#include <map>

#include "core/text/utf8.hpp"

namespace unrest::ecma {
namespace {

// Past so many characters, repeats take their least count, lest nested ones multiply.
constexpr std::size_t ample_length = 64;
// A range of counts up to this wide is a choice that the author made, and all of it is used.
constexpr std::size_t narrow_counts = 4;
constexpr std::size_t max_look_tries = 12;
constexpr char32_t max_run_offset = 23;

constexpr Extent any_length{0, unbounded};

// One position of the text. It stays a set until the end, so that a look-ahead and the part after it
// can both have their say.
struct Cell {
  Palette palette = Palette::anything();
  std::optional<std::size_t> copy_of;  // an earlier position, for a back-reference
};

// Each `write` is told the length of what will follow, and keeps the total within reach.
class Draft {
 public:
  Draft(Extent length, const Manner& manner, Random& random, std::size_t& work)
      : total_(length), manner_(manner), random_(random), work_(work) {}

  bool write(const Part& part, Extent after) {
    if (!spend(1) || !fits(part, after)) return false;
    if (part.closes) after = {};
    switch (part.kind) {
      case Kind::character: return write_character(part.palette);
      case Kind::sequence: return write_sequence(part, after);
      case Kind::choice: return write_choice(part, after);
      case Kind::repeat: return write_repeat(part, after);
      case Kind::capture: return write_capture(part, after);
      case Kind::back_reference: return write_copy(captures_[part.group]);
      case Kind::text_end: total_ = {at_, at_}; return true;
      case Kind::look_ahead: return !manner_.heeds_looks || write_ahead(part.children[0], after);
      case Kind::look_behind: return !manner_.heeds_looks || write_behind(part.children[0]);
      default: return true;
    }
  }

  const std::vector<Cell>& cells() const { return cells_; }

 private:
  struct Stretch {
    std::size_t start = 0;
    std::size_t end = 0;
  };

  bool spend(std::size_t steps) {
    work_ = minus(work_, steps);
    return work_ > 0;
  }

  // The lengths that the next part may have.
  Extent room(Extent after) const {
    return {minus(total_.min, plus(at_, after.max)), minus(total_.max, plus(at_, after.min))};
  }

  bool fits(const Part& part, Extent after) const {
    if ((part.opens && at_ > 0) || (part.closes && after.min > 0)) return false;
    const Extent allowed = room(part.closes ? Extent{} : after);
    return part.length.min <= allowed.max && part.length.max >= allowed.min;
  }

  bool write_character(const Palette& palette) {
    if (at_ == cells_.size()) cells_.emplace_back();
    Palette& own = cells_[at_++].palette;
    own.narrow(palette);
    return !own.empty();
  }

  bool write_sequence(const Part& sequence, Extent after) {
    const std::vector<Part>& parts = sequence.children;
    if (!spend(parts.size())) return false;
    std::vector<Extent> following(parts.size(), after);
    for (std::size_t i = parts.size(); i > 1; --i) following[i - 2] = following[i - 1] + parts[i - 1].length;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (!write(parts[i], following[i])) return false;
    }
    return true;
  }

  bool write_choice(const Part& choice, Extent after) {
    std::vector<const Part*> fitting;
    for (const Part& branch : choice.children) {
      if (fits(branch, after)) fitting.push_back(&branch);
    }
    if (!spend(choice.children.size()) || fitting.empty()) return false;
    return write(manner_.branch ? *fitting[*manner_.branch % fitting.size()] : *random_.pick(fitting), after);
  }

  bool write_repeat(const Part& repeat, Extent after) {
    const Part& body = repeat.children[0];
    const Extent allowed = room(after);
    Extent counts = repeat.count;
    if (allowed.min > 0) counts.min = std::max(counts.min, (allowed.min - 1) / body.length.max + 1);
    if (body.length.min > 0) counts.max = std::min(counts.max, allowed.max / body.length.min);
    if (counts.min > counts.max) return false;
    for (std::size_t left = choose_count(repeat, counts); left > 0; --left) {
      if (!write(body, after + body.length * Extent{left - 1, left - 1})) return false;
    }
    return true;
  }

  std::size_t choose_count(const Part& repeat, Extent counts) {
    if (repeat.filler) return counts.min;
    const auto up_to = [&](std::size_t more) {
      return counts.min + random_.below(std::min(counts.max - counts.min, more) + 1);
    };
    if (repeat.count.max - repeat.count.min <= narrow_counts) return up_to(narrow_counts);
    if (at_ > ample_length + total_.min) return counts.min;
    if (repeat.children[0].length.max > 1) return up_to(2);
    if (looking_) return up_to(random_.below(manner_.run.max + 1));
    const std::size_t run = manner_.run.min + random_.below(manner_.run.max - manner_.run.min + 1);
    return run < counts.min ? up_to(narrow_counts) : std::min(run, counts.max);
  }

  bool write_capture(const Part& capture, Extent after) {
    const std::size_t start = at_;
    if (!write(capture.children[0], after)) return false;
    captures_[capture.group] = {start, at_};
    return true;
  }

  bool write_copy(Stretch original) {
    if (!spend(original.end - original.start)) return false;
    // A group inside a look-ahead may have captured the very positions that come next.
    for (std::size_t from = original.start; from < original.end; ++from) {
      const Palette palette = cells_[from].palette;
      if (!write_character(palette)) return false;
      if (from + 1 >= at_) continue;
      cells_[from].palette = cells_[at_ - 1].palette;
      cells_[at_ - 1].copy_of = from;
    }
    return true;
  }

  // Writes an instance of the body and steps back. It may clash with an earlier look-ahead's.
  bool write_ahead(const Part& body, Extent after) {
    const std::size_t start = at_;
    const Extent total{std::max(total_.min, plus(at_, after.min)), total_.max};
    const std::vector<Cell> cells = cells_;
    const auto captures = captures_;
    const bool was_looking = std::exchange(looking_, true);
    for (std::size_t tries = 0; tries < max_look_tries && spend(cells.size() + captures.size() + 1);
         ++tries) {
      total_ = total;
      if (write(body, any_length)) {
        total_.min = std::max(total_.min, at_);
        at_ = start;
        looking_ = was_looking;
        return true;
      }
      at_ = start;
      cells_ = cells;
      captures_ = captures;
    }
    return false;
  }

  // At the start of the text there is nothing to look back on, so the body is written out.
  bool write_behind(const Part& body) {
    if (at_ == 0) return write(body, any_length);
    const std::size_t end = at_;
    at_ = minus(at_, random_.chance(0.5) ? body.length.min : body.length.max);
    return write(body, any_length) && at_ == end;
  }

  std::vector<Cell> cells_;
  std::map<std::size_t, Stretch> captures_;
  std::size_t at_ = 0;
  Extent total_;
  bool looking_ = false;
  const Manner& manner_;
  Random& random_;
  std::size_t& work_;
};

// Settles each cell on one character, the plainest kind that it allows.
class Painter {
 public:
  Painter(const AsciiSet& preferred, Random& random)
      : tiers_{preferred, ascii_members({{'0', '9'}, {'A', 'Z'}, {'a', 'z'}}), ascii_members({{'!', '~'}}),
               ascii_members({{' ', ' '}})},
        random_(random) {}

  std::string paint(const std::vector<Cell>& cells) {
    std::u32string characters;
    for (const Cell& cell : cells)
      characters += cell.copy_of ? characters[*cell.copy_of] : choose(cell.palette);
    std::string text;
    for (const char32_t character : characters) append_character(text, character);
    return text;
  }

 private:
  char32_t choose(const Palette& palette) {
    for (const AsciiSet& tier : tiers_) {
      if ((palette.ascii & tier).any()) return choose(palette.ascii & tier);
    }
    if (!palette.beyond) return choose(palette.ascii);
    const auto [first, last] = *palette.beyond;
    return first + static_cast<char32_t>(random_.below(std::min<char32_t>(last - first, max_run_offset) + 1));
  }

  char32_t choose(const AsciiSet& set) {
    if (set != listed_set_) {
      listed_set_ = set;
      listed_.clear();
      for (char32_t character = 0; character < set.size(); ++character) {
        if (set[character]) listed_ += character;
      }
    }
    return random_.pick(listed_);
  }

  std::vector<AsciiSet> tiers_;
  Random& random_;
  AsciiSet listed_set_;  // neighbouring cells mostly have the same one
  std::u32string listed_;
};

}  // namespace

std::optional<std::string> draft_text(const Part& part, Extent length, const Manner& manner, Random& random,
                                      std::size_t& work) {
  if (part.opens && part.closes) length.max = std::min(length.max, part.length.max);
  Draft draft(length, manner, random, work);
  if (!draft.write(part, {})) return std::nullopt;
  if (draft.cells().size() < length.min || draft.cells().size() > length.max) return std::nullopt;
  return Painter(manner.preferred, random).paint(draft.cells());
}

}  // namespace unrest::ecma
