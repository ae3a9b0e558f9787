#pragma once

#include <string>
#include <vector>

#include "core/http/message.hpp"
#include "core/json/json.hpp"

namespace unrest {

// One thing that a refusal objects to.
struct Complaint {
  std::string field;  // the last step of the place that it names, if it names one apart from its text
  std::string text;
  std::vector<Json> allowed;  // the values that it lists apart from its text
};

// Reads a 4xx body: the structured errors of common frameworks, or else any text in it.
std::vector<Complaint> read_complaints(const Response& response);

// What two refusals for one reason have in common: their words, without numbers or the run's marker.
std::string gist_of(const std::vector<Complaint>& complaints, std::string_view run_marker);

}  // namespace unrest
