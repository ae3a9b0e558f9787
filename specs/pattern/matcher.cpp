#include "specs/pattern/matcher.hpp"

#include <array>
#include <cstdint>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "core/text/utf8.hpp"
#include "specs/pattern/pcre_text.hpp"

namespace unrest::ecma {
namespace {

// The steps grow with the text, so that a pattern of linear cost gets its answer on a long one.
constexpr std::size_t base_match_steps = 200'000;
constexpr std::size_t match_steps_per_byte = 20;
constexpr std::size_t max_match_steps = 50'000'000;
// Enough for a repeated group over 100,000 characters.
constexpr std::uint32_t max_match_heap_kib = 64 << 10;
constexpr std::uint32_t max_match_depth = 500'000;
// What look-arounds and atomic groups may read between them.
constexpr std::size_t max_reread_bytes = 50'000'000;

// Tried in turn, until the pattern fits in the 64 KB that PCRE2 allows it.
constexpr std::array<std::size_t, 3> group_count_limits = {max_pcre_count, 200, 10};

// A repeat made possessive would read much text in one step, and so escape the limit.
constexpr std::uint32_t pcre_options =
    PCRE2_UTF | PCRE2_ANCHORED | PCRE2_MATCH_UNSET_BACKREF | PCRE2_NO_AUTO_POSSESS;

template <class T>
using PcreOwner = std::unique_ptr<T, void (*)(T*)>;

int charge_rereading(pcre2_callout_block* place, void* total) {
  std::size_t& bytes = *static_cast<std::size_t*>(total);
  bytes += place->subject_length;
  return bytes > max_reread_bytes ? PCRE2_ERROR_CALLOUT : 0;
}

Problem pcre_problem(int error) {
  std::array<char, 256> reason{};
  pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(reason.data()), reason.size());
  return {.message = std::string("the pattern is not supported: ") + reason.data(), .remedy = "simplify it"};
}

}  // namespace

struct Matcher::Code {
  PcreOwner<pcre2_code> pcre;
};

Result<Matcher> Matcher::compile(const Syntax& syntax) {
  Result<Matcher> matcher = Problem{};
  for (const std::size_t limit : group_count_limits) {
    const PcreText printed = pcre_text(syntax, limit);
    matcher = compile_pcre(printed.text, printed.exact_up_to);
    if (matcher) break;
  }
  return matcher;
}

Result<Matcher> Matcher::compile(const CharacterSet& set) {
  return compile_pcre(pcre_class(set), unbounded);
}

Result<Matcher> Matcher::compile_pcre(const std::string& text, std::size_t exact_up_to) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  PcreOwner<pcre2_code> pcre(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                           pcre_options, &error, &offset, nullptr),
                             pcre2_code_free);
  if (!pcre) return pcre_problem(error);
  Matcher matcher;
  matcher.code_ = std::make_shared<const Code>(Code{std::move(pcre)});
  matcher.exact_up_to_ = exact_up_to;
  return matcher;
}

std::optional<bool> Matcher::matches(std::string_view text) const {
  if (text.size() > exact_up_to_ && count_characters(text) > exact_up_to_) return std::nullopt;
  const PcreOwner<pcre2_match_data> data(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const PcreOwner<pcre2_match_context> context(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  if (!data || !context) return std::nullopt;

  const std::size_t steps = std::min(base_match_steps + match_steps_per_byte * text.size(), max_match_steps);
  std::size_t reread_bytes = 0;
  pcre2_set_match_limit(context.get(), static_cast<std::uint32_t>(steps));
  pcre2_set_heap_limit(context.get(), max_match_heap_kib);
  pcre2_set_depth_limit(context.get(), max_match_depth);
  pcre2_set_callout(context.get(), charge_rereading, &reread_bytes);

  const auto* subject = reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
  const int outcome = pcre2_match(code_->pcre.get(), subject, text.size(), 0, 0, data.get(), context.get());
  if (outcome < 0 && outcome != PCRE2_ERROR_NOMATCH) return std::nullopt;
  return outcome >= 0;
}

}  // namespace unrest::ecma
