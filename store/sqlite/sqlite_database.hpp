#pragma once

#include <map>
#include <memory>
#include <string>

#include "store/sql/database.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace unrest {

class SqliteDatabase final : public Database {
 public:
  explicit SqliteDatabase(const std::string& file);

  Rows query(std::string_view sql, const Values& values = {}) override;
  void run(std::string_view sql, const Values& values = {}) override { query(sql, values).next(); }
  void transact(const std::function<void()>& work, std::string_view lock = "") override;
  bool try_lock(std::string_view /*lock*/) override { return true; }  // a transaction has them all
  void read_at_once(const std::function<void()>& work) override;
  Instant now() override;
  std::optional<Problem> shortage() override;
  const std::string& name() const override { return file_; }
  Problem damage() const override;

  void run_script(const std::string& sql);
  void use_write_ahead_log();
  Problem foreign_file() const;
  void check(int result) const;

 private:
  void enclose(const char* begin, const std::function<void()>& work);
  void keep_log_short(int pages);

  int pages_at_failed_wait_ = 0;
  std::string file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<std::string, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>, std::less<>> statements_;
};

}  // namespace unrest
