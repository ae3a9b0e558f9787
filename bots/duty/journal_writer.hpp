#pragma once

#include <string>
#include <vector>

#include "bots/stream.hpp"
#include "core/secrets.hpp"
#include "store/journal.hpp"

namespace unrest {

// Masks a bot's exchanges, and appends them to the journal in segments.
class JournalWriter final : public ExchangeConsumer {
 public:
  JournalWriter(Journal& journal, std::string api, const Secrets& secrets)
      : journal_(journal), api_(std::move(api)), secrets_(secrets) {}

  void consume(const Exchange& exchange) override;
  void flush();

 private:
  Journal& journal_;
  std::string api_;
  const Secrets& secrets_;
  std::vector<Exchange> unsaved_;
  std::size_t bytes_ = 0;
};

}  // namespace unrest
