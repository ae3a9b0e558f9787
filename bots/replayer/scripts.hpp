#pragma once

#include "bots/tester/session.hpp"
#include "generator/shrink/script.hpp"

// Between a fault's steps, which are masked and name the server of their run, and a script for this one.
namespace unrest {

// `earlier_url` is the base URL that the steps were sent to.
Result<Script> script_of(const Fault& fault, const std::string& earlier_url, const Session& session);
// `last` says whose credentials the last step carries.
std::vector<Step> steps_of(const Script& script, Sender::Credentials last, const Courier& courier);

}  // namespace unrest
