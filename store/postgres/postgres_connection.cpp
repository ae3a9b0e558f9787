#include "store/postgres/postgres_connection.hpp"

#include <array>
#include <cerrno>

#include <libpq-fe.h>
#include <poll.h>

#include "core/text/text.hpp"
#include "store/postgres/address.hpp"

namespace unrest {
namespace {

constexpr Oid bytea_type = 17, bigint_type = 20, numeric_type = 1700;
constexpr int binary_format = 1;
constexpr std::chrono::seconds longest_connect(5);  // to each of a URL's hosts
// A longer queue is sent off, so that the answers to it take little memory.
constexpr std::size_t most_queued = 2000;

// The server ends the session of a client that has vanished, which frees its locks and its place. JIT
// compilation takes longer than any of our statements.
constexpr const char* session_settings = R"(
    SELECT set_config('tcp_keepalives_idle', '3', false), set_config('tcp_keepalives_interval', '1', false),
           set_config('tcp_keepalives_count', '2', false), set_config('tcp_user_timeout', '5000', false),
           set_config('jit', 'off', false))";

std::int64_t from_big_endian(std::string_view bytes) {
  std::uint64_t number = !bytes.empty() && static_cast<signed char>(bytes.front()) < 0 ? ~0ULL : 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return static_cast<std::int64_t>(number);
}

std::string to_big_endian(std::int64_t number) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

// What sum() gives: the count of digits, the first one's power, the sign, the scale, and digits in base
// 10,000.
std::int64_t from_numeric(std::string_view bytes) {
  const auto word = [&](std::int64_t index) {
    return from_big_endian(bytes.substr(std::min(static_cast<std::size_t>(2 * index), bytes.size()), 2));
  };
  std::uint64_t number = 0;
  for (std::int64_t digit = 0; digit <= word(1); ++digit)
    number = number * 10'000 + static_cast<std::uint64_t>(word(4 + digit));
  return static_cast<std::int64_t>(word(2) == 0 ? number : -number);
}

class PostgresCursor final : public Cursor {
 public:
  explicit PostgresCursor(PGresult* rows) : rows_(rows, PQclear) {}

  bool next() override { return ++row_ < PQntuples(rows_.get()); }
  std::int64_t integer(int column) const override {
    return PQftype(rows_.get(), column) == numeric_type ? from_numeric(bytes(column))
                                                        : from_big_endian(bytes(column));
  }
  std::string text(int column) const override { return std::string(bytes(column)); }

 private:
  std::string_view bytes(int column) const {
    return {PQgetvalue(rows_.get(), row_, column),
            static_cast<std::size_t>(PQgetlength(rows_.get(), row_, column))};
  }

  std::unique_ptr<PGresult, void (*)(PGresult*)> rows_;
  int row_ = -1;
};

// A statement's values, laid out for libpq.
struct Parameters {
  explicit Parameters(const Database::Values& values) : formats(values.size(), binary_format) {
    numbers.reserve(values.size());
    for (const SqlValue& value : values) {
      const auto* number = std::get_if<std::int64_t>(&value.held);
      const auto* blob = std::get_if<Blob>(&value.held);
      const std::string_view bytes = number != nullptr ? numbers.emplace_back(to_big_endian(*number))
                                     : blob != nullptr ? blob->bytes
                                                       : std::get<std::string_view>(value.held);
      types.push_back(number != nullptr ? bigint_type : bytea_type);
      starts.push_back(bytes.empty() ? "" : bytes.data());  // a null pointer would be NULL
      lengths.push_back(static_cast<int>(bytes.size()));
    }
  }

  std::vector<int> formats;
  std::vector<std::string> numbers;
  std::vector<Oid> types;
  std::vector<const char*> starts;
  std::vector<int> lengths;
};

struct Diagnosis {
  std::string_view state;  // the start of an SQLSTATE
  bool may_pass;
  const char* remedy;
};

constexpr const char* check_the_server = "check the database server and its log";
constexpr Diagnosis diagnosis_table[] = {
    {"53100", true, "free some space on the database server"},
    {"53", true, "give the database server more resources"},
    {"55P03", true, "end the process that keeps it locked, or try again"},
    {"25006", true, "connect to the primary server"},
    {"40", true, "try again"},
    {"57", true, check_the_server},
    {"58", true, check_the_server},
    {"42501", false, "make the user the owner of the database or schema"},
    {"3F000", false, "create the schema that the URL's search_path names, and make the user its owner"},
    {"54000", false, "an API's name and an operation's must together stay under 2,600 bytes"},
    {"", false, check_the_server}};

std::string first_line(const char* message) {
  return std::string(trim(cut(message == nullptr ? "" : message, "\n").first));
}

// A line for each address that was tried, and only the last may be a refusal. Indented ones are hints.
std::string failed_attempts(const char* message) {
  std::vector<std::string> lines = split(message == nullptr ? "" : message, "\n");
  std::erase_if(lines, [](const std::string& line) { return line.empty() || line.starts_with('\t'); });
  return replace_all(join(lines, "; "), "FATAL:  ", "");
}

// libpq gives no SQLSTATE for a failure to connect. One that is not known here counts as passing.
bool is_lasting_refusal(std::string_view message) {
  return contains_any(message, {"password", "authentication", "does not exist", "pg_hba.conf", "invalid ",
                                "permission denied for", "not permitted to log in", "certificate"});
}

}  // namespace

PostgresConnection::PostgresConnection(const std::string& url, std::chrono::seconds patience)
    : name_(*public_address(url)), patience_(patience), session_(nullptr, PQfinish) {
  connect(url);
  // Notices would go to standard error.
  PQsetNoticeProcessor(session_.get(), [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
  require(PQsetnonblocking(session_.get(), 1) == 0 ? 1 : 0);
  require(PQenterPipelineMode(session_.get()));
  ask(session_settings);
}

// The URL comes last, so that its options override ours.
void PostgresConnection::connect(const std::string& url) {
  const std::string seconds = std::to_string(std::min(patience_, longest_connect).count());
  const std::array<const char*, 4> keys = {"connect_timeout", "fallback_application_name", "dbname", nullptr};
  const std::array<const char*, 4> values = {seconds.c_str(), "unrest", url.c_str(), nullptr};
  session_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
  if (PQstatus(session_.get()) == CONNECTION_OK) return;

  const std::string reason = failed_attempts(PQerrorMessage(session_.get()));
  const std::string message = "cannot reach the store: " + reason;
  if (is_lasting_refusal(reason))
    throw Fatal({name_, message, "check the URL, the password, and that the database exists"});
  const bool crowded = contains_any(reason, {"too many", "connection slots"});
  throw StoreUnavailable({name_, message,
                          crowded ? "raise max_connections: each bot has a connection"
                                  : "check that the server runs, and can be reached from here"});
}

void PostgresConnection::send(std::string_view sql, const Database::Values& values) {
  if (queued_ >= most_queued) receive();
  const Parameters parameters(values);
  const int count = static_cast<int>(values.size());
  auto found = prepared_.find(sql);
  if (found == prepared_.end()) {
    found = prepared_.emplace(sql, "unrest_" + std::to_string(prepared_.size())).first;
    require(PQsendPrepare(session_.get(), found->second.c_str(), replace_all(sql, "?", "$").c_str(), count,
                          parameters.types.data()));
  }
  require(PQsendQueryPrepared(session_.get(), found->second.c_str(), count, parameters.starts.data(),
                              parameters.lengths.data(), parameters.formats.data(), binary_format));
  ++queued_;
}

Rows PostgresConnection::receive() {
  queued_ = 0;
  require(PQpipelineSync(session_.get()));
  Answer last(nullptr, PQclear);
  while (true) {
    Answer answer = next_answer();
    if (answer == nullptr) continue;  // between two statements
    const ExecStatusType status = PQresultStatus(answer.get());
    if (status == PGRES_PIPELINE_SYNC) return Rows(std::make_unique<PostgresCursor>(last.release()));
    if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK) fail(*answer);
    last = std::move(answer);
  }
}

Rows PostgresConnection::ask(std::string_view sql, const Database::Values& values) {
  send(sql, values);
  return receive();
}

PostgresConnection::Answer PostgresConnection::next_answer() {
  while (PQisBusy(session_.get()) == 1) await_server();
  require(PQstatus(session_.get()) == CONNECTION_OK ? 1 : 0);
  return {PQgetResult(session_.get()), PQclear};
}

// Reads while it writes, since a server whose answers are not taken stops reading.
void PostgresConnection::await_server() {
  const int unsent = PQflush(session_.get());
  require(unsent >= 0 ? 1 : 0);
  if (PQisBusy(session_.get()) == 0) return;  // flushing may have read the answer
  pollfd socket{PQsocket(session_.get()), static_cast<short>(unsent == 1 ? POLLIN | POLLOUT : POLLIN), 0};
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  int ready = -1;
  do {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    ready = poll(&socket, 1, static_cast<int>(std::max<std::int64_t>(left.count(), 0)));
  } while (ready < 0 && errno == EINTR);
  if (ready <= 0) {
    throw StoreUnavailable({name_, "the store has not answered for " + describe_duration(patience_),
                            "check the database server, and the network between here and there"});
  }
  require(PQconsumeInput(session_.get()));
}

void PostgresConnection::require(int succeeded) const {
  if (succeeded == 1) return;
  throw ConnectionClosed({name_,
                          "lost the connection to the store: " + first_line(PQerrorMessage(session_.get())),
                          check_the_server});
}

// An error's detail is left out, since it may quote a row.
void PostgresConnection::fail(const PGresult& error) const {
  const std::string state = first_line(PQresultErrorField(&error, PG_DIAG_SQLSTATE));
  const std::string severity = first_line(PQresultErrorField(&error, PG_DIAG_SEVERITY_NONLOCALIZED));
  const std::string message =
      "cannot use the store: " + first_line(PQresultErrorField(&error, PG_DIAG_MESSAGE_PRIMARY));
  if (state.empty()) require(0);  // libpq's own
  if (severity != "ERROR" || state.starts_with("08"))
    throw ConnectionClosed({name_, message, check_the_server});
  if (state.starts_with("XX00") && state != "XX000") throw Fatal(postgres_damage(name_));
  const auto* diagnosis = std::ranges::find_if(
      diagnosis_table, [&](const Diagnosis& known) { return state.starts_with(known.state); });
  if (diagnosis->may_pass) throw StoreUnavailable({name_, message, diagnosis->remedy});
  throw Fatal({name_, message, diagnosis->remedy});
}

Problem postgres_damage(const std::string& name) {
  return {name, "the store is damaged", "restore it from a backup, or start a new one in another database"};
}

}  // namespace unrest
