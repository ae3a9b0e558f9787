#include "oracle/checks/error_gist.hpp"

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text/text.hpp"
#include "oracle/checks/error_text.hpp"
#include "oracle/checks/stack_trace.hpp"
#include "oracle/checks/wording.hpp"

namespace unrest {
namespace {

constexpr int telling_weight = 2;
constexpr std::size_t most_gist_words = 8;

// No list of words knows every way to say "it broke", but most of them apologise.
bool is_apology(std::string_view text) {
  return contains_any(lower(text), {"sorry", "oops", "apolog", "went wrong", "try again", "contact ",
                                    "notified", "we're ", "we are ", "our team", "our end", "our side"});
}

// As few clauses as tell something.
Clause core_of(std::vector<Sentence> sentences, bool from_the_end) {
  Clause core;
  for (Sentence& sentence : sentences) {
    if (from_the_end) std::ranges::reverse(sentence);
    for (const Clause& clause : sentence) {
      core.words.insert(core.words.end(), clause.words.begin(), clause.words.end());
      core.weight += clause.weight;
      core.has_name = core.has_name || clause.has_name;
      if (core.weight >= telling_weight) return core;
    }
  }
  return core;
}

std::string digest_of(std::string_view words) {
  return words.empty() ? "" : fmt::format("{:x}", stable_hash(words));
}

ErrorGist gist_of_text(const std::string& text, const Echoes& echoes, const Response& response) {
  Clause core = core_of(sentences_of(text, echoes), response.status >= 500);
  core.words.resize(std::min(core.words.size(), most_gist_words));
  // A page's title is mostly the site's, and the same for all its errors.
  const bool may_be_stock = is_page(response) ? !contains_any(text, {"Error: ", "Exception: "})
                                              : is_apology(text) && !core.has_name && !contains(text, ": ");
  // "Name is required" is a whole reason, and a refusal that is wrongly merged hides only a warning.
  const int needed = response.status >= 500 ? telling_weight : 1;
  return {text, digest_of(join(core.words, " ")), core.weight >= needed && !may_be_stock};
}

// JSON with no member that we know for a message says what it says in the others.
std::string as_prose(const std::string& text) {
  if (!trim(text).starts_with('{')) return text;
  const Json body = parse_json(text).value.value_or(nullptr);
  if (!body.is_object()) return text;
  std::string prose;
  for (const auto& [name, value] : members_of(body)) {
    if (value.is_string() && contains(string_of(value), " ")) prose += string_of(value) + "\n";
  }
  return prose;
}

}  // namespace

ErrorGist gist_of_error(const Operation& operation, const Json& inputs, const Response& response) {
  const Echoes echoes(inputs, operation.path);
  const std::vector<std::string> texts = error_texts(response);
  ErrorGist best{texts.front()};
  for (const std::string& text : texts) {
    ErrorGist gist = gist_of_text(as_prose(text), echoes, response);
    gist.text = text;
    if (gist.is_telling || (best.digest.empty() && !gist.digest.empty())) best = std::move(gist);
    if (best.is_telling) break;
  }
  const auto trace = response.status >= 500 ? stack_trace_in(response.body) : std::nullopt;
  if (!trace || trace->site.empty()) return best;
  return {best.text, digest_of(best.digest + trace->site), true};
}

}  // namespace unrest
