#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/problem.hpp"
#include "core/time.hpp"

namespace unrest {

// For a column that holds no text at all.
struct Blob {
  std::string_view bytes;
};

// One parameter of a statement. Integers are signed, and times are microseconds.
struct SqlValue {
  template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  SqlValue(Number number) : held(static_cast<std::int64_t>(number)) {}
  SqlValue(Duration duration) : held(std::int64_t{duration.count()}) {}
  SqlValue(Instant moment) : SqlValue(moment.time_since_epoch()) {}
  SqlValue(std::string_view text) : held(text) {}
  SqlValue(const std::string& text) : held(std::string_view(text)) {}
  SqlValue(const char* text) : held(std::string_view(text)) {}
  SqlValue(Blob blob) : held(blob) {}

  std::variant<std::int64_t, std::string_view, Blob> held;
};

class Cursor {
 public:
  virtual ~Cursor() = default;

  virtual bool next() = 0;
  virtual std::int64_t integer(int column) const = 0;  // 0 for NULL
  virtual std::string text(int column) const = 0;      // any bytes
};

// The rows of one statement, in turn.
class Rows {
 public:
  explicit Rows(std::unique_ptr<Cursor> cursor) : cursor_(std::move(cursor)) {}

  bool next() { return cursor_->next(); }
  std::int64_t integer(int column) const { return cursor_->integer(column); }
  int small(int column) const { return static_cast<int>(integer(column)); }
  std::uint64_t count(int column) const { return static_cast<std::uint64_t>(integer(column)); }
  Instant instant(int column) const { return Instant(Duration(integer(column))); }
  std::string text(int column) const { return cursor_->text(column); }

 private:
  std::unique_ptr<Cursor> cursor_;
};

// One connection to an SQL engine. Every failure throws Fatal, or StoreUnavailable if it may pass.
class Database {
 public:
  using Values = std::vector<SqlValue>;

  virtual ~Database() = default;

  // A statement is prepared at its first use, and `values` are its ?1, ?2… Outside a transaction, it must
  // only read.
  virtual Rows query(std::string_view sql, const Values& values = {}) = 0;
  // It may be put off until the transaction's next query or its end, and fail only then.
  virtual void run(std::string_view sql, const Values& values = {}) = 0;
  // The first column of the first row; 0 without one.
  std::int64_t integer(std::string_view sql, const Values& values = {}) {
    Rows row = query(sql, values);
    return row.next() ? row.integer(0) : 0;
  }

  // Commits what `work` did, unless it throws. Transactions under one `lock` run one after the other.
  virtual void transact(const std::function<void()>& work, std::string_view lock = "") = 0;
  // Takes one more lock for the open transaction, unless another holds it.
  virtual bool try_lock(std::string_view lock) = 0;
  // All that `work` reads is of one moment. Nobody has to wait for it.
  virtual void read_at_once(const std::function<void()>& work) = 0;

  // The same for all who share the store.
  virtual Instant now() = 0;
  virtual std::optional<Problem> shortage() = 0;
  // For messages, so it holds no password.
  virtual const std::string& name() const = 0;
  virtual Problem damage() const = 0;
};

}  // namespace unrest
