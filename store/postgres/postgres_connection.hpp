#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>

#include "store/sql/database.hpp"
#include "store/store.hpp"

struct pg_conn;
struct pg_result;

namespace unrest {

// The server closed the connection, so a new one may well work.
class ConnectionClosed : public StoreUnavailable {
 public:
  using StoreUnavailable::StoreUnavailable;
};

// One session with a PostgreSQL server, in libpq's pipeline mode. Once it has thrown it is of no further use.
class PostgresConnection {
 public:
  // `patience` is the longest silence that is waited out.
  PostgresConnection(const std::string& url, std::chrono::seconds patience);

  // Queues a statement. Text goes as bytea, since PostgreSQL's text cannot hold every byte.
  void send(std::string_view sql, const Database::Values& values = {});
  // One round trip for all that is queued. Gives the rows of the last statement.
  Rows receive();
  Rows ask(std::string_view sql, const Database::Values& values = {});

  void set_patience(std::chrono::seconds patience) { patience_ = patience; }
  const std::string& name() const { return name_; }

 private:
  using Answer = std::unique_ptr<pg_result, void (*)(pg_result*)>;

  void connect(const std::string& url);
  Answer next_answer();
  void await_server();
  void require(int succeeded) const;
  [[noreturn]] void fail(const pg_result& error) const;

  std::string name_;
  std::chrono::seconds patience_;
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> session_;
  std::map<std::string, std::string, std::less<>> prepared_;  // a statement's name, by its text
  std::size_t queued_ = 0;
};

Problem postgres_damage(const std::string& name);

}  // namespace unrest
