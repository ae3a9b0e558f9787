#include "bots/duty/lookout.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t other_jurors = 3;
// Now and then a probe asks many, in case it is only the usual jurors that have broken.
constexpr std::size_t grand_jury = 25;
constexpr int probes_between_grand_juries = 8;
constexpr Duration error_stays_cleared = 10s;
constexpr std::size_t most_kinds_cleared = 10'000;
constexpr std::size_t telling_bytes = 200;  // of an error's body
// Even familiar answers are suspect once so many in a row are bad.
constexpr int longest_bad_run = 25;
// Where there is no canary, only this tells an outage.
constexpr int errors_that_tell = 10;

// An API struggles when so many answers in a row took so many times as long as usual, and no short time.
constexpr int slow_answers_that_tell = 4;
constexpr double slow_factor = 4;
constexpr double least_slow_seconds = 0.25;
constexpr double usual_drift = 0.02;  // an answer, so that what lasts becomes usual
constexpr Duration longest_strain_pause = 10s;

bool is_server_trouble(const Response& response) {
  return response.status >= 500 || (response.status == 0 && response.trouble != Trouble::too_large);
}

bool is_ours_alone(const Response& response) {
  return response.trouble == Trouble::cancelled || response.trouble == Trouble::unsendable;
}

std::uint64_t kind_of_answer(const std::string& operation, const Response& response) {
  std::string text = response.status >= 500 ? response.body.substr(0, telling_bytes) : "";
  std::erase_if(text, is_digit);
  return stable_hash(
      fmt::format("{} {} {} {}", operation, response.status, response.headers.get("Content-Type"), text));
}

std::string complaint_about(const std::string& operation, const Response& response) {
  if (response.trouble == Trouble::unreachable) return response.detail;
  return response.status == 0 ? fmt::format("{} gave no answer: {}", operation, response.detail)
                              : fmt::format("{} answered {}", operation, response.status);
}

Response outage_answer(const std::string& reason) {
  return {.trouble = Trouble::outage, .detail = reason};
}

}  // namespace

Lookout::Lookout(Courier& courier, std::function<void(Duration)> slow_down)
    : courier_(courier), slow_down_(std::move(slow_down)) {
  courier.escort_by([this](Request request, Sender sender, std::string operation) {
    return deliver(std::move(request), sender, std::move(operation));
  });
}

void Lookout::add_canary(const std::string& operation, Request request) {
  const auto known = canaries_.find(operation);
  if (known != canaries_.end() &&
      (known->second.is_plain || known->second.request.url.size() < request.url.size()))
    return;
  const bool is_plain = !has(operation, '{') && !has(request.url, '?');
  canaries_[operation] = {operation, std::move(request), is_plain};
}

Task<Response> Lookout::deliver(Request request, Sender sender, std::string operation) {
  if (outage_) co_return Response{.trouble = Trouble::cancelled, .detail = "the API is down"};
  Response response = co_await courier_.deliver_unescorted(request, sender, operation);
  if (is_ours_alone(response) || response.status == 429) co_return response;
  const bool by_first_user = sender.user == 0 && sender.credentials == Sender::Credentials::real;
  if (response.succeeded()) {
    bad_in_a_row_ = errors_in_a_row_ = 0;
    shut_out_ = false;
    if (by_first_user && !operation.empty()) note_success(operation, request, response);
    co_return response;
  }
  ++bad_in_a_row_;
  // An API may refuse a request for its form before it looks at the credentials, which proves nothing of
  // them.
  shut_out_ = shut_out_ || (by_first_user && response.status == 401);
  errors_in_a_row_ = is_server_trouble(response) || shut_out_ ? errors_in_a_row_ + 1 : 0;
  const std::uint64_t kind = kind_of_answer(operation, response);
  if (!outage_ && is_familiar(kind, response)) co_return response;

  Task<bool> verdict = vetting_.pass(vet(operation, response, kind));
  const bool is_its_own = co_await verdict;
  if (is_its_own || !response.was_sent()) co_return response;
  co_return outage_answer(complaint_about(operation, response));
}

void Lookout::note_success(const std::string& operation, const Request& request, const Response& response) {
  if (request.method == "GET" && operation.starts_with("GET ") && !request.body)
    add_canary(operation, request);

  const double seconds = in_seconds(response.elapsed);
  double& usual = usual_seconds_.try_emplace(operation, seconds).first->second;
  strain_ = seconds > std::max(usual * slow_factor, least_slow_seconds) ? strain_ + 1 : 0;
  usual += (seconds - usual) * usual_drift;
  if (strain_ >= slow_answers_that_tell)
    slow_down_(std::min(response.elapsed * (strain_ - slow_answers_that_tell + 1), longest_strain_pause));
}

bool Lookout::is_familiar(std::uint64_t kind, const Response& response) const {
  if (canaries_.empty() && errors_in_a_row_ >= errors_that_tell) return false;
  const auto cleared = cleared_.find(kind);
  if (cleared == cleared_.end() || bad_in_a_row_ >= longest_bad_run || response.status == 0) return false;
  return response.status < 500 || courier_.clock().now() - cleared->second < error_stays_cleared;
}

// Says whether the answer is the request's own doing.
Task<bool> Lookout::vet(std::string operation, Response response, std::uint64_t kind) {
  if (outage_) co_return false;
  if (is_familiar(kind, response)) co_return true;
  if (canaries_.empty() && (!response.was_sent() || errors_in_a_row_ >= errors_that_tell)) {
    outage_ = complaint_about(operation, response);
    courier_.publish({.strategy = "canary", .response = outage_answer(*outage_)});
    co_return false;
  }
  const std::uint64_t missed = courier_.missed();
  const bool down = co_await canaries_fail(operation, other_jurors);
  // Canaries that could not be sent clear nothing.
  if (down || courier_.missed() != missed) co_return false;
  if (cleared_.size() >= most_kinds_cleared) cleared_.clear();
  cleared_[kind] = courier_.clock().now();
  bad_in_a_row_ = 0;
  co_return true;
}

// The suspect's own canary first, and then others from all over the API, so that no one corner decides.
std::vector<Lookout::Canary> Lookout::jury_for(const std::string& suspect, std::size_t most_others) const {
  std::vector<Canary> others;
  for (const auto& [operation, canary] : canaries_) {
    if (operation != suspect) others.push_back(canary);
  }
  std::ranges::sort(others, {}, [](const Canary& canary) {
    return std::pair(!canary.is_plain, stable_hash(canary.operation));
  });
  others.resize(std::min(others.size(), most_others));
  if (const auto own = canaries_.find(suspect); own != canaries_.end())
    others.insert(others.begin(), own->second);
  return others;
}

std::vector<std::pair<std::string, Request>> Lookout::canaries(std::size_t most) const {
  std::vector<std::pair<std::string, Request>> best;
  for (const Canary& canary : jury_for("", most)) best.emplace_back(canary.operation, canary.request);
  return best;
}

Task<bool> Lookout::canaries_fail(std::string suspect, std::size_t others) {
  const std::vector<Canary> jury = jury_for(suspect, others);
  const Sender first_user;
  std::vector<Exchange> sent;
  std::vector<std::string> failing;
  std::string reason;
  for (const Canary& canary : jury) {
    Response response = co_await courier_.deliver_unescorted(canary.request, first_user, canary.operation);
    if (is_ours_alone(response)) break;
    const bool fails = is_server_trouble(response) || response.status == 401 ||
                       (canary.is_plain && (response.status == 403 || response.absent()));
    if (fails && failing.empty()) reason = complaint_about(canary.operation, response);
    if (fails) failing.push_back(canary.operation);
    const std::size_t failed = failing.size();
    const bool acquits = response.succeeded() && canary.operation == suspect;
    sent.push_back({.operation = canary.operation,
                    .strategy = "canary",
                    .request = canary.request,
                    .response = std::move(response)});
    if (acquits || 2 * failed > jury.size() || 2 * (sent.size() - failed) >= jury.size()) break;
  }
  const bool down = 2 * failing.size() > jury.size();
  if (down) outage_ = reason;
  // One that fails while the API is up is broken in itself, until its operation succeeds again.
  if (!down && others == grand_jury) {
    for (const std::string& operation : failing) canaries_.erase(operation);
  }
  for (Exchange& exchange : sent) {
    if (down) exchange.response = outage_answer(reason);
    if (exchange.response.was_sent()) courier_.publish(std::move(exchange));
  }
  co_return down;
}

Task<> Lookout::probe() {
  const std::uint64_t missed = courier_.missed();
  const std::size_t jurors = ++probes_ % probes_between_grand_juries == 0 ? grand_jury : other_jurors;
  const bool down = co_await canaries_fail("", jurors);
  if (down || courier_.missed() != missed) co_return;
  // With no canary, the next request is the probe.
  errors_in_a_row_ = canaries_.empty() ? errors_that_tell - 1 : 0;
  outage_.reset();
}

void Lookout::report_lockout(const std::string& reason) {
  courier_.publish({.strategy = "login", .response = outage_answer(reason)});
}

}  // namespace unrest
