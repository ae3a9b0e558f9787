#include "store/snapshots.hpp"

#include "store/record_codec.hpp"

namespace unrest {

void each_field(Health& health, auto&& visit) {
  visit("grade", health.grade);
  visit("reason", health.reason);
  visit("since", health.since);
  visit("certificate_expiry", health.certificate_expiry);
}

void each_field(Steering& steering, auto&& visit) {
  visit("coverage", steering.coverage);
  visit("faults", steering.faults);
  visit("novelty", steering.novelty);
  visit("operations", steering.operations);
}

void each_field(LearnedRule& learned, auto&& visit) {
  visit("operation", learned.operation);
  visit("rule", learned.rule);
}

Health load_health(Store& store, const std::string& api) {
  return load_record<Health>(store, api, snapshot_name::health);
}

void save_health(Store& store, const std::string& api, const Health& health) {
  save_record(store, api, snapshot_name::health, health);
}

Steering load_steering(Store& store, const std::string& api) {
  return load_record<Steering>(store, api, snapshot_name::steering);
}

void save_steering(Store& store, const std::string& api, const Steering& steering) {
  save_record(store, api, snapshot_name::steering, steering);
}

std::vector<LearnedRule> load_rules(Store& store, const std::string& api) {
  return load_record<std::vector<LearnedRule>>(store, api, snapshot_name::rules);
}

void save_rules(Store& store, const std::string& api, const std::vector<LearnedRule>& rules) {
  save_record(store, api, snapshot_name::rules, rules);
}

NamedValues load_document_files(Store& store, const std::string& api) {
  return load_record<NamedValues>(store, api, snapshot_name::document);
}

void save_document_files(Store& store, const std::string& api, const NamedValues& files) {
  save_record(store, api, snapshot_name::document, files);
}

}  // namespace unrest
