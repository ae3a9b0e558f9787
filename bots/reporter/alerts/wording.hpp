#pragma once

#include <string>

#include "core/json/json.hpp"

// An alert, which is a webhook's body, in the words of the other channels.
namespace unrest {

std::string alert_headline(const Json& alert);
std::string alert_details(const Json& alert);
Json slack_message(const Json& alert);

}  // namespace unrest
