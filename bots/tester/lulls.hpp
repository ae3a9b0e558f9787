#pragma once

#include <map>
#include <memory>
#include <set>

#include "bots/tester/session.hpp"

namespace unrest {

// What is read after its deletion may be another worker's creation under the same id. Busy workers seldom
// pause by chance, so after such a read they are held back while the next deletion of that kind is judged.
class Lulls {
 public:
  // Creations of the kind wait for as long as this lives.
  using Hold = std::shared_ptr<const Kind*>;

  explicit Lulls(Session& session) : session_(session) {}

  void ask_for(const Kind& kind) { asked_.insert(kind.index); }
  // Waits for the creations in flight. Null, and at once, unless a lull was asked for and none is held.
  Task<Hold> hold_if_asked(const Kind* kind);
  // Waits until nothing that the operation may create is held back.
  Task<> wait_out(const Operation* creator);

 private:
  bool is_held(const Kind& kind) const;

  Session& session_;
  std::set<std::size_t> asked_;                              // by kind
  std::map<std::size_t, std::weak_ptr<const Kind*>> holds_;  // by kind
};

}  // namespace unrest
