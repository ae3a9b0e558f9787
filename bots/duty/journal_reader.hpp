#pragma once

#include <functional>

#include "bots/duty/post.hpp"

namespace unrest {

// A bot's place in its API's journal.
class JournalReader {
 public:
  // Starts where the bot last committed, or about `again` exchanges before.
  explicit JournalReader(Post& post, std::uint64_t again = 0);

  bool is_behind() const { return post_.pulse().last_segment > position_; }
  // Passes on the next exchanges, for a second at most. Says whether there were any.
  bool read(const std::function<void(Exchange&)>& take);
  // An empty one that says how far it has read. Whatever is committed with it is done exactly once.
  Batch batch() const;
  std::uint64_t position() const { return position_; }

  // How long to rest before the next read: not at all while it is behind, and longer once all is quiet.
  Duration pause() const;

 private:
  Post& post_;
  std::uint64_t position_;
  Instant last_news_;
};

// Spaces work whose cost grows with the API, so that it takes a small share of the time.
class Cadence {
 public:
  Cadence(const Clock& clock, Duration least) : clock_(clock), least_(least) {}

  bool is_due() const { return clock_.now() >= next_; }
  void run(const std::function<void()>& work);
  void run_if_due(const std::function<void()>& work) {
    if (is_due()) run(work);
  }

 private:
  const Clock& clock_;
  Duration least_;
  Instant next_;
};

}  // namespace unrest
