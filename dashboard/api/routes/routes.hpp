#pragma once

#include <string_view>

#include "dashboard/api/inquiry.hpp"

// One function for each operation of openapi.yaml. It gives the body of a 200, or throws a Refusal.
namespace unrest::dashboard {

using Route = Json (*)(const Inquiry&);

Route route_for(std::string_view operation_id);

Json list_apis(const Inquiry& inquiry);
Json list_events(const Inquiry& inquiry);
Json get_traffic(const Inquiry& inquiry);

Json list_faults(const Inquiry& inquiry);
Json get_fault(const Inquiry& inquiry);
Json act_on_fault(const Inquiry& inquiry);

Json list_invariants(const Inquiry& inquiry);
Json get_invariant(const Inquiry& inquiry);
Json judge_invariant(const Inquiry& inquiry);
Json write_invariant(const Inquiry& inquiry);
Json try_invariant(const Inquiry& inquiry);

Json list_questions(const Inquiry& inquiry);
Json answer_question(const Inquiry& inquiry);

Json list_operations(const Inquiry& inquiry);
Json get_coverage(const Inquiry& inquiry);
Json get_feature_map(const Inquiry& inquiry);

Json list_rules(const Inquiry& inquiry);
Json list_strategies(const Inquiry& inquiry);
Json get_steering(const Inquiry& inquiry);
Json set_steering(const Inquiry& inquiry);

Json list_bots(const Inquiry& inquiry);
Json order_bot(const Inquiry& inquiry);

// What several of them share.
Json fault_in_full(StoreView& view, const Target& target, const Fault& fault,
                   const review::FaultGroups& groups);
Json invariant_as_json(const std::string& api, const review::OracleQuestion& question,
                       const review::OracleReview& review);
// Throws a Refusal if the API has no such oracle.
void set_oracle_state(const Inquiry& inquiry, const std::string& api, const std::string& id,
                      OracleState state);
Json gains_as_json(const Cell& cell);

}  // namespace unrest::dashboard
