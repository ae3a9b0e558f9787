#include <fmt/format.h>

#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "oracle/expression/predicate.hpp"
#include "oracle/invariants/oracle_file.hpp"
#include "oracle/relations/relation.hpp"
#include "specs/document/saved_text.hpp"
#include "specs/document/source.hpp"

namespace unrest {
namespace {

constexpr const char* quote_the_expression = "put the whole expression in single quotes";

// YAML takes "!done && x" for a tag, an anchor and "x", and says nothing.
void refuse_tags(const std::string& name, const std::vector<std::string>& lines) {
  for (std::size_t index = 0; index < lines.size(); ++index) {
    std::string_view rest = trim(lines[index]);
    if (!rest.starts_with("- ")) continue;
    rest = trim(rest.substr(
        rest.find_first_not_of("- {") == std::string_view::npos ? 2 : rest.find_first_not_of("- {")));
    if (parse_oracle_state(cut(rest, ":").first)) rest = trim(cut(rest, ":").second);
    if (!rest.starts_with('!')) continue;
    throw Fatal({fmt::format("{}:{}:{}", name, index + 1, lines[index].find('!') + 1),
                 "YAML gives a leading ! a meaning of its own", quote_the_expression});
  }
}

// Of each # that would start a comment if it stood outside quotes.
std::vector<std::size_t> comment_marks(std::string_view text) {
  std::vector<std::size_t> marks;
  for (std::size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    if (at == 0 || text[at - 1] == ' ' || text[at - 1] == '\t') marks.push_back(at);
  }
  return marks;
}

// Throws Fatal.
class OracleFileReader {
 public:
  OracleFileReader(Source source, std::vector<std::string> lines)
      : source_(std::move(source)), lines_(std::move(lines)) {}

  OracleFile read() && {
    read_top();
    const Json& operations = member(source_.root, "oracles");
    if (!operations.is_null() && !operations.is_object())
      fail("/oracles", "this must be a map of operations", "start with a line such as \"GET /pets:\"");
    for (const auto& [operation, statuses] : members_of(operations))
      read_operation(operation, statuses, pointer_to("/oracles", operation));
    read_comments();
    return std::move(file_);
  }

 private:
  [[noreturn]] void fail(const std::string& pointer, std::string message, std::string remedy) const {
    throw Fatal({source_.where(pointer), std::move(message), std::move(remedy)});
  }

  void read_top() const {
    const std::string format = plain_text(member(source_.root, "format"));
    const std::int64_t number = parse_integer(format).value_or(0);
    if (number > oracle_file_format)
      fail("/format",
           fmt::format("the file has format {}, and this Unrest knows formats up to {}", number,
                       oracle_file_format),
           "upgrade Unrest");
    if (number < 1)
      fail("/format", "this is not an oracle file, since it names no format",
           "start it with the lines \"format: 1\" and \"oracles:\"");
    for (const auto& [key, value] : members_of(source_.root)) {
      if (!is_one_of(key, {"format", "oracles"}))
        fail(pointer_to("", key), "there is no key named \"" + key + "\"",
             has(key, '/') ? "indent it under \"oracles:\"" : suggest_name(key, {"format", "oracles"}));
    }
  }

  void anchor(const std::string& pointer, OracleKey key) {
    if (const SourceMark* mark = source_.mark_at(pointer)) anchors_[mark->line] = std::move(key);
  }

  void read_operation(const std::string& operation, const Json& statuses, const std::string& pointer) {
    file_.places[operation] = source_.where(pointer);
    anchor(pointer, {operation, OracleFile::of_operation, ""});
    if (!statuses.is_object()) return read_list({.operation = operation}, statuses, pointer);
    for (const auto& [text, list] : members_of(statuses)) {
      const std::string place = pointer_to(pointer, text);
      const std::int64_t status = parse_integer(text).value_or(0);
      if (lower(text) != "2xx" && (status < 100 || status > 599))
        fail(place, "\"" + text + "\" is not a status", "write one such as 200, or 2xx for any success");
      anchor(place, {operation, static_cast<int>(status), ""});
      read_list({.operation = operation, .status = static_cast<int>(status)}, list, place);
    }
  }

  void read_list(const Oracle& group, const Json& list, const std::string& pointer) {
    if (!list.is_null() && !list.is_array())
      fail(pointer, "this must be a list of oracles", "start each on a line of its own, with \"- \"");
    for (std::size_t index = 0; index < list.size(); ++index) {
      const std::string place = pointer_to(pointer, index);
      Oracle oracle = read_entry(group, list[index], place);
      check_expression(oracle.expression, place);
      anchor(place, key_of(oracle));
      add(std::move(oracle), place);
    }
  }

  Oracle read_entry(Oracle oracle, const Json& entry, const std::string& pointer) const {
    oracle.state = OracleState::confirmed;
    if (entry.is_array() || entry.is_null()) fail(pointer, "this is not an expression", quote_the_expression);
    if (!entry.is_object()) oracle.expression = trim(plain_text(entry));
    for (const auto& [key, value] : members_of(entry)) {
      const std::string place = pointer_to(pointer, key);
      if (const auto state = parse_oracle_state(key)) {
        if (!oracle.expression.empty()) fail(place, "the oracle has two states", "keep one");
        oracle.state = *state;
        oracle.expression = trim(plain_text(value));
      } else if (key == "kind") {
        oracle.kind = plain_text(value);
      } else if (key == "support" || key == "challenges") {
        const std::int64_t count = parse_integer(plain_text(value)).value_or(-1);
        if (count < 0) fail(place, key + " is not a count", "give a whole number, or leave it out");
        (key == "support" ? oracle.support : oracle.challenges) = static_cast<std::uint64_t>(count);
      } else if (std::ranges::all_of(key, is_letter)) {
        fail(place, "an oracle has no key named \"" + key + "\"",
             suggest_name(
                 key, {"candidate", "trusted", "confirmed", "rejected", "kind", "support", "challenges"}));
      } else {
        fail(place, "YAML splits this expression at a colon or a comma", quote_the_expression);
      }
    }
    if (oracle.expression.empty())
      fail(pointer, "the oracle has no expression", "write it like {trusted: 'response.id > 0'}");
    return oracle;
  }

  void check_expression(const std::string& text, const std::string& pointer) const {
    if (is_relation_expression(text)) {
      const Result<std::string> relation = read_relation(text);
      if (!relation) fail(pointer, relation.problem().message, relation.problem().remedy);
      return;
    }
    const auto parsed =
        Predicate::parse(text, [&](std::size_t before) { return locate(text, before, pointer); });
    if (!parsed) throw Fatal(parsed.problem());
  }

  // Looks in the file for the expression's line that has the mistake, as it is or as single quotes have it.
  std::string locate(std::string_view text, std::size_t before, const std::string& pointer) const {
    const std::string_view start = first_characters(text, before);
    const std::size_t line_start = start.rfind('\n') + 1;
    const std::string_view line = cut(text.substr(line_start), "\n").first;
    const SourceMark* mark = source_.mark_at(pointer);
    const std::size_t first =
        mark == nullptr ? lines_.size()
                        : mark->line - 1 + static_cast<std::size_t>(std::ranges::count(start, '\n'));
    for (std::size_t index = first; index < std::min(first + 2, lines_.size()); ++index) {
      for (const char* quote : {"''", "'"}) {
        const std::size_t at = lines_[index].find(replace_all(line, "'", quote));
        if (at == std::string::npos) continue;
        const std::string left =
            lines_[index].substr(0, at) + replace_all(start.substr(line_start), "'", quote);
        return fmt::format("{}:{}:{}", source_.name, index + 1, count_characters(left) + 1);
      }
    }
    return fmt::format("{}: character {}", source_.where(pointer), before + 1);
  }

  // People copy a mined line to make it their own, and merges repeat lines.
  void add(Oracle oracle, const std::string& pointer) {
    const auto [place, is_new] = indexes_.emplace(key_of(oracle), file_.oracles.size());
    if (is_new) return file_.oracles.push_back(std::move(oracle));
    Oracle& earlier = file_.oracles[place->second];
    if (is_verdict(earlier.state) && is_verdict(oracle.state) && earlier.state != oracle.state)
      fail(pointer, "this oracle is both confirmed and rejected", "remove one of its two lines");
    if (oracle.state > earlier.state) earlier = std::move(oracle);
  }

  void read_comments() {
    file_.head.clear();
    const OracleKey* current = nullptr;
    bool past_head = false;
    std::size_t quoted = 0;  // marks that are still to come inside the current line's own text
    for (std::size_t index = 0; index < lines_.size(); ++index) {
      const std::string_view line = trim(lines_[index]);
      if (const auto anchor = anchors_.find(index + 1); anchor != anchors_.end()) {
        current = &anchor->second;
        const auto& [operation, status, expression] = *current;
        quoted = comment_marks(status == OracleFile::of_operation ? operation : expression).size();
        std::ranges::move(std::exchange(file_.tail, {}), std::back_inserter(file_.above[*current]));
      }
      const std::vector<std::size_t> marks = comment_marks(line);
      if (marks.size() > quoted) {
        auto& comments = !past_head                                    ? file_.head
                         : line.starts_with('#') || current == nullptr ? file_.tail
                                                                       : file_.beside[*current];
        comments.emplace_back(line.substr(marks[quoted]));
      }
      quoted -= std::min(quoted, marks.size());
      past_head = past_head || current != nullptr || line.starts_with("oracles");
    }
  }

  Source source_;
  std::vector<std::string> lines_;
  OracleFile file_;
  std::map<OracleKey, std::size_t> indexes_;
  std::map<std::size_t, OracleKey> anchors_;  // by line
};

}  // namespace

Result<OracleFile> read_oracle_file(const std::string& name, std::string_view bytes) {
  try {
    std::vector<std::string> lines = split(decode_saved_text(name, bytes)->text, "\n");
    refuse_tags(name, lines);
    Result<Source> source = read_source(name, bytes, Reading::exact);
    if (source) return OracleFileReader(*std::move(source), std::move(lines)).read();
    Problem problem = source.problem();
    problem.remedy += (problem.remedy.empty() ? "" : ", or ") +
                      std::string("if it is an expression, put all of it in single quotes");
    return problem;
  } catch (const Fatal& fatal) {
    return fatal.problem();
  }
}

}  // namespace unrest
