#include "bots/duty/post.hpp"

#include <cstdio>
#include <ctime>

#include <fmt/format.h>

#include "core/json/json.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

using namespace std::chrono_literals;

// Whatever creeps up over months, such as the tokens that have to be masked, starts afresh each day.
constexpr Duration longest_life = 24h;

void say_to_controller(const Json& line) {
  std::fputs((Post::line_mark + json_text(line) + "\n").c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

Post::Post(EventLoop& given_loop, Store& given_store, const Secrets& secrets, std::string given_api,
           std::string given_name, std::int64_t token)
    : loop(given_loop),
      store(given_store),
      api(std::move(given_api)),
      name(std::move(given_name)),
      secrets_(secrets),
      token_(token),
      started_(loop.now()) {
  store.act_as(api, name, token);
  loop.on_interrupt([this] { leaving_ = dismissed_ = true; });
  refresh();
  set_tempo(idle_tempo);
}

Post::~Post() {
  loop.every({}, nullptr);
  loop.on_interrupt([] {});
}

std::string Post::producer() const {
  return fmt::format("{}#{}", name, token_);
}

std::string Post::bot_of(const std::string& producer) {
  return std::string(cut(producer, "#").first);
}

void Post::refresh() {
  refreshed_ = loop.now();
  try {
    const Pulse pulse = store.fleet().pulse(api, name, token_);
    if (!pulse.held) throw Fenced({"", "its lease has ended"});
    if (pulse.snapshots != pulse_.snapshots) versions_ = store.snapshot_versions(api);
    pulse_ = pulse;
  } catch (const Fatal&) {
    if (errands_ == 0) throw;
  }
  for (const auto& [snapshot, version] : versions_relied_on_)
    leaving_ = leaving_ || versions_[snapshot] != version;
  leaving_ = leaving_ || refreshed_ - started_ > longest_life;
  beat();
}

void Post::leave_when_changed(const std::string& snapshot) {
  versions_relied_on_.try_emplace(snapshot, versions_[snapshot]);
}

bool Post::is_outdated() {
  std::map<std::string, std::int64_t> versions = store.snapshot_versions(api);
  return std::ranges::any_of(versions_relied_on_,
                             [&](const auto& relied) { return versions[relied.first] != relied.second; });
}

bool Post::has_changed(const std::string& snapshot) {
  const std::int64_t version = versions_[snapshot];
  return std::exchange(versions_seen_[snapshot], version) != version;
}

Task<> Post::rest(Duration duration) {
  if (!dismissed_) co_await loop.sleep(duration);
  if (loop.now() - refreshed_ > std::min(duration, tempo_) / 2) refresh();
}

void Post::set_tempo(Duration period, std::function<void()> tick) {
  tempo_ = period;
  loop.every(period, [this, tick = std::move(tick)] {
    if (loop.now() - refreshed_ > tempo_ / 2) refresh();
    if (tick) tick();
  });
}

Task<> Post::guarded(Task<> task) {
  try {
    co_await task;
  } catch (...) {
    loop.post([thrown = std::current_exception()] { std::rethrow_exception(thrown); });
    throw;
  }
}

void Post::run_side_by_side(std::vector<Task<>> tasks) {
  std::vector<Task<>> all;
  all.reserve(tasks.size());
  for (Task<>& task : tasks) all.push_back(guarded(std::move(task)));
  loop.run(run_together(std::move(all)));
}

void Post::tell(const char* state, std::string activity) {
  if (state_ == state && activity_ == activity) return;
  state_ = state;
  activity_ = std::move(activity);
  beat();
}

void Post::beat() const {
  say_to_controller(is_paused() ? Json{{"state", "paused"}}
                                : Json{{"state", state_}, {"activity", secrets_.mask(activity_)}});
}

void Post::log(const char* level, const std::string& message) const {
  say_to_controller({{"level", level}, {"message", secrets_.mask(message)}});
}

void Post::log_once(const char* level, const std::string& message) {
  if (std::exchange(last_logged_, message) != message) log(level, message);
}

void say_last_words(const std::string& message) {
  say_to_controller({{"level", "fatal"}, {"message", message}});
}

Duration local_offset(Instant moment) {
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(moment).time_since_epoch().count();
  std::tm fields{};
  localtime_r(&seconds, &fields);
  return std::chrono::seconds(fields.tm_gmtoff);
}

}  // namespace unrest
