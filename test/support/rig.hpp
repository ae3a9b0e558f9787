#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "core/json/json.hpp"
#include "core/text/text.hpp"
#include "net/server/http_server.hpp"
#include "test/support/catch.hpp"
#include "test/support/process.hpp"

namespace unrest::test {

using Texts = std::set<std::string>;

// A document with these lines under `paths`.
std::string openapi(std::string_view paths, std::string_view version = "3.0.3");
// One whose only operation is a POST of a JSON body, answered by 204 or 400.
std::string posting(std::string_view path, std::string_view schema, std::string_view version = "3.0.3");

Json json(std::string_view text);      // throws unless it is JSON
Json body_of(const Request& request);  // null unless it is JSON
std::string path_of(const Request& request);
Response answer(int status);  // with no body
Response answer(int status, const Json& body);
HttpServer::Handler always(Response response);

// A finished run of the binary.
struct Run : Ended {
  Json report;  // null if none was written

  Texts checks() const;                      // of the faults
  Json fault(std::string_view check) const;  // the first; null if there is none
  bool reached(std::string_view operation) const;
  Texts unreached() const;  // of the operations not left out
  Texts left_out() const;
  std::vector<Json> lines() const;  // of standard output, as JSON Lines
};

// A scratch folder that holds the document as api.yaml, a server that logs its requests, and the real binary.
// Arguments are read by `sh`, with the server's address in $URL.
class Rig {
 public:
  explicit Rig(std::string_view document, HttpServer::Handler handler = always(answer(204)));

  Run run(const std::string& arguments);
  // One worker, a fixed seed, 100 requests and a report, unless `flags` says otherwise.
  Run fuzz(const std::string& flags = "") { return run(fuzzing(flags)); }
  static std::string fuzzing(const std::string& flags);
  // The two halves of `run`.
  Process start(const std::string& arguments);
  Run finish(Process& process) const;
  Ended shell(const std::string& command) const;

  // Writes unrest.yaml with these lines for the one API, and returns the flag that names it.
  std::string configure(std::string_view settings) const;

  const std::string& url() const { return server_.url(); }
  // Reading the log also makes it safe to read what the handler has changed.
  std::vector<Request> log() const;
  std::vector<Request> take_log();
  Texts targets() const;  // "GET /pets?limit=1"

  Scratch files;
  NamedValues environment;

 private:
  mutable std::mutex mutex_;
  std::vector<Request> log_;
  HttpServer server_;
};

}  // namespace unrest::test
