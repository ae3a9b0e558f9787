#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "core/problem.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace unrest {

class Database;

// The rows of one statement, in turn.
class Rows {
 public:
  bool next();
  std::int64_t integer(int column) const;
  std::string text(int column) const;  // any bytes

 private:
  friend class Database;
  Rows(const Database& database, sqlite3_stmt* statement);

  const Database& database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;  // reset when done, and kept
};

// One connection to SQLite. Every failure throws Fatal.
class Database {
 public:
  using Values = std::initializer_list<std::variant<std::int64_t, std::string_view>>;

  explicit Database(const std::string& file);

  // A statement is prepared at its first use, and `values` are its ?1, ?2…
  Rows query(std::string_view sql, Values values = {});
  void run(std::string_view sql, Values values = {});
  void run_script(const std::string& sql);
  void use_write_ahead_log();

  const std::string& file() const { return file_; }
  Problem foreign_file() const;
  Problem damage() const;

 private:
  friend class Rows;
  friend class Transaction;
  void check(int result) const;

  std::string file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>, std::less<>> statements_;
};

// Takes the write lock at once, since a reader that asks for it later is refused without a wait.
// Rolls back unless it was committed.
class Transaction {
 public:
  explicit Transaction(Database& database);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
};

}  // namespace unrest
