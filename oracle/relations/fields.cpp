#include "oracle/relations/fields.hpp"

#include <fmt/format.h>

#include "core/http/url.hpp"
#include "core/random.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/relations/likeness.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {
namespace {

// Text with this many letters is nothing that a server would map to a value of its own.
constexpr std::ptrdiff_t letters_of_free_text = 6;

RelationTrial about_field(std::string_view form, const Operation& reader, const std::string& field,
                          const Json& value) {
  return {.expression = relation_expression(form, {reader.name, field}),
          .key = json_hash(value),
          .field = field,
          .reader = reader.name};
}

// What servers count in the background, or work out anew for each request.
bool is_tally_name(std::string_view name) {
  return std::ranges::any_of(words_of(name), [](const std::string& word) {
    return is_one_of(singular(word), {"count", "counter", "num", "view", "hit", "download", "score", "rank",
                                      "position", "distance", "age", "ttl", "progress", "size"});
  });
}

// As when one of them comes from a cache.
bool are_different_versions(const Json& one, const Json& other) {
  return std::ranges::any_of(members_of(one), [&](const auto& field) {
    const Json* stamp = find_member(other, field.first);
    return stamp != nullptr && *stamp != field.second &&
           contains_any(plain_name(field.first), {"updated", "modified", "version", "revision", "etag"});
  });
}

bool is_free_text(const Json& value) {
  return value.is_string() && std::ranges::count_if(string_of(value), is_letter) >= letters_of_free_text;
}

bool share_a_word(std::string_view one, std::string_view other) {
  const std::vector<std::string> words = words_of(other);
  return std::ranges::any_of(words_of(one), [&](const std::string& word) {
    return std::ranges::any_of(words,
                               [&](const std::string& its) { return singular(its) == singular(word); });
  });
}

// Turning a switch, choosing a mode or moving to another parent may rightly clear other fields.
bool may_clear(const Change& change, const Shape& body, const std::string& field) {
  return std::ranges::any_of(members_of(change.sent), [&](const auto& sent) {
    const auto& [name, value] = sent;
    if (share_a_word(name, field)) return true;
    if (json_equal(value, member(change.before, name))) return false;
    return value.is_boolean() || is_unset(value) || is_state_name(name) || body.property(name).choices ||
           (is_id_name(name) && is_id_name(field));
  });
}

bool is_default_of(const Shape& shape, const Json& value) {
  return std::ranges::any_of(shape.parts, [&](const Schema* part) {
    return part->default_value != nullptr && json_equal(*part->default_value, value);
  });
}

}  // namespace

std::vector<RelationTrial> observe_agreement(const Operation& reader, const Json& listed, const Json& read) {
  std::vector<RelationTrial> trials;
  if (are_different_versions(listed, read)) return trials;
  for (const auto& [name, brief] : members_of(listed)) {
    const Json& full = member(read, name);
    if (!is_flat(brief) || is_unset(brief) || is_unset(full) || is_volatile(name) || is_tally_name(name))
      continue;
    // What is compared so loosely could never be found wrong.
    if (looks_dated(brief) || is_http_url(plain_text(brief)) || plain_name(name) == "id") continue;
    RelationTrial trial = about_field("agrees", reader, name, brief);
    if (!json_equal(brief, full)) {
      if (are_alike(brief, full)) continue;
      trial.witness = listed;
      trial.breach = fmt::format("expected {} in the list, as {} shows, but got {}", quote_evidence(full),
                                 reader.name, quote_evidence(brief));
    }
    trials.push_back(std::move(trial));
  }
  return trials;
}

std::vector<RelationTrial> observe_creation(const Change& change) {
  std::vector<RelationTrial> trials;
  for (const auto& [name, sent] : members_of(change.sent)) {
    const Json* read = find_member(change.after, name);
    const Json* echo = find_member(change.answered, name);
    if (read == nullptr || !is_flat(sent) || is_unset(sent) || is_volatile(name) || is_state_name(name))
      continue;
    // A server that answers with another value has said that it did not take ours.
    if (echo != nullptr ? !json_equal(*echo, sent) : !is_free_text(sent)) continue;
    RelationTrial trial = about_field("reads_back", change.reader, name, sent);
    if (!json_equal(sent, *read)) {
      const bool lost = is_unset(*read) && !read->is_number() && (echo != nullptr || !read->is_null());
      if (!lost && are_alike(sent, *read)) continue;
      trial.breach = fmt::format("expected {}, as {} accepted, but {} shows {}", quote_evidence(sent),
                                 change.writer.name, change.reader.name, quote_evidence(*read));
    }
    trials.push_back(std::move(trial));
  }
  return trials;
}

std::vector<RelationTrial> observe_patch(const Change& change) {
  std::vector<RelationTrial> trials;
  if (change.writer.bodies.empty() || members_of(change.sent).empty()) return trials;
  const Shape body = Shape::of(change.writer.bodies.front().schema);
  std::uint64_t sent_names = 0;
  for (const auto& [name, value] : members_of(change.sent)) sent_names = stable_hash(name, sent_names + 1);
  // Only what a client may write: the other fields follow from these.
  for (const std::string& name : body.property_names()) {
    const Shape shape = body.property(name);
    const Json& old = member(change.before, name);
    const Json& now = member(change.after, name);
    if (change.sent.contains(name) || shape.read_only || is_unset(old) || is_default_of(shape, old) ||
        is_volatile(name) || is_state_name(name))
      continue;
    RelationTrial trial = about_field("keeps", change.reader, name, old);
    trial.key ^= sent_names;
    if (!json_equal(old, now)) {
      if (!(is_unset(now) || is_default_of(shape, now)) || may_clear(change, body, name)) continue;
      trial.breach =
          fmt::format("expected {} still, since {} left it out, but {} shows {}", quote_evidence(old),
                      change.writer.name, change.reader.name, quote_evidence(now));
    }
    trials.push_back(std::move(trial));
  }
  return trials;
}

}  // namespace unrest
