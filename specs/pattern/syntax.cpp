#include "specs/pattern/syntax.hpp"

#include "core/text/text.hpp"
#include "specs/pattern/scanner.hpp"

namespace unrest::ecma {
namespace {

struct Flags {
  bool ignore_case = false;
  bool multiline = false;
  bool dot_all = false;

  void set(char letter, bool value) {
    if (letter == 'i') ignore_case = value;
    if (letter == 'm') multiline = value;
    if (letter == 's') dot_all = value;
  }
};

// One for each capture, in order; empty for one without a name.
using GroupNames = std::vector<std::string_view>;

Node parent_of(Node child, Kind kind, bool negated = false) {
  Node parent{.kind = kind, .negated = negated};
  parent.children.push_back(std::move(child));
  return parent;
}

Node unwrapped(Node list) {
  if (list.children.size() == 1) return std::move(list.children.front());
  return list;
}

// ^ or $ in multiline mode: on that side there is nothing but a line end.
Node line_edge(Kind side) {
  return parent_of({.kind = Kind::character, .set = {.ranges = complement(line_ends())}}, side, true);
}

// Patterns written for UTF-16 spell emoji as \uD83D[\uDE00-\uDE4F].
void append_term(Node& sequence, Node term) {
  std::vector<Node>& terms = sequence.children;
  if (terms.empty() || !terms.back().set.lies_within(high_surrogates) ||
      !term.set.lies_within(low_surrogates)) {
    terms.push_back(std::move(term));
    return;
  }
  Ranges joined;
  for (const Range highs : terms.back().set.ranges) {
    for (const Range lows : term.set.ranges) {
      for (char32_t high = highs.first; high <= highs.last; ++high) {
        joined.push_back({join_surrogates(high, lows.first), join_surrogates(high, lows.last)});
      }
    }
  }
  terms.back().set.ranges = merged(std::move(joined));
}

class Parser {
 public:
  // A reference may come before its group, so a first reading, without `all_groups`, finds the groups.
  Parser(std::string_view source, Flags flags, const GroupNames* all_groups)
      : scanner_(source), flags_(flags), all_groups_(all_groups) {}

  Syntax read() {
    Node root = read_choice();
    if (!scanner_.done()) scanner_.fail("a ) closes nothing", "remove or escape it");
    return {.root = std::move(root), .refers_back = refers_back_, .standard = scanner_.standard()};
  }

  const GroupNames& groups() const { return groups_; }

 private:
  Node read_choice() {
    Node choice{.kind = Kind::choice};
    choice.children.push_back(read_sequence());
    while (scanner_.take("|")) choice.children.push_back(read_sequence());
    return unwrapped(std::move(choice));
  }

  Node read_sequence() {
    Node sequence;
    while (!scanner_.done() && !scanner_.sees("|") && !scanner_.sees(")")) append_term(sequence, read_term());
    return unwrapped(std::move(sequence));
  }

  Node read_term() {
    if (scanner_.take_quantifier()) scanner_.fail("there is nothing to repeat", "escape the quantifier");
    Node atom = read_atom();
    const std::optional<Extent> count = scanner_.take_quantifier();
    if (!count) return atom;
    if (atom.kind == Kind::text_start || atom.kind == Kind::text_end) scanner_.note_foreign();
    Node repeat = parent_of(std::move(atom), Kind::repeat);
    repeat.count = *count;
    if (scanner_.take_foreign("+")) return parent_of(std::move(repeat), Kind::atomic);
    repeat.lazy = scanner_.take("?");
    return repeat;
  }

  Node read_atom() {
    if (scanner_.take("^")) return flags_.multiline ? line_edge(Kind::look_behind) : Node{Kind::text_start};
    if (scanner_.take("$")) return flags_.multiline ? line_edge(Kind::look_ahead) : Node{Kind::text_end};
    if (scanner_.take(".")) return character({.ranges = complement(flags_.dot_all ? Ranges{} : line_ends())});
    if (scanner_.take("[")) return character(scanner_.take_class());
    if (scanner_.take("(")) return read_group();
    if (scanner_.take("\\")) return read_escape();
    if (scanner_.sees("{") || scanner_.sees("}") || scanner_.sees("]")) scanner_.note_foreign();
    return character(CharacterSet::of(scanner_.take_character()));
  }

  Node read_escape() {
    if (scanner_.take("b")) return {.kind = Kind::word_boundary};
    if (scanner_.take("B")) return {.kind = Kind::word_boundary, .negated = true};
    if (scanner_.take_foreign("A")) return {.kind = Kind::text_start};
    if (scanner_.take_foreign("z") || scanner_.take_foreign("Z")) return {.kind = Kind::text_end};
    if (scanner_.take_foreign("Q")) return literal(scanner_.take_until("\\E"));
    if (scanner_.take("k<")) return reference_to(scanner_.take_until(">"));
    for (const std::string letter : {"G", "K", "R", "X"}) {
      if (scanner_.sees(letter)) scanner_.fail("\\" + letter + " is not supported", "use ECMA-262 syntax");
    }
    const auto group = scanner_.take_group_number(all_groups_ ? all_groups_->size() : unbounded);
    return group ? reference_to(*group) : character(scanner_.take_escape());
  }

  Node read_group() {
    if (!scanner_.take("?")) return read_capture("");
    if (scanner_.take(":")) return read_body(flags_);
    if (scanner_.take("=")) return parent_of(read_body(flags_), Kind::look_ahead);
    if (scanner_.take("!")) return parent_of(read_body(flags_), Kind::look_ahead, true);
    if (scanner_.take("<=")) return parent_of(read_body(flags_), Kind::look_behind);
    if (scanner_.take("<!")) return parent_of(read_body(flags_), Kind::look_behind, true);
    if (scanner_.take("<") || scanner_.take_foreign("P<")) return read_capture(scanner_.take_until(">"));
    if (scanner_.take_foreign("P=")) return reference_to(scanner_.take_until(")"));
    if (scanner_.take_foreign(">")) return parent_of(read_body(flags_), Kind::atomic);
    if (!scanner_.take_foreign("#")) return read_flag_group();
    scanner_.take_until(")");
    return {};
  }

  // "(?i)" holds to the end of the enclosing group, and "(?i:…)" for its own body.
  Node read_flag_group() {
    scanner_.note_foreign();
    Flags flags = flags_;
    for (bool value = true; !scanner_.take(":");) {
      if (scanner_.take(")")) {
        flags_ = flags;
        return {};
      }
      const std::string_view letter = scanner_.rest().substr(0, 1);
      if (!is_one_of(letter, {"i", "m", "s", "u", "-"})) {
        scanner_.fail("this kind of group is not supported", "use ECMA-262 syntax");
      }
      scanner_.take(letter);
      value = value && letter != "-";
      flags.set(letter[0], value);
    }
    return read_body(flags);
  }

  Node read_capture(std::string_view name) {
    groups_.push_back(name);
    const std::size_t group = groups_.size();
    Node capture = parent_of(read_body(flags_), Kind::capture);
    capture.group = group;
    return capture;
  }

  Node read_body(Flags flags) {
    if (++depth_ > max_group_depth) {
      scanner_.fail("groups nest more than " + std::to_string(max_group_depth) + " deep",
                    "flatten the pattern");
    }
    const Flags outer = std::exchange(flags_, flags);
    Node body = read_choice();
    if (!scanner_.take(")")) scanner_.fail("a ) is missing", "add it");
    flags_ = outer;
    --depth_;
    return body;
  }

  Node reference_to(std::string_view name) {
    if (!all_groups_) return {};
    const auto found = std::ranges::find(*all_groups_, name);
    if (name.empty() || found == all_groups_->end()) {
      scanner_.fail("no group is named " + printable(shorten(name, 40)), "correct the reference");
    }
    return reference_to(static_cast<std::size_t>(found - all_groups_->begin()) + 1);
  }

  Node reference_to(std::size_t group) {
    refers_back_ = true;
    return {.kind = Kind::back_reference, .group = group, .ignore_case = flags_.ignore_case};
  }

  Node character(CharacterSet set) const {
    return {.kind = Kind::character, .set = std::move(set), .ignore_case = flags_.ignore_case};
  }

  Node literal(std::string_view text) const {
    Node sequence;
    for (Scanner quoted(text); !quoted.done();) {
      sequence.children.push_back(character(CharacterSet::of(quoted.take_character())));
    }
    return sequence;
  }

  Scanner scanner_;
  Flags flags_;
  const GroupNames* all_groups_;
  GroupNames groups_;
  std::size_t depth_ = 0;
  bool refers_back_ = false;
};

// Read literally, /^abc$/i can match nothing, so its slashes are JavaScript's delimiters. Without an
// anchor they may be part of a path.
std::pair<std::string_view, Flags> without_delimiters(std::string_view source) {
  const std::size_t close = source.rfind('/');
  if (!source.starts_with('/') || close == 0) return {source, {}};
  const std::string_view body = source.substr(1, close - 1);
  const std::string_view letters = source.substr(close + 1);
  const bool anchored =
      body.starts_with('^') || body.starts_with("\\A") || (body.ends_with('$') && !body.ends_with("\\$"));
  if (!anchored || letters.find_first_not_of("gimsu") != std::string_view::npos) return {source, {}};
  Flags flags;
  for (const char letter : letters) flags.set(letter, true);
  return {body, flags};
}

}  // namespace

Result<Syntax> parse(std::string_view source) {
  if (source.size() > max_pattern_bytes) {
    return Problem{.message = "the pattern is longer than " + counted(max_pattern_bytes, "byte"),
                   .remedy = "shorten it"};
  }
  const auto [body, flags] = without_delimiters(source);
  try {
    Parser survey(body, flags, nullptr);
    survey.read();
    return Parser(body, flags, &survey.groups()).read();
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
}

}  // namespace unrest::ecma
