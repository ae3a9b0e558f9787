#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "generator/cases/damage.hpp"
#include "specs/wire/request.hpp"

namespace unrest {

struct Deed;

// Where a value came from, so that a reproduction can get it afresh.
struct Provenance {
  std::shared_ptr<const Deed> deed;    // the request that created its resource, if one of ours did
  std::optional<std::string> pointer;  // as in Capture; nothing when we chose the value ourselves
};

// A request, before it is encoded.
struct Draft {
  const Operation* operation = nullptr;
  Inputs inputs;
  const Damage* damage = nullptr;
  std::size_t user = 0;                                  // which of the configured users sends it
  std::string method;                                    // only when it is not the operation's
  std::vector<std::pair<std::string, Provenance>> uses;  // the inputs that name resources, by pointer

  const std::string& sent_method() const { return method.empty() ? operation->method : method; }
  bool is_read() const { return is_read_method(sent_method()); }
  Request encode(const std::string& base_url) const;
};

// A write that succeeded.
struct Deed : Draft {
  std::uint64_t number = 0;
  std::size_t depth = 0;  // how many deeds it stands on, one upon another
};

// Chains of resources that each refer to the last would otherwise keep every request of a run.
std::shared_ptr<const Deed> make_deed(const Draft& draft, std::uint64_t number);

}  // namespace unrest
