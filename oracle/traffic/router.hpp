#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/http/message.hpp"
#include "specs/api/api.hpp"

namespace unrest {

// Tells which operation a recorded request was for, whatever host and base path it went to.
class Router {
 public:
  struct Match {
    const Operation* operation = nullptr;  // null when none fits, or the one that does cannot be read
    std::string base_url;                  // the start of the request's URL, up to the operation's path
  };

  explicit Router(Api& api);

  Match route(const Request& request) const;
  // By its path as the document writes it.
  const Operation* find(std::string_view method, std::string_view path) const;

 private:
  const Operation* best_fit(std::string_view method, std::string_view path, std::string_view query) const;
  const Operation* compiled(const Heading& heading) const;

  Api* api_;
  std::vector<std::string> base_paths_;      // of the document's servers, longest first
  std::vector<std::string> first_segments_;  // of its paths
};

}  // namespace unrest
