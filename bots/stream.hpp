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

  void unsubscribe(ExchangeConsumer& consumer) { std::erase(consumers_, &consumer); }

  void consume(const Exchange& exchange) override {
    for (ExchangeConsumer* consumer : consumers_) consumer->consume(exchange);
  }

 private:
  std::vector<ExchangeConsumer*> consumers_;
};

// For a consumer that does not last as long as the stream.
class Subscription {
 public:
  Subscription(ExchangeStream& stream, ExchangeConsumer& consumer) : stream_(stream), consumer_(consumer) {
    stream.subscribe(consumer);
  }
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription() { stream_.unsubscribe(consumer_); }

 private:
  ExchangeStream& stream_;
  ExchangeConsumer& consumer_;
};

}  // namespace unrest
