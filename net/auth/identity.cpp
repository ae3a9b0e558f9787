#include "net/auth/identity.hpp"

#include <algorithm>

#include "core/text/text.hpp"
#include "net/async/turnstile.hpp"
#include "net/auth/account.hpp"
#include "net/auth/counted_back_off.hpp"
#include "net/auth/credentials.hpp"
#include "net/auth/jwt.hpp"
#include "net/auth/token_source.hpp"

namespace unrest {
namespace {

// A token is replaced this long before its end, or a quarter of its life if that is less.
constexpr Duration expiry_margin = std::chrono::seconds(30);
// A lifetime outside these comes from a wrong clock or unit. Such a token lasts until it gets a 401.
constexpr double shortest_lifetime_seconds = 1;
constexpr double longest_lifetime_seconds = 365 * 24 * 3600;

// While fresh tokens are refused: the fewest signed requests, and the most 401s, between renewals.
constexpr std::uint64_t signed_between_renewals = 20;
constexpr std::uint64_t most_refusals_between_renewals = 1024;
// While the source fails: the most calls of `prepare` for each attempt. Logins lock accounts.
constexpr std::uint64_t most_calls_between_attempts = 64;

std::optional<Duration> lifetime_of(const Grant& grant, Instant now) {
  std::optional<double> seconds = grant.seconds_left;
  const Json claims = jwt_claims(grant.token);
  if (const Json& end = member(claims, "exp"); !seconds && end.is_number()) {
    seconds = end.get<double>() - in_seconds(now.time_since_epoch());
  }
  if (!seconds || !(*seconds >= shortest_lifetime_seconds && *seconds <= longest_lifetime_seconds))
    return std::nullopt;
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(*seconds));
}

}  // namespace

struct Identity::State {
  State(User someone, std::string base_url, Transport& transport, Clock& time, Secrets& known)
      : user(std::move(someone)),
        source(user, std::move(base_url), transport, time),
        clock(time),
        secrets(known) {}

  // A caller that stood in line behind an attempt shares its outcome, and makes none of its own.
  Task<bool> refresh() { return line.pass(attempt_unless_made_since(attempts)); }

  Task<bool> attempt_unless_made_since(std::uint64_t attempts_before) {
    if (attempts != attempts_before) co_return !failure;
    const Instant asked = clock.now();
    Result<Grant> obtained = co_await source.obtain(grant.refresh_token);
    ++attempts;
    if (obtained) {
      adopt(std::move(*obtained), asked);
    } else {
      const Problem& problem = obtained.problem();
      failure = Problem{secrets.mask(problem.where), secrets.mask(problem.message), problem.remedy};
      after_failures.lengthen();
    }
    co_return !failure;
  }

  void adopt(Grant fresh, Instant asked) {
    register_grant_secrets(user, fresh, secrets);
    if (fresh.token != grant.token || fresh.cookies != grant.cookies) ++generation;
    grant = std::move(fresh);
    const std::optional<Duration> lifetime = lifetime_of(grant, asked);
    expires = lifetime ? asked + *lifetime : Instant::max();
    stale = lifetime ? expires - std::min(expiry_margin, *lifetime / 4) : Instant::max();
    failure.reset();
    after_failures.reset();
    has_worked = false;
    credentials = fixed_credentials(user);
    for (const auto& [name, value] : grant.cookies) credentials.set_cookie(name, value);
    if (!grant.token.empty()) credentials.set_token(user.token_place, grant.token);
  }

  // Counts a 401, and says whether a new token is worth asking for.
  bool deserves_renewal() {
    const bool due = after_refusals.is_due() && signed_since_renewal >= signed_between_renewals;
    if (!std::exchange(has_worked, false) && !due) return false;
    after_refusals.lengthen();
    signed_since_renewal = 0;
    return true;
  }

  User user;
  TokenSource source;
  Clock& clock;
  Secrets& secrets;

  Grant grant;
  Credentials credentials = fixed_credentials(user);
  std::uint64_t generation = 0;
  Instant stale = Instant::min();
  Instant expires = Instant::min();

  Turnstile line;
  std::uint64_t attempts = 0;      // that have ended
  std::optional<Problem> failure;  // of the last one
  CountedBackOff after_failures{most_calls_between_attempts};

  bool has_worked = false;
  std::uint64_t signed_since_renewal = signed_between_renewals;  // the first renewal need not wait
  CountedBackOff after_refusals{most_refusals_between_renewals};
};

Identity::Identity(User user, std::string base_url, Transport& transport, Clock& clock, Secrets& secrets)
    : state_(std::make_unique<State>(std::move(user), std::move(base_url), transport, clock, secrets)) {
  register_user_secrets(state_->user, secrets);
}

Identity::~Identity() = default;

const std::string& Identity::name() const {
  return state_->user.name;
}

bool Identity::has_credentials() const {
  const User& user = state_->user;
  return state_->source.exists() || !user.headers.empty() || !user.query.empty() || !user.cookies.empty();
}

std::vector<std::string> Identity::own_names() const {
  return account_names(state_->user, state_->grant);
}

Task<std::optional<Problem>> Identity::prepare() {
  State& state = *state_;
  if (!state.source.exists() || state.clock.now() < state.stale) co_return std::nullopt;
  if (state.line.is_busy() || state.after_failures.is_due()) co_await state.refresh();
  // The old token still serves if its replacement was only asked for early.
  if (state.clock.now() < state.expires) co_return std::nullopt;
  co_return state.failure;
}

std::uint64_t Identity::generation() const {
  return state_->generation;
}

Task<bool> Identity::renew(std::uint64_t generation) {
  State& state = *state_;
  if (!state.source.exists()) co_return false;
  if (state.generation == generation && (state.line.is_busy() || state.deserves_renewal()))
    co_await state.refresh();
  co_return state.generation != generation;
}

void Identity::accepted() {
  state_->has_worked = true;
  state_->after_refusals.reset();
}

void Identity::sign(Request& request) const {
  ++state_->signed_since_renewal;
  state_->credentials.apply_to(request);
}

void Identity::forge(Request& request) const {
  const State& state = *state_;
  Credentials forged = forged_credentials(state.credentials);
  // Where the text around the token is more than a scheme word, as in `Token token="{token}"`, keep it.
  const TokenPlace& place = state.user.token_place;
  const bool wraps_token = !state.grant.token.empty() && without_scheme(place.text) != "{token}";
  const bool awaits_token = state.source.exists() && state.grant.empty();
  if (wraps_token || awaits_token) forged.set_token(place, forged_value(state.grant.token));
  forged.apply_to(request);
}

}  // namespace unrest
