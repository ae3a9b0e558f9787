#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "bots/redactor.hpp"
#include "bots/stream.hpp"
#include "net/auth/identity.hpp"

namespace unrest {

// Whose credentials a request carries.
struct Sender {
  enum class Credentials { real, none, forged };

  std::size_t user = 0;
  Credentials credentials = Credentials::real;
};

struct CourierSettings {
  std::string producer;  // unique to this run
  std::string base_url;
  Headers headers;          // sent with every request, whoever sends it
  std::vector<User> users;  // at least one, who may have no credentials
  // Names the operation of a request that no tester made, such as a login.
  std::function<std::string(const Request&)> operation_of = [](const Request&) { return ""; };
  std::vector<std::string> redact;  // the names of fields
};

// A bot's way to the API and to the stream. It signs requests, renews tokens, waits out 429s, notices
// when the API is gone, and lets no secret into the stream.
class Courier : private Transport {
 public:
  Courier(CourierSettings settings, Transport& transport, Clock& clock, Secrets& secrets,
          ExchangeConsumer& stream);

  // Logs every user in.
  Task<std::optional<Problem>> prepare();
  // `operation` only tells which 401s are the same as earlier ones.
  Task<Response> deliver(Request request, Sender sender, std::string operation);
  // From now on `deliver` goes through the escort, who also decides when the API is gone.
  using Escort = std::function<Task<Response>(Request request, Sender sender, std::string operation)>;
  void escort_by(Escort escort) { escort_ = std::move(escort); }
  Task<Response> deliver_unescorted(Request request, Sender sender, std::string operation);

  // Delivers and publishes a request that nobody judges.
  Task<Response> run_errand(Request request, std::string user, std::string purpose);
  void publish(Exchange exchange);

  // As it was sent, with references in place of secrets.
  Request as_evidence(Request request, Sender sender) const;
  // Masks an exchange's messages and, if it has failures, its answer. Besides the secrets that we know, that
  // hides what the answer holds under a name like "password".
  void mask(Exchange& exchange) const;
  std::string mask_text(std::string_view text) const { return redactor_.apply_to_text(secrets_.mask(text)); }
  const Secrets& secrets() const { return secrets_; }

  const std::deque<Identity>& identities() const { return identities_; }
  const std::string& producer() const { return settings_.producer; }
  const std::string& base_url() const { return settings_.base_url; }
  Clock& clock() { return clock_; }
  std::uint64_t requests() const { return requests_; }
  // The requests that were given up on our side, or lost to an outage.
  std::uint64_t missed() const { return missed_; }
  // Set once the API cannot be reached, and waiting has not helped.
  const std::optional<Problem>& outage() const { return outage_; }

 private:
  Task<Response> send(Request request) override;  // for identities
  Request signed_request(Request request, Sender sender) const;
  Task<Response> send_patiently(Request request, std::string operation);
  void publish_unjudged(Request request, Response response, std::string purpose);

  CourierSettings settings_;
  Transport& transport_;
  Clock& clock_;
  Secrets& secrets_;
  ExchangeConsumer& stream_;
  Escort escort_;
  mutable Redactor redactor_;  // it learns from what it masks
  std::deque<Identity> identities_;
  std::set<std::pair<std::size_t, std::string>> refusing_fresh_tokens_;  // user and operation
  std::uint64_t published_ = 0;
  std::uint64_t requests_ = 0;
  std::uint64_t missed_ = 0;
  bool ever_connected_ = false;
  std::optional<Problem> outage_;
};

}  // namespace unrest
