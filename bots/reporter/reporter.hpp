#pragma once

#include <map>
#include <set>
#include <string>

#include "bots/reporter/census.hpp"
#include "bots/stream.hpp"
#include "oracle/triage/fault_book.hpp"
#include "store/store.hpp"

namespace unrest {

struct Tally {
  std::uint64_t requests = 0;
  std::uint64_t successes = 0;
  std::map<int, std::uint64_t> statuses;  // 0 stands for no answer
};

// Groups failures into faults, counts, and commits both to the store in batches.
class Reporter final : public ExchangeConsumer {
 public:
  Reporter(Store& store, std::string api) : store_(store), api_(std::move(api)) {}

  void consume(const Exchange& exchange) override;
  void flush();
  // For a fault of its book that has been confirmed or shrunk.
  void revise(const Fault& fault);

  const FaultBook& book() const { return book_; }
  const std::set<Note>& notes() const { return notes_; }
  const Tally& total() const { return total_; }
  const std::map<std::string, Tally>& by_operation() const { return by_operation_; }
  std::uint64_t failed_exchanges() const { return failed_exchanges_; }

 private:
  Store& store_;
  std::string api_;
  FaultBook book_;
  std::set<Note> notes_;
  Tally total_;
  std::map<std::string, Tally> by_operation_;
  std::uint64_t failed_exchanges_ = 0;

  // What the store has not had yet.
  std::string producer_;
  std::uint64_t position_ = 0;
  Census census_;
  std::uint64_t unsaved_ = 0;
  Instant last_flush_;
};

}  // namespace unrest
