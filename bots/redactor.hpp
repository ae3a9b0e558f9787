#pragma once

#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/exchange.hpp"

namespace unrest {

// Takes the values of named fields out of exchanges. It remembers those that the API gave, and takes them out
// wherever they turn up next, as in the path of a later request.
class Redactor {
 public:
  static constexpr const char* mask = "${REDACTED}";

  explicit Redactor(const std::vector<std::string>& names);

  void apply(Exchange& exchange);
  // Of a step of a reproduction. The values that Unrest made up stay, since it could not be sent without
  // them.
  Request apply_to_step(Request request) const;

  std::string apply_to_text(std::string text) const;

 private:
  enum class Values { known, named_too };

  bool is_named(std::string_view name) const;
  bool is_known(std::string_view value) const;
  void collect(const Json& value, bool named, std::vector<std::string>& found) const;
  bool scrub(Json& value, Values which) const;
  std::string scrub_pairs(std::string_view pairs, Values which) const;
  std::string scrub_body(const std::string& body, Values which) const;
  Headers scrub_headers(const Headers& headers, Values which) const;
  Request scrub_request(Request request, Values which) const;
  std::string scrub_message(std::string message, const std::vector<std::string>& values) const;

  std::set<std::string> names_;  // plain
  // Of values, this generation's and the last.
  std::unordered_set<std::uint64_t> hashes_;
  std::unordered_set<std::uint64_t> older_hashes_;
};

}  // namespace unrest
