#pragma once

#include "oracle/traffic/traffic.hpp"

namespace unrest {

// One record must fit in memory, several times over.
constexpr std::size_t max_record_megabytes = 256;
constexpr std::size_t max_record_size = max_record_megabytes << 20;

// A file of traffic, as the readers of its formats see it.
class Recording {
 public:
  Recording(std::string name, NextChunk next_chunk)
      : name_(std::move(name)), next_chunk_(std::move(next_chunk)) {}

  // Some of what is unread; empty only at the end.
  std::string_view ahead();
  // Moves past the start of what `ahead` gave.
  void advance(std::size_t count);
  bool skip(std::string_view text);
  void skip_space();

  std::size_t line() const { return line_; }
  Problem problem(std::size_t line, std::string message, std::string remedy) const;
  Problem too_large(std::size_t line) const;

 private:
  std::string name_;
  NextChunk next_chunk_;
  std::string_view chunk_;
  std::string joined_;  // holds chunks too short to tell whether a text is next
  bool ended_ = false;
  std::size_t line_ = 1;
};

std::optional<Problem> read_har(Recording& recording, const Router& router, const TakeRecord& take);
std::optional<Problem> read_beet_csv(Recording& recording, const Router& router, const TakeRecord& take);

}  // namespace unrest
