#pragma once

#include <vector>

#include "core/exchange.hpp"

namespace unrest {

class ExchangeConsumer {
 public:
  virtual ~ExchangeConsumer() = default;
  // Each producer's exchanges come in the order of their numbers.
  virtual void consume(const Exchange& exchange) = 0;
};

// Joins the bots of one process: hands each exchange to every consumer, at once.
class ExchangeStream final : public ExchangeConsumer {
 public:
  void subscribe(ExchangeConsumer& consumer) { consumers_.push_back(&consumer); }

  void consume(const Exchange& exchange) override {
    for (ExchangeConsumer* consumer : consumers_) consumer->consume(exchange);
  }

 private:
  std::vector<ExchangeConsumer*> consumers_;
};

}  // namespace unrest
