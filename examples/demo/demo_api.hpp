#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/http/message.hpp"

namespace unrest::demo {

struct PlantedFault {
  std::string_view name;
  std::string_view check;      // the one that should report it
  std::string_view operation;  // where it shows
  std::string_view description;

  // Whether it takes oracles that were learned from the correct shop to be sure of finding it.
  bool is_logic_bug() const { return check == "invariant" || check == "relation"; }
};

std::span<const PlantedFault> planted_faults();

struct Account {
  std::string_view username;
  std::string_view password;
  std::string_view api_key;
};

std::span<const Account> accounts();

// A PUT to this with a planted fault's name switches it on, and a DELETE off. The document does not list it.
constexpr std::string_view switch_path = "/_demo/faults/";

// The bundled API, as a function from requests to responses. It serves its own document at
// /openapi.json, and is correct unless faults are switched on.
class Api {
 public:
  // Throws Fatal for a name that is not a planted fault's or "all".
  explicit Api(const std::vector<std::string>& faults = {});
  ~Api();

  Response handle(const Request& request);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace unrest::demo
