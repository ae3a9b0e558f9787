#pragma once

#include <map>
#include <set>
#include <string>

#include "oracle/coverage/checklist.hpp"
#include "specs/resources/model.hpp"

namespace unrest {

// Measures what an API's exchanges cover of its document.
class CoverageMeter {
 public:
  explicit CoverageMeter(const ResourceModel& model);

  // The items of its operation's checklist that the exchange covers, whether or not they are new.
  Checklist::Indexes covered_by(const Exchange& exchange);
  void record(const Exchange& exchange);

  // An input that no successful request has had yet. Each is handed out only a few times.
  std::optional<Wish> next_wish(const Operation& operation);
  // What has been covered, by name, so that a meter of a changed document can take it up too.
  Json memory() const;
  void recall(const Json& memory);

  // `left_out` gives, by operation, why it was not tested.
  Coverage result(const std::map<std::string, std::string>& left_out);

 private:
  // Create a resource, and then send this operation about it.
  struct FlowEnd {
    const Kind* kind;
    bool lists;
  };
  struct Entry {
    const Operation* operation;
    std::optional<Checklist> checklist;  // made on first use
    std::vector<bool> covered;           // by item
    std::vector<bool> tried;             // its input was sent
    std::vector<FlowEnd> flows;
    std::set<int> statuses;
    std::map<std::size_t, int> wishes_made;
  };

  Entry* entry_of(const std::string& operation);
  std::vector<std::string> list_flows(Entry& entry) const;
  void note_creation(const Operation& operation, const Exchange& exchange);
  bool ends(const FlowEnd& flow, const Exchange& exchange) const;
  std::string why_missing(const Entry& entry, std::size_t item) const;
  OperationCoverage result_of(const Entry& entry, bool path_reached, const std::string& left_out) const;

  const ResourceModel& model_;
  std::map<std::string, Entry> entries_;
  std::map<const Kind*, std::set<std::string>> created_;  // what may be the last key of each
};

}  // namespace unrest
