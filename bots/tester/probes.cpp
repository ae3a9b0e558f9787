#include "bots/tester/probes.hpp"

#include "core/text/text.hpp"
#include "oracle/checks/access.hpp"

namespace unrest {

Task<> Probes::probe(const Operation* operation, Effort* effort) {
  const bool due = session_.settings.mode != Mode::positive && session_.standing_of(*operation).successes > 0;
  if (!due || !probed_.insert(operation->index).second) co_return;
  const CheckSet& checks = session_.settings.checks;
  if (checks.includes("auth_not_enforced") && operation->needs_credentials())
    co_await probe_credentials(operation, effort);
  if (checks.includes("object_access") && session_.settings.private_operations.contains(operation->name))
    co_await probe_strangers(operation, effort);
  if (checks.includes("undeclared_method") && probed_paths_.insert(operation->path).second)
    co_await probe_methods(operation, effort);
}

Task<std::optional<Case>> Probes::accepted_case(const Operation* operation, Effort* effort) {
  Case draft = session_.memory_of(*operation).seeded_case(session_.world, true);
  draft.strategy = "probe";
  const Aim aim;
  auto ready = co_await explorer_.prepare(std::move(draft), aim, effort);
  co_return ready && !session_.judge(*ready).may_miss ? std::move(ready) : std::nullopt;
}

Task<> Probes::probe_credentials(const Operation* operation, Effort* effort) {
  // With nothing to take away, the credentials may be ones that we cannot see, such as a proxy's.
  if (!session_.courier.identities()[session_.memory_of(*operation).user].has_credentials()) co_return;
  for (const auto credentials : {Sender::Credentials::none, Sender::Credentials::forged}) {
    const auto ready = co_await accepted_case(operation, effort);
    if (!ready) co_return;
    Handling handling{.credentials = credentials, .probe = true};
    handling.judge = [&](const Outcome& outcome) {
      return judge_unauthenticated(*operation, credentials == Sender::Credentials::forged, outcome.response);
    };
    const Outcome outcome = co_await bookkeeper_.send(*ready, handling);
    effort->add(outcome);
    if (outcome.response.succeeded()) co_return;
  }
}

Task<> Probes::probe_strangers(const Operation* operation, Effort* effort) {
  const Kind* kind = session_.world.model.part_of(*operation).subject;
  if (kind == nullptr || !is_read_method(operation->method)) co_return;
  // Only of what we created do we know whose it is.
  const auto creator = std::ranges::find_if(
      kind->creators, [&](const Operation* candidate) { return session_.tests(candidate); });
  if (creator == kind->creators.end()) co_return;
  const Aim aim{.reserve = true};
  const Outcome made = co_await explorer_.reach(*creator, aim, 4, effort);
  if (made.created == nullptr) co_return;
  auto read = session_.case_about(*operation, made.created);
  Outcome owners;
  if (read) owners = co_await session_.perform(*read);
  const auto& users = session_.courier.identities();
  for (std::size_t user = 0; user < users.size() && owners.response.succeeded(); ++user) {
    if (user == made.deed->user) continue;
    read->user = user;
    Handling handling{.probe = true};
    handling.judge = [&](const Outcome& outcome) {
      return judge_stranger(*operation, users[user].name(), owners.response, outcome.response);
    };
    const Outcome outcome = co_await session_.perform(*read, handling);
    effort->add(outcome);
  }
  made.created->reserved = false;
}

Task<> Probes::probe_methods(const Operation* operation, Effort* effort) {
  const World& world = session_.world;
  const Writes level = world.policy.writes();
  std::vector<std::string> methods = {"GET", "TRACE", "PATCH", "PUT", "POST", "DELETE"};
  world.random.shuffle(methods);
  int left = 2;  // a server that takes one undeclared method mostly takes all
  for (const std::string& method : methods) {
    if (left == 0) break;
    const bool harmless = method == "TRACE" && level >= Writes::add && is_read_method(operation->method);
    if (!harmless && (level == Writes::none || method == "TRACE" || !world.model.part_of(*operation).on_item))
      continue;
    Case draft = session_.memory_of(*operation).seeded_case(world, true);
    draft.strategy = "probe";
    draft.method = method;
    draft.inputs.values.erase("body");
    if (!bind_case(draft, world).usable || session_.exhausted()) continue;
    // A server that takes any method may act on it, so at every level it goes only to what we created.
    if (!harmless && (draft.target == nullptr || draft.target->origin != Origin::created ||
                      draft.target->kind != world.model.part_of(*operation).subject))
      continue;
    const std::string url = session_.encode(draft).url;
    if (session_.settings.is_declared(
            method, cut(url, "?").first.substr(session_.settings.base_url_of(*operation).size())))
      continue;
    Handling handling{.probe = true};
    handling.judge = [&](const Outcome& outcome) {
      return judge_undeclared_method(*operation, method, outcome.response);
    };
    const Outcome outcome = co_await bookkeeper_.send(std::move(draft), handling);
    effort->add(outcome);
    left = outcome.response.succeeded() ? 0 : left - 1;
  }
}

}  // namespace unrest
