#include "controller/local_worker.hpp"

#include <array>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <unistd.h>

#include "core/random.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

std::string first_line_of(const std::string& path) {
  std::string line;
  std::getline(std::ifstream(path) >> std::ws, line);
  return line;
}

// With the pid, it names one process for good. Empty for one that has ended.
std::string start_time_of(std::int64_t pid) {
  constexpr std::size_t start_time_field = 19;  // counted from the state, as proc(5) lists them
  const std::string stat = first_line_of(fmt::format("/proc/{}/stat", pid));
  const std::vector<std::string> fields = split(trim(stat.substr(stat.rfind(')') + 1)), " ");
  return fields.size() <= start_time_field || fields.front() == "Z" ? "" : fields[start_time_field];
}

std::string worker_id(const Worker& worker) {
  const auto salt = static_cast<std::uint32_t>(stable_hash(worker.place + start_time_of(worker.pid)));
  return fmt::format("{}-{}-{:08x}", worker.host, worker.pid, salt);
}

}  // namespace

Worker this_worker() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::error_code absent;
  // Under hidepid, another user's processes look dead.
  Worker self{
      .host = host.data(),
      .place = fmt::format("{} {} {}", first_line_of("/proc/sys/kernel/random/boot_id"),
                           std::filesystem::read_symlink("/proc/self/ns/pid", absent).string(), getuid()),
      .pid = getpid()};
  self.id = worker_id(self);
  return self;
}

bool is_known_dead(const Worker& worker, const Worker& self) {
  return worker.place == self.place && worker_id(worker) != worker.id;
}

std::vector<BotRecord> bots_as_they_are(Fleet& fleet) {
  std::vector<BotRecord> bots = fleet.bots();
  const Worker self = this_worker();
  for (const Worker& worker : fleet.workers()) {
    if (!is_known_dead(worker, self)) continue;
    for (BotRecord& bot : bots) {
      if (bot.worker == worker.id)
        std::tie(bot.worker, bot.state, bot.activity, bot.pid) =
            std::tuple("", "stopped", "no monitor runs it", 0);
    }
  }
  return bots;
}

}  // namespace unrest
