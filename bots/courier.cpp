#include "bots/courier.hpp"

#include "bots/miner/discretion.hpp"
#include "core/http/trouble.hpp"
#include "core/http/url.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr int tries_after_429 = 3;
// Long enough for a server to restart, and short enough not to hold up CI.
constexpr int tries_when_unreachable = 20;
constexpr Duration pause_when_unreachable = 250ms;
constexpr std::size_t longest_message = 240;

}  // namespace

Courier::Courier(CourierSettings settings, Transport& transport, Clock& clock, Secrets& secrets,
                 ExchangeConsumer& stream)
    : settings_(std::move(settings)),
      transport_(transport),
      clock_(clock),
      secrets_(secrets),
      stream_(stream),
      redactor_(settings_.redact) {
  Transport& counted = *this;
  for (const User& user : settings_.users)
    identities_.emplace_back(user, settings_.base_url, counted, clock, secrets);
}

Task<std::optional<Problem>> Courier::prepare() {
  for (Identity& identity : identities_) {
    auto problem = co_await identity.prepare();
    if (problem) co_return problem;
  }
  co_return std::nullopt;
}

Task<Response> Courier::send(Request request) {
  const bool to_target = same_origin(request.url, settings_.base_url);
  for (const auto& [name, value] : settings_.headers) {
    if (to_target && request.headers.find(name) == nullptr) request.headers.add(name, value);
  }
  Response response = co_await transport_.send(request);
  // A login's body and answer are all secrets.
  if (to_target && response.status != 0)
    publish_unjudged({request.method, request.url}, {.status = response.status}, "login");
  co_return response;
}

Request Courier::signed_request(Request request, Sender sender) const {
  for (const auto& [name, value] : settings_.headers) request.headers.set(name, value);
  if (sender.credentials == Sender::Credentials::real) identities_[sender.user].sign(request);
  if (sender.credentials == Sender::Credentials::forged) identities_[sender.user].forge(request);
  return request;
}

Request Courier::as_evidence(Request request, Sender sender) const {
  return redactor_.apply_to_step(secrets_.mask(signed_request(std::move(request), sender)));
}

Task<Response> Courier::send_patiently(Request request, std::string operation) {
  for (int refusals = 0, failures = 0;;) {
    Response response = co_await transport_.send(request);
    if (response.status == 429 && ++refusals < tries_after_429) {
      publish({.operation = operation, .response = std::move(response)});
      continue;
    }
    missed_ += response.trouble == Trouble::cancelled ? 1 : 0;
    if (response.trouble != Trouble::unreachable || escort_) {
      ever_connected_ = ever_connected_ || response.trouble != Trouble::cancelled;
      co_return response;
    }
    if (outage_) co_return response;
    if (!ever_connected_ || ++failures == tries_when_unreachable) {
      outage_ = Problem{
          settings_.base_url,
          (ever_connected_ ? "the API stopped answering: " : "cannot reach the API: ") + response.detail,
          remedy_for_trouble(response, "check that it is running, and that --url is right")};
      co_return response;
    }
    const bool waited = co_await clock_.sleep(pause_when_unreachable);
    if (!waited) co_return response;
  }
}

Task<Response> Courier::deliver(Request request, Sender sender, std::string operation) {
  Task<Response> delivery = escort_ ? escort_(std::move(request), sender, std::move(operation))
                                    : deliver_unescorted(std::move(request), sender, std::move(operation));
  Response response = co_await delivery;
  missed_ += escort_ && (response.trouble == Trouble::outage || !response.was_sent()) ? 1 : 0;
  co_return response;
}

Task<Response> Courier::deliver_unescorted(Request request, Sender sender, std::string operation) {
  Identity& identity = identities_[sender.user];
  const bool real = sender.credentials == Sender::Credentials::real;
  // A failed renewal leaves the old token, and the 401s then speak for themselves.
  if (real) co_await identity.prepare();
  const std::uint64_t generation = identity.generation();
  Request first = signed_request(request, sender);
  Response response = co_await send_patiently(std::move(first), operation);
  const std::pair place(sender.user, operation);
  if (real && response.status == 401 && !refusing_fresh_tokens_.contains(place)) {
    const bool renewed = co_await identity.renew(generation);
    if (!renewed) co_return response;
    publish({.operation = operation, .response = std::move(response)});
    Request second = signed_request(request, sender);
    response = co_await send_patiently(std::move(second), operation);
    if (response.status == 401) refusing_fresh_tokens_.insert(place);
  }
  if (real && response.succeeded()) {
    identity.accepted();
    refusing_fresh_tokens_.erase(place);
  }
  co_return response;
}

Task<Response> Courier::run_errand(Request request, std::string user, std::string purpose) {
  const auto named = std::ranges::find(identities_, user, &Identity::name);
  const Sender sender{named == identities_.end() ? 0 : static_cast<std::size_t>(named - identities_.begin())};
  const std::string operation = settings_.operation_of(request);
  Response response = co_await deliver(request, sender, operation);
  if (response.was_sent()) publish_unjudged(request, response, purpose);
  co_return response;
}

void Courier::publish_unjudged(Request request, Response response, std::string purpose) {
  std::string operation = settings_.operation_of(request);
  publish({.operation = std::move(operation),
           .strategy = std::move(purpose),
           .request = std::move(request),
           .response = std::move(response)});
}

void Courier::mask(Exchange& exchange) const {
  redactor_.apply(exchange);
  Secrets issued;
  const auto masked = [&](const std::string& text) { return issued.mask(secrets_.mask(text)); };
  // Only the evidence for faults is kept, so only that is worth searching.
  if (Response& response = exchange.response; !exchange.failures.empty()) {
    find_secrets(response.headers, issued);
    if (const ParsedJson body = parse_json(secrets_.mask(response.body)); body.value)
      find_secrets(*body.value, issued);
    response.body = masked(response.body);
  }
  for (Failure& failure : exchange.failures)
    failure.message = shorten(masked(failure.message), longest_message);
  for (Note& note : exchange.notes) note.message = shorten(masked(note.message), longest_message);
}

void Courier::publish(Exchange exchange) {
  requests_ += exchange.addendum == Addendum::none ? 1 : 0;
  exchange.producer = settings_.producer;
  exchange.number = ++published_;
  exchange.time = clock_.now();
  mask(exchange);
  stream_.consume(exchange);
}

}  // namespace unrest
