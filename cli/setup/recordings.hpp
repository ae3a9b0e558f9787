#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "cli/options.hpp"
#include "oracle/invariants/call.hpp"
#include "oracle/traffic/traffic.hpp"
#include "store/store.hpp"

namespace unrest {

// Which of a store's APIs is meant: the one named, or else the only one. Throws Fatal.
std::string stored_api(Store& store, const std::string& location, const std::string& name);

// The traffic that `mine` and `check` are given: HAR or Beet's CSV, gzipped or not, and stores.
class Recordings {
 public:
  using Take = std::function<void(Record record, std::uint64_t index)>;

  Recordings(const Options& options, Api& api);

  // Passes on the records that are some operation's; `index` counts the others too. Throws Fatal.
  void read(const Take& take);

  std::uint64_t count() const { return count_; }
  std::uint64_t unmatched() const { return unmatched_; }
  // "Read 500 records, of which 2 match no operation, such as GET /favicon.ico."
  std::string summary() const;

 private:
  void read_one(const std::string& path, const TakeRecord& take) const;

  const Options& options_;
  Router router_;
  std::uint64_t count_ = 0;
  std::uint64_t unmatched_ = 0;
  std::string first_unmatched_;
};

}  // namespace unrest
