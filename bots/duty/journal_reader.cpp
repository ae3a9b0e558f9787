#include "bots/duty/journal_reader.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t segments_at_once = 4;
constexpr Duration longest_reading = 1s;
constexpr Duration lively_pause = 500ms;
constexpr Duration time_until_quiet = 5s;
constexpr int rest_for_work = 20;

}  // namespace

JournalReader::JournalReader(Post& post, std::uint64_t again)
    : post_(post),
      position_(
          post.store.journal().rewind(post.api, post.store.journal().position(post.api, post.name), again)),
      last_news_(post.loop.now()) {}

bool JournalReader::read(const std::function<void(Exchange&)>& take) {
  if (!is_behind()) return false;
  last_news_ = post_.loop.now();
  while (is_behind() && post_.loop.now() - last_news_ < longest_reading) {
    std::vector<Segment> segments = post_.store.journal().read(post_.api, position_, segments_at_once);
    // What it had yet to read is past its time.
    if (segments.empty()) position_ = post_.pulse().last_segment;
    for (Segment& segment : segments) {
      std::ranges::for_each(segment.exchanges, take);
      position_ = segment.number;
    }
  }
  return true;
}

Batch JournalReader::batch() const {
  return {.api = post_.api, .consumer = post_.name, .producer = Journal::name, .position = position_};
}

Duration JournalReader::pause() const {
  if (is_behind() && !post_.is_paused()) return Duration::zero();
  return post_.loop.now() - last_news_ < time_until_quiet ? lively_pause : Post::idle_tempo;
}

void Cadence::run(const std::function<void()>& work) {
  const Instant start = clock_.now();
  work();
  const Instant end = clock_.now();
  next_ = end + std::clamp<Duration>(rest_for_work * (end - start), least_, rest_for_work * least_);
}

}  // namespace unrest
