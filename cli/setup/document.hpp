#pragma once

#include <map>
#include <memory>

#include "cli/setup/settings.hpp"
#include "net/client/http_client.hpp"
#include "specs/api/api.hpp"

namespace unrest {

// Reads the document that the settings name, and fetches its references as they are needed.
class Document {
 public:
  // Throws Fatal. The settings must outlive it.
  Document(const Options& options, Settings& settings, EventLoop& loop);

  // From the files that a store has of it.
  Document(const NamedValues& files, Settings& settings, EventLoop& loop);

  Api& api() { return *api_; }
  // As a store keeps them. Those that it refers to are among them once their operations are compiled.
  const NamedValues& files() const { return files_; }
  // Where the operation of that name starts, or else its path; 0 if the file has neither.
  std::uint32_t line_of(const std::string& operation) const;

 private:
  Result<std::string> fetch_root(std::optional<Duration> patience);
  Result<std::string> keep(const std::string& location, Result<std::string> bytes);
  Result<std::string> fetch_reference(const std::string& uri);
  Result<std::string> download(std::string url, std::string* ended_at = nullptr);
  Response request(const std::string& url, bool log_in);
  bool is_target(const std::string& url) const;

  Settings& settings_;
  EventLoop& loop_;
  std::vector<std::string> reference_hosts_;
  std::string location_;
  std::unique_ptr<HttpClient> client_;  // made on first use, since loading the system's CAs takes a while
  bool turned_away_ = false;            // by the latest download, which no waiting mends
  NamedValues files_;
  std::unique_ptr<Api> api_;
  std::map<std::string, std::uint32_t> lines_;  // by path, and by operation
};

}  // namespace unrest
