#pragma once

#include <map>
#include <string>
#include <tuple>

#include "store/store.hpp"

namespace unrest {

// Counts exchanges by operation, by time and by their features, until the counts go into a batch.
class Census {
 public:
  void count(const Exchange& exchange);
  void move_into(Batch& batch);

 private:
  using CellKey = std::tuple<std::string, std::string, int, int, int, int, int>;

  std::map<std::string, OperationTotals> totals_;
  std::map<Instant, Flux> periods_;
  std::map<CellKey, Cell> cells_;
};

}  // namespace unrest
