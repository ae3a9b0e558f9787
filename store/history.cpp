#include "store/history.hpp"

#include <algorithm>
#include <numeric>

namespace unrest {

int latency_class(Duration elapsed) {
  const std::int64_t milliseconds = std::chrono::ceil<std::chrono::milliseconds>(elapsed).count();
  return static_cast<int>(std::ranges::lower_bound(latency_bounds, milliseconds) - latency_bounds.begin());
}

int size_class(std::size_t bytes) {
  return static_cast<int>(std::ranges::lower_bound(size_bounds, static_cast<std::int64_t>(bytes)) -
                          size_bounds.begin());
}

void Flux::count(const Exchange& exchange) {
  failed += !exchange.failures.empty() && exchange.addendum != Addendum::further_failure ? 1 : 0;
  if (exchange.addendum != Addendum::none) return;
  const Response& response = exchange.response;
  const bool silent = response.status == 0;
  ++requests;
  successes += response.succeeded() ? 1 : 0;
  refusals += response.refused() ? 1 : 0;
  errors += silent || response.status >= 500 ? 1 : 0;
  // A front end may well drop a request that was meant to be refused.
  const bool gateway = response.status >= 502 && response.status <= 504;
  const bool excused = exchange.validity == Validity::invalid && response.trouble != Trouble::outage;
  unavailable += (silent || gateway) && !excused ? 1 : 0;
  if (silent) return;
  valid += exchange.validity == Validity::valid ? 1 : 0;
  accepted += exchange.validity == Validity::valid && response.succeeded() ? 1 : 0;
  microseconds += static_cast<std::uint64_t>(response.elapsed.count());
  ++latencies.at(static_cast<std::size_t>(latency_class(response.elapsed)));
}

Flux& Flux::operator+=(const Flux& more) {
  for (const auto field :
       {&Flux::requests, &Flux::successes, &Flux::refusals, &Flux::errors, &Flux::unavailable, &Flux::failed,
        &Flux::valid, &Flux::accepted, &Flux::microseconds})
    this->*field += more.*field;
  std::ranges::transform(latencies, more.latencies, latencies.begin(), std::plus());
  return *this;
}

Duration Flux::latency_at(double share) const {
  double rank = share * static_cast<double>(std::reduce(latencies.begin(), latencies.end()));
  if (rank <= 0) return {};
  double low = 0;
  for (std::size_t index = 0; index < latency_bounds.size(); ++index) {
    const auto answers = static_cast<double>(latencies.at(index));
    const auto high = static_cast<double>(latency_bounds.at(index));
    if (rank <= answers)
      return Duration(static_cast<std::int64_t>(1000 * (low + (high - low) * rank / answers)));
    rank -= answers;
    low = high;
  }
  return std::chrono::milliseconds(latency_bounds.back());
}

}  // namespace unrest
