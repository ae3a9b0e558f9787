#include "bots/replayer/ruling.hpp"

#include <fmt/format.h>

#include "bots/replayer/relation_ruling.hpp"
#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "oracle/checks/access.hpp"
#include "oracle/checks/error_text.hpp"
#include "oracle/checks/health.hpp"
#include "oracle/triage/fault_book.hpp"
#include "oracle/triage/shared_triggers.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

// `conclusive` says whether the answer, if it shows no failure, shows that there is none.
Ruling rule_by(const std::optional<Failure>& failure, bool conclusive, const Played& played) {
  if (failure) return {Ruling::Kind::shown, {"", failure->message}};
  return conclusive ? Ruling{Ruling::Kind::passed} : Ruling{Ruling::Kind::unsure, unexpected_answer(played)};
}

// Whether the request got as far as the one that failed did.
bool went_as_far(const Fault& fault, const Played& played) {
  const Response& response = played.outcome.response;
  const int status = response.status;
  if (response.trouble != Trouble::none || status >= 500) return false;
  // A refusal for another reason may have come before the one that is looked for.
  if (std::ranges::find(played.outcome.failures, "valid_refused", &Failure::check) !=
          played.outcome.failures.end() &&
      fault.check == "valid_refused")
    return false;
  if (status == fault.status) return true;
  if (status == 401 || status == 403 || status == 429) return false;
  // What is not there may have been there then, unless the request could never have found anything.
  if (response.absent()) return has_malformed_path(played.outcome.verdict);
  const bool may_be_refused = is_one_of(fault.check, {"server_error", "no_answer", "stack_trace",
                                                      "invalid_accepted", "dependency_not_enforced"});
  if (may_be_refused || fault.check == "undocumented_status")
    return may_be_refused || fault.status / 100 != 2 || response.succeeded();
  return response.succeeded() && (fault.status / 100 == 2 || fault.check == "valid_refused");
}

std::optional<Failure> as_triggered(const Failure& failure, const Played& played) {
  return SharedTriggers::as_triggered(
      failure, {*played.casting.sent.operation, played.casting.request, played.outcome.verdict,
                played.outcome.response, ParsedJson()});
}

bool is_failure_of(const Fault& fault, const Failure& failure, const Played& played) {
  if (failure.check != fault.check) return false;
  // An edit of the document may move a schema, and with it the id.
  if (fault_id(failure) == fault.id || failure.message == fault.message || fault.check == "no_answer")
    return true;
  // The run may have known the crash by its trigger, or the server may have said less then.
  const auto triggered = as_triggered(failure, played);
  const std::string wordless = wordless_cause(*played.casting.sent.operation, played.outcome.response.status);
  return (triggered && fault_id(*triggered) == fault.id) ||
         fault_id({.check = fault.check, .cause = wordless}) == fault.id;
}

Ruling rule_on_answer(const Fault& fault, const Transcript& transcript, const ResourceModel&) {
  const Played& last = transcript.scenes.back();
  const std::vector<Failure>& failures = last.outcome.failures;
  const auto same = std::ranges::find_if(
      failures, [&](const Failure& failure) { return is_failure_of(fault, failure, last); });
  // A body that is not read is not judged.
  const bool unread = std::ranges::any_of(failures, [&](const Failure& failure) {
    return is_one_of(failure.check, {"unparsable_body", "content_type"}) &&
           is_one_of(fault.check, {"response_schema", "write_only_exposed", "invariant"});
  });
  if (same == failures.end()) return rule_by(std::nullopt, !unread && went_as_far(fault, last), last);
  const auto triggered = as_triggered(*same, last);
  return rule_by(triggered && fault_id(*triggered) == fault.id ? *triggered : *same, true, last);
}

Ruling rule_on_method(const Fault&, const Transcript& transcript, const ResourceModel&) {
  const Played& last = transcript.scenes.back();
  const Response& response = last.outcome.response;
  return rule_by(judge_undeclared_method(*last.casting.sent.operation, last.casting.request.method, response),
                 has(std::array{400, 404, 405, 501}, response.status), last);
}

bool was_forged(const Fault& fault) {
  return contains(fault.message, "with wrong credentials");
}

Ruling rule_on_credentials(const Fault& fault, const Transcript& transcript, const ResourceModel&) {
  const Played& last = transcript.scenes.back();
  const Operation& operation = *last.casting.sent.operation;
  const int status = last.outcome.response.status;
  const bool refused = status == 401 || status == 403;
  return rule_by(judge_unauthenticated(operation, was_forged(fault), last.outcome.response),
                 refused || !operation.needs_credentials(), last);
}

Ruling rule_on_stranger(const Fault& fault, const Transcript& transcript, const ResourceModel&) {
  const Played& last = transcript.scenes.back();
  if (last.casting.sent.user == transcript.scenes.front().casting.sent.user)
    return {Ruling::Kind::unsure, {"", "it takes two users", "pass the configuration that the run had"}};
  const Response& owners = transcript.control.response;
  const Response& response = last.outcome.response;
  auto failure = judge_stranger(*last.casting.sent.operation, "", owners, response);
  if (failure) failure->message = fault.message;
  return rule_by(failure, owners.succeeded() && (response.status == 403 || response.absent()), last);
}

Ruling rule_on_creation(const Fault&, const Transcript& transcript, const ResourceModel&) {
  const Played& read = transcript.scenes.back();
  const Response& response = read.outcome.response;
  const Failure failure = created_not_found(*transcript.scenes.end()[-2].casting.sent.operation,
                                            *read.casting.sent.operation, response.status);
  return rule_by(response.absent() ? std::optional(failure) : std::nullopt, response.succeeded(), read);
}

template <std::optional<Failure> (*judge)(const Change&)>
Ruling rule_on_change(const Fault& fault, const Transcript& transcript, const ResourceModel& model) {
  const Played& write = transcript.scenes.end()[-2];
  const Played& read = transcript.scenes.back();
  const Response& written = write.outcome.response;
  const bool as_then = fault.check == "refused_write_changed"
                           ? written.refused() && !has(std::array{401, 403, 404, 429}, written.status)
                           : written.succeeded();
  if (!as_then) return {Ruling::Kind::unsure, unexpected_answer(write)};
  if (!transcript.control.response.succeeded())
    return {Ruling::Kind::unsure, unexpected_answer({read.casting, transcript.control})};
  if (!read.outcome.response.succeeded())
    return rule_by(std::nullopt, fault.check == "readable_after_delete" && read.outcome.response.absent(),
                   read);
  return rule_by(judge(change_in(transcript, model)), true, read);
}

constexpr Staging staging_of_change(decltype(Staging::rule) rule) {
  return {.rule = rule, .decisive = 2, .control = Staging::Control::before_write, .follows_write = true};
}

struct StagingRow {
  std::string_view check;
  Staging staging;
};

// The checks that take more than the last answer.
constexpr StagingRow staging_table[] = {
    {"undeclared_method", {.rule = rule_on_method, .probe = true}},
    {"auth_not_enforced",
     {.rule = rule_on_credentials, .probe = true, .credentials = Sender::Credentials::none}},
    {"object_access", {.rule = rule_on_stranger, .control = Staging::Control::as_owner, .probe = true}},
    {"created_not_found", {.rule = rule_on_creation, .decisive = 2, .follows_write = true}},
    {"readable_after_delete", staging_of_change(rule_on_change<judge_deletion>)},
    {"update_not_visible", staging_of_change(rule_on_change<judge_update>)},
    {"refused_write_changed", staging_of_change(rule_on_change<judge_refused_update>)},
    {"put_not_idempotent", staging_of_change(rule_on_change<judge_repeated_put>)},
};

}  // namespace

Staging staging_of(const Fault& fault) {
  if (fault.check == relation_kind) return staging_of_relation(fault);
  const auto* row = std::ranges::find(staging_table, fault.check, &StagingRow::check);
  Staging staging = row != std::end(staging_table) ? row->staging : Staging{rule_on_answer};
  if (fault.check == "auth_not_enforced" && was_forged(fault))
    staging.credentials = Sender::Credentials::forged;
  return staging;
}

Change change_in(const Transcript& transcript, const ResourceModel& model) {
  const Played& write = transcript.scenes.end()[-2];
  const Played& read = transcript.scenes.back();
  const Kind* kind = model.part_of(*read.casting.sent.operation).subject;
  const std::string noun = kind != nullptr ? kind->noun : "";
  const Json& body = member(write.casting.sent.inputs.values, "body");
  return {*write.casting.sent.operation,
          *read.casting.sent.operation,
          *find_at(body, single_resource(body, noun)),
          write.outcome.response.status,
          write.outcome.resource(noun),
          transcript.control.resource(noun),
          read.outcome.resource(noun)};
}

Problem unexpected_answer(const Played& played) {
  const Response& response = played.outcome.response;
  const std::string& name = played.casting.sent.operation->name;
  if (response.trouble == Trouble::cancelled)
    return {"", name + " was not sent, since it might change or leave something", "see docs/safety.md"};
  if (response.status == 0)
    return {"", name + " got no answer: " + response.detail, "check that the API is running"};
  const bool denied = response.status == 401 || response.status == 403;
  return {"",
          fmt::format("{} answered {}{}", name, response.status,
                      response.succeeded() ? "" : quoted_error(response)),
          denied ? "pass the credentials that the run had; they are never stored" : "run fuzz again"};
}

}  // namespace unrest
