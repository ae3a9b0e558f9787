#include "specs/pattern/pcre_text.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/text/text.hpp"

namespace unrest::ecma {
namespace {

// A repeat beyond this may read much text in what PCRE2 counts as one step.
constexpr std::size_t long_repeat = 256;

std::string pcre_character(char32_t character) {
  if (character < 0x80 && is_alphanumeric(static_cast<char>(character)))
    return {static_cast<char>(character)};
  return fmt::format("\\x{{{:x}}}", static_cast<std::uint32_t>(character));
}

bool reads_far(const Node& node) {
  return node.count.max > long_repeat || std::ranges::any_of(node.children, reads_far);
}

class PcrePrinter {
 public:
  PcrePrinter(bool captures, std::size_t max_group_count)
      : captures_(captures), max_group_count_(max_group_count) {}

  // PCRE2's own search starts its step count afresh at each position, so it would have no limit.
  PcreText print_search(const Node& root) {
    std::vector<std::string> branches;
    for (const Node& branch : parts_of(root, Kind::choice)) branches.push_back(search_for(branch));
    return {.text = join(branches, "|"), .exact_up_to = exact_up_to_};
  }

 private:
  static std::span<const Node> parts_of(const Node& node, Kind list) {
    return node.kind == list ? std::span(node.children) : std::span(&node, 1);
  }

  std::string search_for(const Node& branch) {
    const std::span<const Node> terms = parts_of(branch, Kind::sequence);
    if (terms.empty()) return "";
    const Node& first = terms.front();
    if (first.kind == Kind::text_start) return print_all(terms);
    // A search finds a+b wherever it finds ab, and the latter takes linear time.
    const bool trims = first.kind == Kind::repeat && first.children[0].kind == Kind::character;
    const std::string start = trims ? print_repeat(first, {first.count.min, first.count.min}) : print(first);
    return "(?s:.*?)" + start + print_all(terms.subspan(1));
  }

  std::string print(const Node& node) {
    switch (node.kind) {
      case Kind::character: return with_case(node, pcre_class(node.set));
      case Kind::sequence: return print_all(node.children);
      case Kind::choice: return "(?:" + print_branches(node, "") + ")";
      case Kind::repeat: return print_repeat(node, node.count);
      case Kind::capture: return captures_ ? "(" + print(node.children[0]) + ")" : print(node.children[0]);
      case Kind::atomic: return print_closed("(?>", node.children[0]);
      case Kind::back_reference: return with_case(node, fmt::format("\\g{{{}}}", node.group));
      case Kind::text_start: return "\\A";
      case Kind::text_end: return "\\z";
      case Kind::word_boundary: return node.negated ? "\\B" : "\\b";
      case Kind::look_ahead: return print_closed(node.negated ? "(?!" : "(?=", node.children[0]);
      case Kind::look_behind: return print_closed(node.negated ? "(?<!" : "(?<=", node.children[0]);
    }
    return "";
  }

  std::string print_all(std::span<const Node> nodes) {
    std::string text;
    for (const Node& node : nodes) text += print(node);
    return text;
  }

  std::string print_branches(const Node& node, const std::string& ending) {
    if (node.kind == Kind::capture && !captures_) return print_branches(node.children[0], ending);
    std::vector<std::string> branches;
    for (const Node& branch : parts_of(node, Kind::choice)) branches.push_back(print(branch) + ending);
    return join(branches, "|");
  }

  // Nothing backtracks into such a group, so its reading costs no steps. A callout charges for it.
  std::string print_closed(const std::string& opener, const Node& body) {
    return opener + print_branches(body, reads_far(body) ? "(?C)" : "") + ")";
  }

  std::string print_repeat(const Node& repeat, Extent count) {
    const Node& body = repeat.children[0];
    const bool single = body.kind == Kind::character;
    const std::string unit = single ? pcre_class(body.set) : "(?:" + print_branches(body, "") + ")";
    const std::size_t blocks = count.min > max_pcre_count && single ? count.min / max_pcre_count : 0;
    const std::size_t in_blocks = blocks * max_pcre_count;

    std::string text = blocks > 0 ? fmt::format("(?:{}{{{}}}){{{}}}", unit, max_pcre_count, blocks) : "";
    const bool open =
        count.max - in_blocks > (single ? max_pcre_count : std::max(max_group_count_, count.min));
    if (open) exact_up_to_ = std::min(exact_up_to_, count.max);
    text += fmt::format("{}{{{},{}}}{}", unit, count.min - in_blocks,
                        open ? "" : std::to_string(count.max - in_blocks), repeat.lazy ? "?" : "");
    return single ? with_case(body, text) : text;
  }

  static std::string with_case(const Node& node, const std::string& text) {
    return node.ignore_case ? "(?i)" + text + "(?-i)" : text;
  }

  bool captures_;  // they make each backtracking point larger, so only back-references get them
  std::size_t max_group_count_;
  std::size_t exact_up_to_ = unbounded;
};

}  // namespace

PcreText pcre_text(const Syntax& syntax, std::size_t max_group_count) {
  return PcrePrinter(syntax.refers_back, max_group_count).print_search(syntax.root);
}

std::string pcre_class(const CharacterSet& set) {
  std::string members = set.properties;
  for (const Range range : intersection(set.ranges, complement({surrogates}))) {
    members += pcre_character(range.first);
    if (range.last > range.first) members += "-" + pcre_character(range.last);
  }
  if (members.empty()) return set.negated ? "[\\s\\S]" : "[^\\s\\S]";
  return (set.negated ? "[^" : "[") + members + "]";
}

}  // namespace unrest::ecma
