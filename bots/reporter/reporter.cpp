#include "bots/reporter/reporter.hpp"

namespace unrest {
namespace {

// A kill loses at most this much.
constexpr std::uint64_t largest_batch = 2000;
constexpr Duration longest_unsaved = std::chrono::seconds(1);
constexpr std::size_t most_notes = 5000;

void count(Tally& tally, const Response& response) {
  ++tally.requests;
  tally.successes += response.succeeded() ? 1 : 0;
  ++tally.statuses[response.status];
}

}  // namespace

void Reporter::consume(const Exchange& exchange) {
  if (exchange.producer != producer_) flush();
  book_.record(exchange);
  failed_exchanges_ += exchange.failures.empty() || exchange.addendum == Addendum::further_failure ? 0 : 1;
  for (const Note& note : exchange.notes) {
    if (notes_.size() < most_notes) notes_.insert(note);
  }
  if (exchange.addendum == Addendum::none) count(total_, exchange.response);
  if (exchange.addendum == Addendum::none && !exchange.operation.empty())
    count(by_operation_[exchange.operation], exchange.response);
  census_.count(exchange);

  producer_ = exchange.producer;
  position_ = exchange.number;
  if (++unsaved_ < largest_batch && exchange.time - last_flush_ < longest_unsaved) return;
  flush();
  last_flush_ = exchange.time;
}

void Reporter::revise(const Fault& fault) {
  flush();
  book_.revise(fault);
  store_.revise_fault(api_, fault);
}

void Reporter::flush() {
  if (unsaved_ == 0) return;
  Batch batch{api_, "reporter", producer_, position_, book_.take_news()};
  census_.move_into(batch);
  unsaved_ = 0;
  store_.commit(batch);
}

}  // namespace unrest
