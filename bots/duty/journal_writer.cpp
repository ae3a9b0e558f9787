#include "bots/duty/journal_writer.hpp"

#include "bots/miner/discretion.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_exchanges_a_segment = 500;
constexpr std::size_t most_bytes_a_segment = 1 << 20;
// A longer body is cut, and then not mined.
constexpr std::size_t longest_journal_body = 1 << 20;

}  // namespace

void JournalWriter::consume(const Exchange& exchange) {
  Exchange& kept = unsaved_.emplace_back(exchange);
  Response& response = kept.response;
  mask_for_keeping(kept.request, response.headers, response.body, secrets_,
                   exchange.sound ? exchange.sound->body : nullptr);
  response.detail = secrets_.mask(response.detail);
  for (std::string* body : {&response.body, kept.request.body ? &*kept.request.body : nullptr}) {
    if (body == nullptr) continue;
    if (body->size() > longest_journal_body) kept.sound.reset();
    body->resize(std::min(body->size(), longest_journal_body));
    bytes_ += body->size();
  }
  if (unsaved_.size() >= most_exchanges_a_segment || bytes_ >= most_bytes_a_segment) flush();
}

void JournalWriter::flush() {
  journal_.append(api_, unsaved_);
  unsaved_.clear();
  bytes_ = 0;
}

}  // namespace unrest
