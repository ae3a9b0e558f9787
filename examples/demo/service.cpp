#include <algorithm>
#include <array>

#include "core/text/text.hpp"
#include "examples/demo/demo_api.hpp"
#include "examples/demo/handlers.hpp"

// Health, accounts and sessions.
namespace unrest::demo {
namespace {

// Few enough that a run of some length has to log in again.
constexpr int token_uses = 1000;
// Beyond this, a login ends the oldest session.
constexpr std::size_t max_sessions = 1000;

constexpr auto shop_accounts = std::to_array<Account>({
    {"alice", "down-the-rabbit-hole", "demo-key-of-alice"},
    {"bob", "a-christmas-carol", "demo-key-of-bob"},
});

std::string presented_token(const Headers& headers) {
  const std::string authorization = headers.get("Authorization");
  const auto [scheme, token] = cut(trim(authorization), " ");
  return equal_ignoring_case(scheme, "Bearer") ? std::string(trim(token)) : "";
}

Response get_health(Call& /*call*/) {
  return answer({{"status", "ok"}});
}

Response log_in(Call& call) {
  const std::string username = text_member(call.body, "username");
  const std::string password = text_member(call.body, "password");
  const auto fits = [&](const Account& account) {
    return account.username == username && account.password == password;
  };
  if (std::ranges::none_of(shop_accounts, fits)) return problem(401, "wrong username or password");
  std::deque<Session>& sessions = call.shop.sessions;
  if (sessions.size() >= max_sessions) sessions.pop_front();
  sessions.push_back({call.shop.new_token(), username, token_uses});
  return answer({{"token", sessions.back().token}});
}

Response log_out(Call& call) {
  const std::string token = presented_token(call.request.headers);
  std::erase_if(call.shop.sessions, [&](const Session& session) { return session.token == token; });
  return no_content();
}

Response get_me(Call& call) {
  const bool stats = call.parameters["stats"] == true;
  if (call.planted("dropped_stats") && stats) return {.status = 0};
  Json account = {{"username", call.user}};
  if (stats) account["order_count"] = call.shop.orders.count_children(call.user);
  return answer(account);
}

constexpr auto service_table = std::to_array<Handler>({
    {"getHealth", get_health},
    {"login", log_in},
    {"logout", log_out},
    {"getMe", get_me},
});

}  // namespace

std::span<const Account> accounts() {
  return shop_accounts;
}

std::span<const Handler> service_handlers() {
  return service_table;
}

std::string authenticate(Shop& shop, const Headers& headers) {
  const auto session = std::ranges::find(shop.sessions, presented_token(headers), &Session::token);
  if (session != shop.sessions.end() && session->uses_left > 0) {
    --session->uses_left;
    return session->username;
  }
  const std::string key = headers.get("X-API-Key");
  for (const Account& account : shop_accounts) {
    if (account.api_key == key) return std::string(account.username);
  }
  return "";
}

}  // namespace unrest::demo
