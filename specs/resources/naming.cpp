#include "specs/resources/naming.hpp"

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

bool is_id_word(std::string_view word) {
  return is_one_of(word, {"id", "ids", "uuid", "uuids", "guid", "uid", "pk", "iid", "identifier"});
}

bool is_key_word(std::string_view word) {
  return is_id_word(word) ||
         is_one_of(word, {"name", "names", "slug", "key", "code", "number", "index", "no"});
}

// Roles that stand for a kind of resource.
struct Synonym {
  std::string_view role;
  std::string_view noun;
};

constexpr Synonym synonyms[] = {
    {"username", "user"},   {"login", "user"},        {"owner", "user"},       {"owner", "org"},
    {"assignee", "user"},   {"member", "user"},       {"reviewer", "user"},    {"author", "user"},
    {"creator", "user"},    {"collaborator", "user"}, {"follower", "user"},    {"target", "user"},
    {"recipient", "user"},  {"organization", "org"},  {"org", "organization"}, {"repository", "repo"},
    {"repo", "repository"}, {"ref", "branch"},        {"ref", "commit"},       {"ref", "tag"},
    {"base", "branch"},     {"head", "branch"},       {"sha", "commit"},       {"filepath", "content"},
    {"filepath", "file"},
};

}  // namespace

bool is_id_name(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return false;
  const std::string& last = words.back();
  // Run together, as in "userid", but not the English words that merely end so.
  const bool run_together =
      last.size() > 4 && last.ends_with("id") &&
      !is_one_of(last.substr(last.size() - 4),
                 {"alid", "paid", "grid", "brid", "void", "olid", "apid", "quid", "roid", "ssid", "luid"});
  return is_id_word(last) || run_together;
}

bool is_handle_name(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty() || is_one_of(words.front(), {"first", "last", "given", "family", "full", "middle"}))
    return false;
  return is_one_of(words.back(), {"name", "username", "login", "email", "slug", "key", "handle", "title",
                                  "sku", "alias", "nickname"});
}

bool sounds_destructive(std::string_view path) {
  return std::ranges::any_of(split(lower(path), "/"), [](const std::string& segment) {
    return is_one_of(segment, {"delete", "remove", "destroy", "purge", "wipe", "truncate", "drop"});
  });
}

bool is_prose_name(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && is_one_of(singular(words.back()),
                                     {"description", "desc", "comment", "note", "text", "body", "summary",
                                      "message", "label", "bio", "remark", "memo", "reason", "detail"});
}

std::string referent_of(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  if (!words.empty() && is_key_word(words.back())) {
    words.pop_back();
  } else if (is_id_name(name)) {
    words.back().resize(words.back().size() - 2);
  }
  return singular(join(words, ""));
}

std::string noun_in_prose(std::string_view description) {
  constexpr std::size_t most_words = 6;
  std::vector<std::string> words = words_of(description.substr(0, 80));
  std::erase_if(words, [](const std::string& word) {
    return is_one_of(word, {"the", "a", "an", "of", "s", "unique"});
  });
  if (words.size() < 2 || words.size() > most_words) return "";
  if (is_one_of(words.front(), {"id", "ids"})) return singular(words[1]);
  return is_one_of(words.back(), {"id", "ids"}) ? singular(words[words.size() - 2]) : "";
}

std::vector<std::string> nouns_meant_by(std::string_view name) {
  std::vector<std::string> nouns = {referent_of(name)};
  std::vector<std::string> words = words_of(name);
  if (!words.empty() && is_key_word(words.back())) words.pop_back();
  // "parent_folder_id" is a folder's id, but "max_users" is no user.
  if (words.size() > 1 &&
      (is_id_name(name) ||
       is_one_of(words.front(), {"new", "old", "source", "target", "parent", "default", "from", "to"}))) {
    nouns.push_back(singular(words.back()));
  }
  for (const Synonym& synonym : synonyms) {
    if (synonym.role == nouns.front() || (nouns.size() > 1 && synonym.role == nouns[1]))
      add_once(nouns, std::string(synonym.noun));
  }
  return nouns;
}

int key_likelihood(std::string_view field, std::string_view parameter, std::string_view noun) {
  const std::string have = plain_name(field);
  const std::string want = plain_name(parameter);
  const std::string thing(noun);
  if (have.empty()) return 0;
  if (have == want) return 100;
  if (have == thing + want || want == thing + have) return 90;
  if (have == "id" && is_id_name(parameter)) return 85;
  if (is_one_of(want, {"index", "number", "no", "num"}) && is_one_of(have, {"index", "number", "iid"}))
    return 85;
  if (is_one_of(want, {"username", "user", "owner"}) && is_one_of(have, {"login", "username"})) return 80;
  if (have == want + "name" || (have.size() > 2 && want.ends_with(have))) return 75;

  if (want == "name" && have.ends_with(want)) return 56;

  // The rest are guesses, in the order that the parameter's name suggests.
  constexpr std::string_view usual[] = {"name", "slug", "login", "username", "key",  "code",
                                        "id",   "uuid", "sha",   "number",   "path", "title"};
  const std::string_view bare = have.starts_with(thing) ? std::string_view(have).substr(thing.size()) : have;
  const auto* place = std::ranges::find(usual, bare);
  if (place == std::end(usual)) return 0;
  return (is_id_word(bare) && is_id_name(parameter) ? 80 : 60) - static_cast<int>(place - std::begin(usual));
}

}  // namespace unrest
