#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/writes.hpp"
#include "generator/state/thing.hpp"

namespace unrest {

struct Admission {
  bool admitted = false;
  std::string reason;  // why not
  std::string remedy;  // how to admit it
};

// Which operations --writes lets us send at all. Which resources they may touch is the binder's job.
class WritePolicy {
 public:
  WritePolicy(const ResourceModel& model, Writes writes, std::set<std::string> allowed, bool has_credentials);

  Admission admit(const Operation& operation) const;
  // Whether it only ends the sender's session, which a user who can log in again may do last.
  bool is_farewell(const Operation& operation) const;
  Writes writes() const { return writes_; }
  // `all` for an operation in allow_writes.
  Writes level_for(const Operation& operation) const;
  // Whether some admitted operation creates resources of that kind.
  bool can_own(const Kind& kind) const { return ownable_.contains(kind.index); }

  // Tells what our own account is called, so that no write harms it.
  void know_self(const std::vector<std::string>& names);
  void observe_self(const Operation& operation, const Json& answer);
  // Whether changing a resource of that kind, with these keys and fields, could lock us out.
  bool endangers_self(const Kind& kind, const Json& key, const Json& fields) const;

 private:
  // The least level that admits a write, and why no lower one does.
  std::pair<Writes, std::string> least_level(const Operation& operation) const;
  bool can_own_path(const Kind* kind) const;

  const ResourceModel& model_;
  Writes writes_;
  std::set<std::string> allowed_;
  std::set<std::size_t> ownable_;
  bool has_credentials_;
  std::set<std::string> own_names_;
  bool knows_self_ = false;
};

}  // namespace unrest
