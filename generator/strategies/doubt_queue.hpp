#pragma once

#include <functional>
#include <vector>

#include "generator/state/binder.hpp"
#include "oracle/miner/doubt.hpp"

namespace unrest {

// The miner's doubts about one operation's oracles, taken in turn.
class DoubtQueue {
 public:
  using Source = std::function<std::vector<Doubt>()>;

  void listen_to(Source source) { source_ = std::move(source); }
  bool has_source() const { return source_ != nullptr; }
  // Whether there were any when it last asked.
  bool is_open() const { return has_source() && open_; }

  // Changes a valid request in the way that the next doubt asks for, if that keeps it valid.
  void aim(Case& subject, const World& world);

 private:
  Source source_;
  std::vector<Doubt> pending_;
  std::size_t turns_to_wait_ = 0;
  bool open_ = true;
};

}  // namespace unrest
