#include "bots/miner/miner_bot.hpp"

#include <set>

#include "oracle/invariants/oracle_set.hpp"

namespace unrest {
namespace {

constexpr std::size_t samples_an_operation = 100;
// Shared equally by the operations. It is all held in memory until the run ends.
constexpr std::size_t sample_bytes_a_run = 16 << 20;
constexpr std::size_t most_sample_bytes_an_operation = 1 << 20;

std::size_t sample_size(const Request& request, const std::string& answer) {
  constexpr std::size_t usual_headers = 500;
  return usual_headers + request.url.size() + (request.body ? request.body->size() : 0) + answer.size();
}

}  // namespace

MinerBot::MinerBot(Store& store, std::string api, const std::vector<const Operation*>& operations,
                   const Secrets& secrets)
    : store_(store), api_(std::move(api)), secrets_(secrets), discretion_(secrets) {
  for (const Operation* operation : operations) operations_.emplace(operation->name, operation);
}

void MinerBot::consume(const Exchange& exchange) {
  const Response& response = exchange.response;
  const auto operation = operations_.find(exchange.operation);
  if (!exchange.sound || operation == operations_.end() || !response.succeeded() ||
      response.trouble != Trouble::none)
    return;
  const Call call = make_call(*operation->second, *exchange.sound->values, response, *exchange.sound->body);
  discretion_.notice(exchange.request, call);
  miner_.note_server(exchange.request.url);
  miner_.observe(call, exchange.strategy == "challenge");
  examples_.try_emplace(exchange.operation, exchange.request);
  sample(exchange);
}

// Each exchange of an operation has the same chance of being kept, if it fits.
void MinerBot::sample(const Exchange& exchange) {
  Reservoir& reservoir = reservoirs_[exchange.operation];
  const std::size_t room = std::min(sample_bytes_a_run / operations_.size(), most_sample_bytes_an_operation);
  const std::size_t size = sample_size(exchange.request, exchange.response.body);
  const bool grows = reservoir.kept.size() < samples_an_operation && reservoir.bytes + size <= room;
  ++reservoir.seen;
  const std::size_t place = grows ? reservoir.kept.size() : random_.below(reservoir.seen);
  if (!grows && place >= reservoir.kept.size()) return;
  const std::size_t freed =
      grows ? 0 : sample_size(reservoir.kept[place].request, reservoir.kept[place].body);
  if (reservoir.bytes - freed + size > room) return;
  reservoir.bytes += size - freed;
  (grows ? reservoir.kept.emplace_back() : reservoir.kept[place]) = {
      exchange.operation, exchange.request, exchange.response.status, exchange.response.headers,
      exchange.response.body};
}

// Besides the user's secrets, an exchange may hold a token that the API has issued.
KeptExchange MinerBot::masked(KeptExchange exchange) const {
  Secrets issued;
  find_secrets(exchange.request, issued);
  if (const ParsedJson sent = parse_json(exchange.request.body.value_or("")); sent.value)
    find_secrets(*sent.value, issued);
  find_secrets(exchange.headers, issued);
  if (const ParsedJson body = parse_json(exchange.body); body.value) find_secrets(*body.value, issued);
  const auto mask = [&](const std::string& text) { return issued.mask(secrets_.mask(text)); };
  Headers headers;
  for (const auto& [name, value] : exchange.headers) headers.add(name, mask(value));
  return {std::move(exchange.operation), issued.mask(secrets_.mask(exchange.request)), exchange.status,
          std::move(headers), mask(exchange.body)};
}

std::vector<Oracle> MinerBot::save(const std::vector<Oracle>& relations) {
  std::vector<Oracle> mined = discretion_.screen(miner_.oracles());
  mined.insert(mined.end(), relations.begin(), relations.end());
  std::vector<Oracle> dropped = store_.oracles(api_);
  const std::vector<Oracle> merged = merge_mined(dropped, mined);
  std::set<OracleKey> lasting;
  for (const Oracle& oracle : merged) lasting.insert(key_of(oracle));
  std::erase_if(dropped, [&](const Oracle& oracle) { return lasting.contains(key_of(oracle)); });
  store_.save_mined(api_, merged, dropped);

  std::vector<KeptExchange> samples;
  for (auto& [operation, reservoir] : std::exchange(reservoirs_, {})) {
    for (KeptExchange& exchange : reservoir.kept) samples.push_back(masked(std::move(exchange)));
  }
  store_.add_samples(api_, samples);
  return mined;
}

}  // namespace unrest
