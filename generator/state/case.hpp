#pragma once

#include <string>
#include <vector>

#include "generator/state/thing.hpp"

namespace unrest {

// A request about to be sent, and what it stands on.
struct Case : Draft {
  std::string_view strategy;
  std::string marker;
  std::string varied;    // the pointer of the one input that was changed on purpose
  bool settled = false;  // its inputs were accepted before, so only `references` need name resources
  std::vector<std::string> references;  // pointers
  bool ordinary = true;                 // its values are believable ones
  bool breaks_rule = false;             // a declared one, on purpose or because it must
  bool must_create = false;             // where the operation could also replace
  bool creates = false;
  bool guessed = false;  // it holds an id that we made up
  ThingPtr target;       // the deepest resource in its path
  std::vector<ThingPtr> referred;
  std::vector<std::string> marked_fields;  // the members of its body that carry the marker

  // Whether it is about the target itself, and not about something under it.
  bool is_about_target(const ResourceModel& model) const;
  // The creation whose answer gave it its target's keys, if a link in the document leads from that to it.
  const Operation* linked_from(const ResourceModel& model) const;
  bool deletes_target(const ResourceModel& model) const {
    return sent_method() == "DELETE" && is_about_target(model);
  }
};

}  // namespace unrest
