#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/http/message.hpp"

namespace unrest {

// Something that Unrest created, or set out to. It holds all that deleting it takes, so that cleaning
// up needs neither the document nor the run. Its requests carry no credentials.
struct LedgerEntry {
  std::string id;           // unique across runs
  std::string parent;       // the entry of our own resource that this one lives under, if any
  std::uint64_t order = 0;  // rises within a run; later entries are deleted first
  std::string operation;    // the one that creates it
  std::string base_url;
  std::string user;                        // empty if it was made without credentials
  std::string marker;                      // the run's, which its free text carries
  std::vector<std::string> marked_fields;  // the members of the body that held the marker

  // Known once the creation was answered, or from the start where the client chooses the id.
  bool located = false;
  bool answered = false;
  Request removal;          // its method is empty if no operation deletes it
  std::string read_url;     // empty if no operation reads it; only a template until it is located
  NamedValues fingerprint;  // JSON Pointers into what `read_url` answers, and their values

  // To find it when it was not located or has moved: where it is listed, and its removal with ${0},
  // ${1}… in the URL for the values at `key_pointers` in a listed item.
  std::vector<std::string> list_urls;
  std::vector<std::string> key_pointers;
  Request removal_pattern;

  bool operator==(const LedgerEntry&) const = default;
};

}  // namespace unrest
