// Strings of a well-known format, of one length, or with the same start or end.

#include "specs/schema/formats.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"
#include "oracle/miner/kinds/text_hypothesis.hpp"
#include "oracle/miner/model/wording.hpp"

namespace unrest::mining {
namespace {

constexpr std::size_t max_affix_length = 200;

bool has_web_host(const Cell& cell) {
  const auto [scheme, rest] = cut(cell.text, "://");
  return is_one_of(scheme, {"http", "https"}) && !rest.empty() && rest[0] != '/' && rest[0] != ' ';
}

bool is_all_digits(const Cell& cell) {
  return std::ranges::all_of(cell.text, is_digit);
}

struct KnownFormat {
  std::string_view name;     // of the document's formats, or else:
  std::string_view pattern;  // with a quicker way to say the same
  bool (*fits)(const Cell&);
  double odds;
  Aspects says;
  Aspects implies;
};

constexpr Aspects look =
    aspect::numeral | aspect::outline | aspect::alphabet | aspect::length | aspect::affix;

// The URL's is lenient because real ones hold templates, spaces and whatever a user named something.
constexpr KnownFormat known_formats[] = {
    {"", "^https?://[^/ ]", has_web_host, odds::strong, aspect::format, aspect::outline},
    {"date-time", "", nullptr, odds::strong, aspect::format, look},
    {"date", "", nullptr, odds::strong, aspect::format, look},
    {"uuid", "", nullptr, odds::strong, aspect::format, look},
    {"email", "", nullptr, odds::good, aspect::format, look},
    {"ipv4", "", nullptr, odds::weak, aspect::format, look},
    {"", "^[0-9]+$", is_all_digits, odds::even, aspect::numeral, aspect::numeral | aspect::alphabet},
    {"", "^-?[0-9]+([.][0-9]+)?$", [](const Cell& cell) { return cell.reading == Reading::decimal; },
     odds::strong, aspect::numeral, aspect::alphabet},
};

bool fits_format(const KnownFormat& format, const StringFormat* standard, const Cell& cell) {
  return standard != nullptr ? standard->check(cell.text) != Conformance::no : format.fits(cell);
}

class Format : public Hypothesis {
 public:
  Format(const Field* field, const KnownFormat& format)
      : Hypothesis({field}), format_(format), standard_(find_format(format.name)) {}

  Claims conclude(const Setting& setting) const override {
    const Field& field = subject();
    const bool is_url = format_.fits == has_web_host;
    // A server builds URLs around our names, but they are still its own.
    const bool ours = is_url ? setting.provenance.is_copied(field) || setting.provenance.is_writable(field)
                             : setting.is_ours(field);
    if (ours) return {};
    // A code or a name may be digits in all that we saw.
    const bool by_chance =
        format_.says == aspect::numeral && field.is(role::prose | role::local | role::choice);
    const double belief = is_url && field.is(role::link) ? odds::sure : by_chance ? odds::poor : format_.odds;
    return {{standard_ != nullptr ? fmt::format("{}.isFormat({})", field.expression, literal(format_.name))
                                  : matches(field.expression, format_.pattern),
             belief, witnesses(), 0, format_.says, format_.implies}};
  }

 private:
  Outcome test(const Row& /*row*/) override {
    const Cell& cell = subject().cell;
    if ((!cell.familiar || exceptions() > 0) && !fits_format(format_, standard_, cell)) return broken();
    return witnessed(cell.hash, !cell.asked);
  }

  const KnownFormat& format_;
  const StringFormat* standard_;
};

class Length : public TextHypothesis {
 public:
  using TextHypothesis::TextHypothesis;

 private:
  bool admit(std::string_view text, bool /*is_new*/) override {
    const std::string& first = subject().first_text;
    if (text.size() != first.size() || !std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; }))
      return false;
    shared_ = std::min(shared_, common_start(text, first));
    for (std::size_t at = shared_; at < text.size() && counts_up_; ++at)
      counts_up_ = text[at] == first[at] || is_digit(text[at]);
    const std::string_view number = text.substr(text.substr(0, shared_).find_last_not_of("0123456789") + 1);
    padded_ = padded_ || (shared_ < text.size() && number.starts_with('0'));
    return true;
  }

  Claims describe(const Setting& setting, std::size_t things) const override {
    const Field& field = subject();
    const std::string_view first = field.first_text;
    // A number gains a digit sooner or later, and a port or an account's name may be longer elsewhere.
    if ((counts_up_ && !padded_) || field.shape.length.least == field.shape.length.most ||
        !setting.provenance.is_portable(without_last_word(first.substr(0, shared_))))
      return {};
    const bool is_code = upper(first) == first || has_token(first);
    return {{fmt::format("size({}) == {}", field.expression, first.size()),
             is_code ? odds::strong : odds::good, std::min(things, field.values.count()), 0, aspect::length}};
  }

  std::size_t shared_ = unlimited;
  bool counts_up_ = true;  // only digits differ
  bool padded_ = false;
};

class Affixes : public TextHypothesis {
 public:
  explicit Affixes(const Field* field)
      : TextHypothesis(field),
        start_(field->cell.text.substr(0, max_affix_length)),
        end_(field->cell.text.substr(field->cell.text.size() - start_.size())) {}

 private:
  bool admit(std::string_view text, bool /*is_new*/) override {
    start_.resize(common_start(start_, text));
    end_.erase(0, end_.size() - common_end(end_, text));
    return !start_.empty() || !end_.empty();
  }

  Claims describe(const Setting& setting, std::size_t things) const override {
    const std::size_t seen = std::min(things, subject().values.count());
    Claims claims;
    const auto claim = [&](std::string_view function, std::string_view affix, double belief) {
      if (std::ranges::none_of(affix, is_letter) || affix.ends_with("://")) return;
      claims.push_back({fmt::format("{}.{}({})", subject().expression, function, literal(affix)), belief,
                        seen, 0, aspect::affix});
    };
    claim("startsWith", setting.provenance.portable_start(without_last_word(start_)),
          contains(start_, "://") ? odds::even : odds::fair);
    claim("endsWith", setting.provenance.portable_end(without_first_word(end_)), odds::weak);
    return claims;
  }

  std::string start_;
  std::string end_;
};

}  // namespace

void propose_formats(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (!field->is_string() || field->shape.choices || find_format(field->shape.format) != nullptr) continue;
    for (const KnownFormat& format : known_formats) {
      if (fits_format(format, find_format(format.name), field->cell)) meeting.propose<Format>(field, format);
    }
  }
}

void propose_lengths(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (TextHypothesis::suits(*field)) meeting.propose<Length>(field);
  }
}

void propose_affixes(Meeting& meeting) {
  for (const Field* field : meeting.newcomers) {
    if (TextHypothesis::suits(*field)) meeting.propose<Affixes>(field);
  }
}

}  // namespace unrest::mining
