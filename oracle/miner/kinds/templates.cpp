// A string that is built around another value, as a URL is around an id.

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/kinds/field_index.hpp"
#include "oracle/miner/kinds/text_hypothesis.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

constexpr std::size_t max_template_length = 600;
constexpr std::size_t max_template_parts = 12;
// A URL's query changes with inputs that we may not have varied yet.
constexpr std::size_t witnesses_for_a_query = 30;
constexpr std::string_view unescaped_pattern = "^[A-Za-z0-9_./-]+$";

bool needs_no_escape(std::string_view text) {
  return std::ranges::all_of(
      text, [](char c) { return is_alphanumeric(c) || c == '_' || c == '.' || c == '/' || c == '-'; });
}

bool stands_alone(std::string_view text, std::size_t at, std::size_t size) {
  const auto is_edge = [&](std::size_t place) {
    return place == 0 || place == text.size() || !is_alphanumeric(text[place - 1]) ||
           !is_alphanumeric(text[place]);
  };
  return is_edge(at) && is_edge(at + size);
}

bool is_address(std::string_view text) {
  return !has(text, ' ') && (text.starts_with('/') || has(text, ':'));
}

// The text on one side of the part, as far as all rows agree on it.
struct Surround {
  std::string text;
  bool whole = true;
};

class Template : public Hypothesis {
 public:
  Template(const Field* whole, const Field* part, std::size_t at)
      : Hypothesis({whole, part}),
        before_{std::string(whole->cell.text.substr(0, at))},
        after_{std::string(whole->cell.text.substr(at + part->cell.text.size()))},
        in_address_(is_address(whole->cell.text)),
        extends_address_(at == 0 && whole->holder == part->holder && contains(part->cell.text, "://")),
        escapes_(in_address_ && part->is_string() && !contains(part->cell.text, "://")) {}

  Claims conclude(const Setting& setting) const override {
    const Field& field = subject();
    const Provenance& provenance = setting.provenance;
    if (!field.is_string() || !other().is_scalar() || provenance.is_writable(field) ||
        (provenance.is_copied(field) && !in_address_) ||
        (!setting.reads() && setting.input_like(field) != nullptr))
      return {};
    const auto [before, after] = quotable_surrounds(provenance);
    std::vector<std::string> pieces = {as_text(other())};
    if (!before.text.empty()) pieces.insert(pieces.begin(), literal(before.text));
    if (!after.text.empty()) pieces.push_back(literal(after.text));
    const bool exact = before.whole && after.whole;
    const std::string_view test = before.whole ? "startsWith" : after.whole ? "endsWith" : "contains";
    std::string condition = exact ? field.expression + " == " + join(pieces, " + ")
                                  : fmt::format("{}.{}({})", field.expression, test, join(pieces, " + "));
    const bool may_escape =
        escaped_ || (escapes_ && !other().is(role::identifier) && !other().shape.choices &&
                     (other().is_input() || setting.is_ours(other())));
    if (may_escape) condition = "!" + matches(other().expression, unescaped_pattern) + " || " + condition;
    const bool settles =
        exact && !may_escape && !other().is_input() && rows() == field.occurrences - field.blanks;
    const double belief = extends_address_ && exact ? odds::sure : in_address_ ? odds::strong : odds::fair;
    return {{condition, belief, witnesses(), 0, aspect::part, settles ? aspect::all : 0}};
  }

 private:
  std::pair<Surround, Surround> quotable_surrounds(const Provenance& provenance) const {
    std::string_view before =
        provenance.portable_end(before_.whole ? before_.text : without_first_word(before_.text));
    std::string_view after =
        provenance.portable_start(after_.whole ? after_.text : without_last_word(after_.text));
    if (in_address_ && (witnesses() < witnesses_for_a_query || !before_.whole || !after_.whole)) {
      if (has(before, '?') || has(before, '&')) before.remove_prefix(before.find_last_of("?&") + 1);
      if (has(after, '=') || has(after, '&')) after = after.substr(0, after.find_first_of("?&"));
    }
    // In the middle of an address that has other variable parts, the words around this one may vary with them
    // too.
    if (in_address_ && !after_.whole && !(before_.whole && before == before_.text)) {
      before = before.substr(before.size() - (before.ends_with('/') ? 1 : 0));
      after = after.substr(0, after.starts_with('/') ? 1 : 0);
    }
    if (subject().lies_in(role::secret)) before = after = "";
    return {{std::string(before), before_.whole && before == before_.text},
            {std::string(after), after_.whole && after == after_.text}};
  }

  Outcome test(const Row& /*row*/) override {
    const std::string_view text = subject().cell.text;
    const std::string_view part = other().cell.text;
    if (part.empty()) return refuted();
    const std::size_t at = best_place(text, part);
    // Whether it was escaped or not, it says nothing of how the server treats the next odd character.
    if (escapes_ && !needs_no_escape(part)) {
      escaped_ = true;
      return {};
    }
    if (at == std::string_view::npos) return broken();
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + part.size());
    before_.whole = before_.whole && before == before_.text;
    after_.whole = after_.whole && after == after_.text;
    before_.text.erase(0, before_.text.size() - common_end(before_.text, before));
    after_.text.resize(common_start(after_.text, after));
    return witnessed(other().cell.hash);
  }

  // Where the part stands with most of its usual surroundings.
  std::size_t best_place(std::string_view text, std::string_view part) const {
    const std::size_t usual = before_.text.size();
    if (before_.whole && text.size() == usual + part.size() + after_.text.size() &&
        text.substr(usual).starts_with(part))
      return usual;
    std::size_t best = std::string_view::npos;
    std::size_t best_fit = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
      const std::size_t fit = common_end(before_.text, text.substr(0, at)) +
                              common_start(after_.text, text.substr(at + part.size()));
      if (fit < best_fit || !stands_alone(text, at, part.size())) continue;
      best = at;
      best_fit = fit;
    }
    return best;
  }

  Surround before_;
  Surround after_;
  bool in_address_;
  bool extends_address_;
  bool escapes_;
  bool escaped_ = false;
};

std::uint64_t first_word_hash(std::string_view text) {
  return stable_hash(text.substr(0, text.size() - without_first_word(text).size()));
}

// URLs all start alike, so they are told apart by their whole text.
std::optional<std::uint64_t> key_as_part(const Field& field) {
  const std::string_view text = field.cell.text;
  if (text.size() < (field.is(role::identifier) ? 1 : 2) || text.size() > max_template_length)
    return std::nullopt;
  return contains(text, "://") ? stable_hash(text) : first_word_hash(text);
}

// Each field that stands in the text, with its place: the longest first, and of equals its neighbour.
std::vector<std::pair<const Field*, std::size_t>> parts_of(const Field& whole, const FieldIndex& index) {
  const std::string_view text = whole.cell.text;
  std::vector<std::pair<const Field*, std::size_t>> parts;
  const auto try_all = [&](std::uint64_t key, std::size_t at) {
    for (const Field* part : index[key]) {
      const std::string_view wanted = part->cell.text;
      if (wanted.size() < text.size() && text.substr(at).starts_with(wanted) &&
          stands_alone(text, at, wanted.size()))
        parts.emplace_back(part, at);
    }
  };
  std::uint64_t start = stable_hash("");
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && !is_alphanumeric(text[at])) try_all(start, 0);
    if (at == 0 || !is_alphanumeric(text[at - 1])) try_all(first_word_hash(text.substr(at)), at);
    start = stable_hash(text.substr(at, 1), start);
  }
  std::ranges::stable_sort(parts, std::greater(), [&](const auto& part) {
    return std::pair(part.first->cell.text.size(), part.first->holder == whole.holder);
  });
  return parts;
}

}  // namespace

void propose_templates(Meeting& meeting) {
  const FieldIndex index(meeting, key_as_part);
  for (const Field* field : meeting.own) {
    if (field->reading != Reading::text || field->cell.text.size() > max_template_length) continue;
    std::size_t proposed = 0;
    // A part that stands twice is tried in both places: only one may be its own.
    for (const auto& [part, at] : parts_of(*field, index)) {
      if (meeting.is_first({field, part}) && proposed++ < max_template_parts)
        meeting.propose<Template>(field, part, at);
    }
  }
}

}  // namespace unrest::mining
