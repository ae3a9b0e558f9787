#include "core/text/text.hpp"
#include "store/records.hpp"
#include "store/sql/parts.hpp"

namespace unrest {
namespace {

const std::string head_columns =
    "SELECT id, check_name, severity, operations, message, count, status, first_seen, last_seen, "
    "trigger_text, tries, repeats, fixed, watch";
const std::string whole_columns = head_columns + ", steps, answer, fuller_steps";

Fault fault_at(const Tables& tables, const Rows& row, bool with_evidence) {
  Fault fault{.id = row.text(0),
              .check = row.text(1),
              .severity = row.text(2) == name_of(Severity::warning) ? Severity::warning : Severity::error,
              .operations = tables.intact(decode_texts(row.text(3))),
              .message = row.text(4),
              .count = row.count(5),
              .status = row.small(6),
              .first_seen = row.instant(7),
              .last_seen = row.instant(8),
              .trigger = row.text(9),
              .tries = row.small(10),
              .repeats = row.small(11),
              .fixed = row.integer(12) != 0,
              .watch = tables.intact(decode_watch(row.text(13)))};
  if (!with_evidence) return fault;
  fault.steps = tables.intact(decode_steps(row.text(14)));
  fault.answer = row.text(15);
  fault.fuller_steps = tables.intact(decode_steps(row.text(16)));
  return fault;
}

// The stored fault, once it has been seen again.
Fault seen_again(Fault stored, const Fault& seen, bool keeps_proof) {
  for (const std::string& operation : seen.operations) add_once(stored.operations, operation);
  stored.count += seen.count;
  // Its failures may have been on their way to the store while it was found fixed.
  if (stored.fixed && seen.last_seen < stored.watch.since) return stored;
  stored.last_seen = keeps_proof ? std::max(stored.last_seen, seen.last_seen) : seen.last_seen;
  stored.severity = seen.severity;
  if (keeps_proof && !stored.fixed && stored.repeats > 0 && stored.watch.passes == 0) return stored;

  Fault fault = seen;
  std::tie(fault.operations, fault.count, fault.first_seen, fault.last_seen, fault.watch) =
      std::tie(stored.operations, stored.count, stored.first_seen, stored.last_seen, stored.watch);
  if (stored.fixed) {
    fault.watch = {.muted = stored.watch.muted,
                   .alert = stored.watch.alert,
                   .regressions = stored.watch.regressions + 1,
                   .since = seen.last_seen};
  }
  // New steps may well need the operations of whoever took them.
  if (!seen.watch.finder.empty()) fault.watch.finder = seen.watch.finder;
  return fault;
}

}  // namespace

std::vector<Fault> select_faults(Tables& tables, const std::string& api, bool with_evidence) {
  std::vector<Fault> faults;
  Rows row = tables->query((with_evidence ? whole_columns : head_columns) +
                               " FROM faults WHERE api = ?1 ORDER BY first_seen, rowid",
                           {api});
  while (row.next()) faults.push_back(fault_at(tables, row, with_evidence));
  return faults;
}

std::optional<Fault> select_fault(Tables& tables, const std::string& api, const std::string& id) {
  Rows row = tables->query(whole_columns + " FROM faults WHERE api = ?1 AND id = ?2", {api, id});
  return row.next() ? std::optional(fault_at(tables, row, true)) : std::nullopt;
}

void add_faults(Tables& tables, History& history, const Batch& batch) {
  bool any_new = false;
  for (const Fault& seen : batch.faults) {
    const std::optional<Fault> stored = select_fault(tables, batch.api, seen.id);
    const Fault fault = stored ? seen_again(*stored, seen, batch.keeps_proof) : seen;
    tables->run(
        R"(
        INSERT INTO faults (api, id, check_name, severity, operations, message, count, steps, status, answer,
                            first_seen, last_seen, trigger_text, tries, repeats, fixed, watch, fuller_steps)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18)
        ON CONFLICT (api, id) DO UPDATE
        SET check_name = ?3, severity = ?4, operations = ?5, message = ?6, count = ?7, steps = ?8, status = ?9,
            answer = ?10, last_seen = ?12, trigger_text = ?13, tries = ?14, repeats = ?15, fixed = ?16,
            watch = ?17, fuller_steps = ?18)",
        {batch.api, fault.id, fault.check, name_of(fault.severity), encode_texts(fault.operations),
         fault.message, fault.count, encode_steps(fault.steps), fault.status, fault.answer, fault.first_seen,
         fault.last_seen, fault.trigger, fault.tries, fault.repeats, fault.fixed, encode_watch(fault.watch),
         encode_steps(fault.fuller_steps)});
    any_new = any_new || !stored;
    if (!stored)
      history.add_event(batch.api, {seen.first_seen, event_kind::fault, seen.id, "opened", seen.message});
    if (stored && stored->fixed && !fault.fixed)
      history.add_event(batch.api, {seen.last_seen, event_kind::fault, seen.id, "regressed", seen.message});
  }
  if (any_new) tables.trim({"faults", "id", "last_seen DESC"}, batch.api, tables.bounds.faults);
}

}  // namespace unrest
