#include "generator/state/policy.hpp"

#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/api/path_template.hpp"
#include "specs/resources/naming.hpp"
#include "specs/resources/representation.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {
namespace {

constexpr const char* lasting_secret = "it may make a token that nothing deletes";

bool path_says(const Operation& operation, std::initializer_list<std::string_view> words) {
  const std::vector<std::string> said = words_of(path_outline(operation.path));
  return std::ranges::any_of(said, [&](const std::string& word) { return is_one_of(word, words); });
}

std::string last_word(const Operation& operation) {
  const std::vector<std::string> words = words_of(path_outline(operation.path));
  return words.empty() || operation.path.ends_with('}') ? "" : words.back();
}

bool is_about_self(const Operation& operation) {
  return !has(operation.path, '{') &&
         is_one_of(last_word(operation),
                   {"me", "self", "user", "account", "profile", "whoami", "current", "userinfo"});
}

bool logs_out(const Operation& operation) {
  return !has(operation.path, '{') &&
         contains_any(plain_name(operation.path), {"logout", "logoff", "signout"});
}

// Would end our session, or change the credentials that we were given.
bool locks_us_out(const Operation& operation) {
  const std::string outline = plain_name(path_outline(operation.path));
  // What /revoke/{prefix} ends is no resource that we know, unlike that of /keys/{id}/revoke.
  if (has(operation.path, '{'))
    return !is_read_method(operation.method) && has(words_of(cut(operation.path, "{").first), "revoke");
  if (logs_out(operation) || contains(outline, "shutdown")) return true;
  if (is_read_method(operation.method)) return false;
  const bool on_credentials =
      is_one_of(singular(last_word(operation)), {"token", "session", "apikey", "password", "auth", "login"});
  if (operation.method == "DELETE") return on_credentials || is_about_self(operation);
  return path_says(operation, {"revoke", "deactivate"}) ||
         contains_any(outline, {"changepassword", "passwordchange"}) ||
         (on_credentials && operation.method != "POST") ||
         (path_says(operation, {"rotate", "regenerate"}) && path_says(operation, {"key", "token", "secret"}));
}

// A POST that names no resource may still act on all of them.
bool sounds_sweeping(const Operation& operation) {
  return path_says(operation, {"reset",   "purge",    "flush",    "wipe",    "clear",  "delete",  "remove",
                               "destroy", "drop",     "truncate", "restart", "reboot", "reload",  "restore",
                               "cleanup", "prune",    "stop",     "kill",    "cancel", "disable", "update",
                               "all",     "rollback", "password", "archive", "mark",   "approve", "merge",
                               "sync",    "publish",  "bulk",     "close",   "expire", "migrate", "reindex"});
}

// POST /messages/read, which requires nothing, is an action on the whole of /messages.
bool acts_on_collection(const Operation& operation, const ResourceModel& model) {
  const std::string above = operation.path.substr(0, operation.path.rfind('/'));
  const bool looks_up =
      path_says(operation, {"search", "query", "find", "lookup", "filter", "list", "get", "count", "validate",
                            "check", "preview", "export", "create", "new", "add"});
  if (looks_up || model.part_of(operation).creates() || model.route("GET", above) == nullptr) return false;
  const Shape body = operation.bodies.empty() ? Shape() : Shape::of(operation.bodies[0].schema);
  const std::vector<std::string> fields = body.property_names();
  return std::ranges::none_of(fields, [&](const std::string& name) { return body.requires_property(name); });
}

// Even a GET of a token commonly makes one, which then lasts.
bool may_mint_secret(const Operation& operation, const Part& part) {
  return is_one_of(operation.method, {"GET", "POST"}) &&
         is_one_of(last_word(operation), {"token", "secret"}) && part.deletable() == nullptr;
}

// The word before a final "search" or the like, in the singular.
std::string last_noun(const Operation& operation) {
  std::vector<std::string> words = words_of(path_outline(operation.path));
  if (!words.empty() && is_one_of(words.back(), {"search", "list", "all"})) words.pop_back();
  return words.empty() ? "" : singular(words.back());
}

// A tag that is put on our own resource also enters the API's list of all tags, and outlasts the resource.
bool adds_to_shared_list(const Operation& operation, const ResourceModel& model) {
  const std::string noun = last_noun(operation);
  const Part& part = model.part_of(operation);
  if (part.subject == nullptr || operation.method == "DELETE" ||
      !is_one_of(noun, {"tag", "topic", "keyword", "hashtag"}))
    return false;
  // One that has an id, or that can be deleted by itself, is a resource like any other.
  const bool is_resource = std::ranges::any_of(model.kinds_called(noun), [](const Kind* kind) {
    return kind->parent == nullptr ? kind->deleter != nullptr : is_id_name(kind->keys.back()->name);
  });
  return !is_resource && std::ranges::any_of(model.operations(), [&](const Operation* other) {
    return other->method == "GET" && !has(other->path, '{') && last_noun(*other) == noun;
  });
}

// What a write on a resource of ours leaves when the resource is deleted, if anything.
const char* trace_left_by(const Operation& operation, const ResourceModel& model) {
  if (model.part_of(operation).moves) return "servers keep a redirect from the old name";
  if (may_mint_secret(operation, model.part_of(operation))) return lasting_secret;
  return adds_to_shared_list(operation, model) ? "it adds to a shared list that nothing deletes from"
                                               : nullptr;
}

// A parameter that picks from a list names a mode, not a resource.
bool names_resources(const Kind* kind, std::size_t count) {
  return kind != nullptr &&
         std::any_of(kind->keys.begin(), kind->keys.begin() + static_cast<std::ptrdiff_t>(count),
                     [](const Parameter* key) { return !Shape::of(key->schema).choices; });
}

}  // namespace

WritePolicy::WritePolicy(const ResourceModel& model, Writes writes, std::set<std::string> allowed,
                         bool has_credentials)
    : model_(model), writes_(writes), allowed_(std::move(allowed)), has_credentials_(has_credentials) {
  // Owning one kind may admit the creators of the kinds under it.
  for (bool grew = true; grew;) {
    grew = false;
    for (const Kind& kind : model.kinds()) {
      const auto admitted = [&](const Operation* creator) { return admit(*creator).admitted; };
      if (!can_own(kind) && std::ranges::any_of(kind.creators, admitted))
        grew = ownable_.insert(kind.index).second;
    }
  }
}

bool WritePolicy::can_own_path(const Kind* kind) const {
  for (; kind != nullptr; kind = kind->parent) {
    if (can_own(*kind)) return true;
    if (kind->parent != nullptr || kind->keys.empty()) continue;
    // /owners/{userId}/… is about one of our users, though nothing creates owners.
    const auto ownable = [&](const Kind* other) { return other->parent == nullptr && can_own(*other); };
    return std::ranges::any_of(model_.kinds_named_by(kind->keys.back()->name), ownable) ||
           std::ranges::any_of(model_.kinds_called(kind->noun), ownable);
  }
  return false;
}

std::pair<Writes, std::string> WritePolicy::least_level(const Operation& operation) const {
  const Part& part = model_.part_of(operation);
  const bool at_own_path = part.creates() && part.yields.front().evidence == Evidence::own_path;
  const Kind* parent = at_own_path ? part.subject->parent : part.subject;
  const bool names_existing = names_resources(parent, parent != nullptr ? parent->keys.size() : 0);
  if (names_existing && can_own_path(parent)) {
    const char* trace = trace_left_by(operation, model_);
    return trace == nullptr ? std::pair(Writes::own, "it is a write") : std::pair(Writes::add, trace);
  }
  if (part.addressed != nullptr && can_own(*part.addressed)) return {Writes::own, "it is a write"};
  const bool chooses_id = !at_own_path || !Shape::of(part.subject->keys.back()->schema).choices;
  if (part.deletable() != nullptr && chooses_id) {
    return names_existing ? std::pair(Writes::add, "it creates under a resource that is not ours")
                          : std::pair(Writes::own, "it is a write");
  }
  if (at_own_path &&
      std::ranges::any_of(part.subject->creators,
                          [&](const Operation* other) { return other != &operation; }) &&
      can_own(*part.subject)) {
    return {Writes::own, "it is a write"};
  }
  const bool names_any =
      names_resources(part.subject, part.subject != nullptr ? part.subject->keys.size() : 0);
  if (is_one_of(operation.method, {"POST", "QUERY", "TRACE"}) && !names_any) {
    if (sounds_sweeping(operation) || acts_on_collection(operation, model_))
      return {Writes::all, "it may act on data that is not ours"};
    return {Writes::add, "nothing undoes it"};
  }
  return {Writes::all, "it changes what Unrest did not create"};
}

Admission WritePolicy::admit(const Operation& operation) const {
  if (allowed_.contains(operation.name)) return {true};
  if (locks_us_out(operation) && (has_credentials_ || contains(operation.path, "shutdown"))) {
    return {false, "it could lock Unrest out", "list it in allow_writes"};
  }
  if (writes_ < Writes::add && operation.method == "GET" &&
      may_mint_secret(operation, model_.part_of(operation)))
    return {false, lasting_secret, "pass --writes add, or list it in allow_writes"};
  if (is_read_method(operation.method)) {
    if (writes_ == Writes::all || !sounds_destructive(operation.path)) return {true};
    return {false, "its path says that it deletes", "pass --writes all, or list it in allow_writes"};
  }
  const auto [level, reason] = least_level(operation);
  if (level <= writes_) return {true};
  // With no writes nothing is ours, so a higher level may admit more than this one can tell.
  if (writes_ == Writes::none) return {false, "it is a write", "raise --writes, or list it in allow_writes"};
  return {false, reason, "pass --writes " + std::string(name_of(level)) + ", or list it in allow_writes"};
}

bool WritePolicy::is_farewell(const Operation& operation) const {
  return writes_ >= Writes::add && logs_out(operation) && !sounds_sweeping(operation) &&
         !admit(operation).admitted;
}

Writes WritePolicy::level_for(const Operation& operation) const {
  return allowed_.contains(operation.name) ? Writes::all : writes_;
}

void WritePolicy::know_self(const std::vector<std::string>& names) {
  own_names_.insert(names.begin(), names.end());
}

void WritePolicy::observe_self(const Operation& operation, const Json& answer) {
  if (operation.method != "GET" || !is_about_self(operation)) return;
  for (const auto& [name, value] : members_of(*find_at(answer, single_resource(answer, "user")))) {
    if (!is_one_of(plain_name(name), {"id", "userid", "uuid", "login", "username", "name", "email", "sub"}) ||
        value.is_structured() || value == "")
      continue;
    own_names_.insert(plain_text(value));
    knows_self_ = true;
  }
}

bool WritePolicy::endangers_self(const Kind& kind, const Json& key, const Json& fields) const {
  if (!has_credentials_) return false;
  if (is_one_of(kind.noun,
                {"token", "accesstoken", "apitoken", "apikey", "session", "credential", "authorization"}))
    return true;
  if (!is_one_of(kind.noun, {"user", "account", "admin", "client", "serviceaccount"})) return false;
  const auto is_us = [&](const Json& value) {
    return value.is_primitive() && own_names_.contains(plain_text(value));
  };
  const bool named = std::ranges::any_of(std::array{"login", "username", "email"},
                                         [&](const char* name) { return is_us(member(fields, name)); });
  // Not knowing who we are, any account may be ours.
  return !knows_self_ || named || is_us(key);
}

}  // namespace unrest
