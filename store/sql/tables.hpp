#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "store/bounds.hpp"
#include "store/sql/database.hpp"

namespace unrest {

// What the parts of an SQL store share: the connection, the bounds, and the one way to write.
class Tables {
 public:
  Tables(std::unique_ptr<Database> database, StoreBounds given)
      : bounds(given), database_(std::move(database)) {}

  Database* operator->() { return database_.get(); }

  // In a transaction, or in the one that is open. It makes sure of the API's row, and of the fence.
  void write(const std::string& api, const std::function<void()>& work);

  // The same for the workers and bots, which are no one API's. Whoever holds this lock waits for no other,
  // and changes only those two tables, so there is no deadlock.
  void transact(const std::function<void()>& work) { enter(work, ""); }

  void act_as(std::string api, std::string bot, std::int64_t token) {
    fence_ = {std::move(api), std::move(bot), token};
  }
  std::int64_t token() const { return fence_.token; }  // 0 unless this process is a bot

  // Within a write: makes the API the latest one, and returns a number above any that its rows have.
  std::int64_t touch(const std::string& api);

  struct Ranking {
    std::string table;
    std::string key;  // the columns that tell one API's rows apart
    std::string order;
    std::string among = "TRUE";
  };
  // Drops those of an API's rows that rank below the first `kept`.
  void trim(const Ranking& ranking, const std::string& api, std::int64_t kept);

  template <class Value>
  Value intact(std::optional<Value> decoded) const {
    if (!decoded) throw Fatal(database_->damage());
    return std::move(*decoded);
  }

  const StoreBounds bounds;

 private:
  struct Fence {
    std::string api;
    std::string bot;
    std::int64_t token = 0;
  };

  void enter(const std::function<void()>& work, std::string_view lock);
  void admit(const std::string& api);
  void forget_old_apis();

  std::unique_ptr<Database> database_;
  Fence fence_;
  bool writing_ = false;
  std::int64_t touched_ = 0;  // the highest that this write has seen
};

}  // namespace unrest
