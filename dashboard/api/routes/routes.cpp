#include "dashboard/api/routes/routes.hpp"

namespace unrest::dashboard {
namespace {

constexpr std::pair<std::string_view, Route> route_table[] = {
    {"listApis", list_apis},
    {"listEvents", list_events},
    {"getTraffic", get_traffic},
    {"listFaults", list_faults},
    {"getFault", get_fault},
    {"actOnFault", act_on_fault},
    {"listInvariants", list_invariants},
    {"getInvariant", get_invariant},
    {"judgeInvariant", judge_invariant},
    {"writeInvariant", write_invariant},
    {"tryInvariant", try_invariant},
    {"listQuestions", list_questions},
    {"answerQuestion", answer_question},
    {"listOperations", list_operations},
    {"getCoverage", get_coverage},
    {"getFeatureMap", get_feature_map},
    {"listRules", list_rules},
    {"listStrategies", list_strategies},
    {"getSteering", get_steering},
    {"setSteering", set_steering},
    {"listBots", list_bots},
    {"orderBot", order_bot},
};

}  // namespace

Route route_for(std::string_view operation_id) {
  for (const auto& [id, route] : route_table) {
    if (id == operation_id) return route;
  }
  throw std::logic_error("no route for " + std::string(operation_id));
}

}  // namespace unrest::dashboard
