#include "bots/miner/miner_bot.hpp"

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

void store_mined(Store& store, const std::string& api, const std::vector<Oracle>& mined) {
  store.atomically(api, [&] {
    std::map<OracleKey, Oracle> known;
    const std::vector<Oracle> stored = store.oracles(api);
    for (const Oracle& oracle : stored) known.emplace(key_of(oracle), oracle);
    std::vector<Oracle> changed = merge_mined(stored, mined);
    std::erase_if(changed, [&](const Oracle& oracle) {
      const auto before = known.extract(key_of(oracle));
      return before && before.mapped() == oracle;
    });
    std::vector<Oracle> dropped;
    dropped.reserve(known.size());
    for (const auto& [key, oracle] : known) dropped.push_back(oracle);
    if (!changed.empty() || !dropped.empty()) store.save_mined(api, changed, dropped);
  });
}

std::vector<Oracle> MinerBot::save(const std::vector<Oracle>& relations) {
  std::vector<Oracle> mined = oracles();
  mined.insert(mined.end(), relations.begin(), relations.end());
  store_mined(store_, api_, mined);
  save_samples();
  return mined;
}

void MinerBot::save_samples() {
  std::vector<KeptExchange> samples;
  for (auto& [operation, reservoir] : std::exchange(reservoirs_, {})) {
    for (KeptExchange& exchange : reservoir.kept) {
      mask_for_keeping(exchange.request, exchange.headers, exchange.body, secrets_);
      samples.push_back(std::move(exchange));
    }
  }
  if (!samples.empty()) store_.add_samples(api_, samples);
}

}  // namespace unrest
