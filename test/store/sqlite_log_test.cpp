#include <array>
#include <filesystem>
#include <thread>

#include <sqlite3.h>

#include "store/store.hpp"
#include "test/support/catch.hpp"
#include "test/support/scratch.hpp"

namespace unrest::sqlite_log_test {

// Two readers take turns so that one is always reading.
void read_in_relay(const std::string& file, const std::stop_token& stop) {
  std::array<sqlite3*, 2> readers{};
  for (sqlite3*& reader : readers) sqlite3_open(file.c_str(), &reader);
  for (std::size_t turn = 0; !stop.stop_requested(); ++turn) {
    sqlite3_exec(readers.at(turn % 2), "BEGIN; SELECT count(*) FROM apis", nullptr, nullptr, nullptr);
    sqlite3_exec(readers.at(1 - turn % 2), "COMMIT", nullptr, nullptr, nullptr);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  for (sqlite3* reader : readers) sqlite3_close(reader);
}

TEST_CASE("SQLite's log stays short although somebody is always reading") {
  const test::Scratch scratch;
  const std::string file = scratch.path("u.db");
  const auto store = open_store(file);
  const std::jthread readers([&](const std::stop_token& stop) { read_in_relay(file, stop); });
  std::uintmax_t longest = 0;
  for (int megabytes = 0; megabytes < 100; ++megabytes) {
    store->save_snapshot("shop", "large", std::string(1 << 20, static_cast<char>('a' + megabytes % 2)));
    longest = std::max(longest, std::filesystem::file_size(file + "-wal"));
  }
  CHECK(longest < 50 << 20);
}

}  // namespace unrest::sqlite_log_test
