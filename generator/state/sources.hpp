#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "generator/state/case.hpp"

namespace unrest {

// Where this run's names and ids first stood. A request may take one from a listing or any other answer, and
// its reproduction must still send what made it.
class Sources {
 public:
  // Of a request that succeeded. `deed` is null for a read.
  void observe(const Case& sent, std::shared_ptr<const Deed> deed, std::uint64_t number, const Json& answer);
  // With a provenance for each input that lacks one, where one is known.
  Draft traced(const Case& sent) const;
  // An earlier creation with the longest of the same texts, in the same field; null if there was none.
  std::shared_ptr<const Deed> twin_of(const Case& sent) const;

 private:
  // A write, and the numbers in its answer that may be the key of what it made.
  struct Numbered {
    std::shared_ptr<const Deed> deed;
    std::string envelope;
    Json keys;
  };

  void remember(const std::string& text, const Provenance& provenance);
  Provenance source_of_text(const std::string& text, const Case& sent) const;
  Provenance source_of_number(const Json& value, const std::string& name, const Case& sent) const;

  std::map<std::string, Provenance> by_text_;  // markers, digests and UUIDs, and the fields of creations
  std::deque<std::string> texts_;              // the oldest first
  std::deque<Numbered> numbered_;
};

}  // namespace unrest
