#include "generator/strategies/standing.hpp"

namespace unrest {

void Standing::record(const Response& response, bool has_ids, std::uint64_t number) {
  const int status = response.status;
  ++requests;
  idle_turns = 0;
  successes += response.succeeded() ? 1 : 0;
  unauthorized += status == 401 ? 1 : 0;
  turned_away = status == 401 || status == 403 ? turned_away + 1 : 0;
  if (response.succeeded()) last_success = number;
  conflicts += status == 409 ? 1 : 0;
  timeouts += response.trouble == Trouble::timeout ? 1 : 0;
  const bool shut =
      status == 401 || status == 403 || status == 405 || status == 501 || (status == 404 && !has_ids);
  if (shut) ++hopeless;
  if (response.succeeded()) hopeless = 0;
}

double Standing::worth() const {
  // Three are enough to report, and each further one costs a whole timeout.
  if (timeouts >= 3) return successes > 20 * timeouts ? 0.01 : 1e-9;
  if (idle_turns >= 3) return 0.1 / static_cast<double>(idle_turns);
  if (successes == 0 && hopeless >= 4 && 2 * hopeless >= requests) return 0.03;
  return successes == 0 ? 0.5 : 1;
}

}  // namespace unrest
