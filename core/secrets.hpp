#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/http/message.hpp"

namespace unrest {

// Keeps secrets out of everything that is shown or stored, by putting ${VARIABLE} in their place.
class Secrets {
 public:
  // Several values may share a variable, as a token and its successors do. A value that is already
  // known keeps its first variable.
  void add(std::string_view variable, std::string_view value);
  // For a header, query parameter or cookie that carries a credential: hides its value under a
  // variable made from `name`, and also the token or password inside it, which an API may echo alone.
  void add_credential(std::string_view name, std::string_view value);

  std::string mask(std::string_view text) const;
  Request mask(const Request& request) const;
  // Undoes `mask`, for variables that have one value.
  std::string reveal(std::string_view text, bool in_url) const;
  const std::vector<std::string>& variables() const { return variables_; }

 private:
  struct Spelling {
    std::string text;
    std::string reference;
  };

  std::string mask_whole(std::string_view text) const;
  std::string mask_start(std::string text) const;

  std::vector<Spelling> spellings_;  // longest first, so that no secret is masked in part
  std::vector<std::string> variables_;
  std::vector<std::string> first_values_;  // of each
};

// By its name, as "api_key" and "X-Session" do.
bool looks_secret(std::string_view name);
// "X-Api-Key" gives "X_API_KEY".
std::string variable_name(std::string_view name);

}  // namespace unrest
