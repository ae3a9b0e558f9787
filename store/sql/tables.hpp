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

  void act_as(std::string api, std::string bot, std::int64_t token) {
    fence_ = {std::move(api), std::move(bot), token};
  }
  std::int64_t token() const { return fence_.token; }  // 0 unless this process is a bot
  bool holds(const std::string& api, const std::string& bot, std::int64_t token);

  // Makes the API the latest one, and returns a number above any that a row has.
  std::int64_t touch(const std::string& api);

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

  std::unique_ptr<Database> database_;
  Fence fence_;
  bool writing_ = false;
};

}  // namespace unrest
