#include "oracle/traffic/recording.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace unrest {

std::string_view Recording::ahead() {
  if (chunk_.empty() && !ended_) {
    chunk_ = next_chunk_();
    ended_ = chunk_.empty();
  }
  return chunk_;
}

void Recording::advance(std::size_t count) {
  const std::string_view passed = chunk_.substr(0, count);
  for (auto at = passed.find('\n'); at != std::string_view::npos; at = passed.find('\n', at + 1)) ++line_;
  chunk_.remove_prefix(count);
}

bool Recording::skip(std::string_view text) {
  while (ahead().size() < text.size() && text.starts_with(chunk_) && !ended_) {
    std::string start(std::exchange(chunk_, {}));
    joined_ = start.append(ahead());
    chunk_ = joined_;
  }
  const bool found = chunk_.starts_with(text);
  if (found) advance(text.size());
  return found;
}

void Recording::skip_space() {
  while (skip(" ") || skip("\n") || skip("\r") || skip("\t")) {
  }
}

Problem Recording::problem(std::size_t line, std::string message, std::string remedy) const {
  return {fmt::format("{}:{}", name_, line), std::move(message), std::move(remedy)};
}

Problem Recording::too_large(std::size_t line) const {
  return problem(line, fmt::format("the record is larger than {} MB", max_record_megabytes),
                 "remove it, or close the quote that is open in it");
}

}  // namespace unrest
