#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/exchange.hpp"

namespace unrest {

// What one producer appended at once. An API's segments are numbered from 1, in the order of their commits.
// `Exchange::sound` comes back as a flag: it is set, and its pointers are null.
struct Segment {
  std::uint64_t number = 0;
  std::vector<Exchange> exchanges;
};

struct JournalExtent {
  std::uint64_t last = 0;       // the number of the latest segment
  std::uint64_t exchanges = 0;  // all that were ever appended
  std::uint64_t bytes = 0;      // of what is still kept
};

// The append-only log of exchanges that joins the bots of `monitor`.
class Journal {
 public:
  // The producer that a Batch names when its position is a segment's number.
  static constexpr const char* name = "journal";

  virtual ~Journal() = default;

  // The exchanges are one producer's, with their secrets masked. Appending them again does nothing.
  virtual void append(const std::string& api, const std::vector<Exchange>& exchanges) = 0;
  virtual std::vector<Segment> read(const std::string& api, std::uint64_t after, std::int64_t limit) = 0;
  virtual JournalExtent extent(const std::string& api) = 0;
  // The last segment that the consumer has committed a Batch for.
  virtual std::uint64_t position(const std::string& api, const std::string& consumer) = 0;
  // A position from which about so many exchanges lead up to `end`.
  virtual std::uint64_t rewind(const std::string& api, std::uint64_t end, std::uint64_t exchanges) = 0;
  // Drops the oldest segments while they are from before `oldest` or over `most_bytes`, but none after
  // `last`.
  virtual void trim(const std::string& api, std::uint64_t last, Instant oldest, std::uint64_t most_bytes) = 0;
};

}  // namespace unrest
