#include "bots/reporter/json_report.hpp"
#include "bots/reporter/stored_report.hpp"
#include "core/text/text.hpp"
#include "dashboard/api/routes/routes.hpp"
#include "dashboard/api/standing.hpp"
#include "oracle/checks/check.hpp"
#include "store/location.hpp"

namespace unrest::dashboard {
namespace {

struct ListedFault {
  const Target* target;
  const review::FaultGroups* groups;
  Fault head;
};

bool is_in_view(const Fault& fault, const std::string& show) {
  if (show == "active") return !fault.fixed && !fault.watch.muted;
  if (show == "muted") return fault.watch.muted;
  return show.empty() || show == "all" || show == fault.state();
}

bool is_wanted_fault(const Inquiry& inquiry, const Fault& fault) {
  const std::string operation = inquiry.text("operation");
  return is_in_view(fault, inquiry.text("state")) && inquiry.allows("severity", name_of(fault.severity)) &&
         inquiry.allows("check", fault.check) && (operation.empty() || has(fault.operations, operation)) &&
         inquiry.finds({fault.id, fault.check, fault.message, fault.trigger, join(fault.operations, " ")});
}

// The pressing and the new come first. The order does not shift as faults are merely seen again.
auto urgency_of(const ListedFault& listed) {
  const Fault& fault = listed.head;
  return std::tuple(!fault.fixed, !fault.watch.muted, fault.severity, open_since(fault));
}

std::pair<Target, Fault> find_fault(const Inquiry& inquiry) {
  std::vector<std::pair<Target, Fault>> found;
  for (const Target& target : inquiry.apis()) {
    if (auto fault = inquiry.view.store().fault(target.api, inquiry.text("id")))
      found.emplace_back(target, std::move(*fault));
  }
  if (found.empty()) throw not_found("fault", inquiry.text("id"));
  if (found.size() > 1) throw needs_api();
  return std::move(found.front());
}

bool has_running_tester(Store& store, const std::string& api) {
  return std::ranges::any_of(store.fleet().bots(), [&](const BotRecord& bot) {
    return bot.api == api && bot.kind == "tester" && bot.orders == Orders::work && is_up(bot);
  });
}

// A store's URL may hold a password.
std::string replay_command(const std::string& location, const std::string& id) {
  const std::string store =
      is_postgres_url(location) ? "\"$STORE_URL\"" : "'" + replace_all(location, "'", "'\\''") + "'";
  return "unrest replay " + id + " --store " + store;
}

struct FaultAction {
  std::string_view name;
  const char* event;
  bool (*change)(Fault& fault, Instant now);  // false if there is nothing to do
  const char* remark = "in the dashboard";
};

bool set_fixed(Fault& fault, bool fixed, Instant now) {
  if (fault.fixed == fixed) return false;
  fault.fixed = fixed;
  fault.watch.since = now;
  fault.watch.next_try = fixed ? Instant::max() : now;
  fault.watch.passes = 0;
  return true;
}

constexpr FaultAction fault_actions[] = {
    {"mute", "muted", [](Fault& fault, Instant) { return !std::exchange(fault.watch.muted, true); }},
    {"unmute", "unmuted", [](Fault& fault, Instant) { return std::exchange(fault.watch.muted, false); }},
    {"resolve", "resolved", [](Fault& fault, Instant now) { return set_fixed(fault, true, now); }},
    {"reopen", "reopened", [](Fault& fault, Instant now) { return set_fixed(fault, false, now); }},
    {"replay", "queued",
     [](Fault& fault, Instant) {
       fault.watch.next_try = Instant();
       return true;
     },
     "for a replay, in the dashboard"},
};

void perform(const Inquiry& inquiry, const FaultAction& action, const std::string& api,
             const std::string& id) {
  Store& store = inquiry.view.store();
  store.atomically(api, [&] {
    std::optional<Fault> fault = store.fault(api, id);
    if (!fault || !action.change(*fault, inquiry.now)) return;
    store.revise_fault(api, *fault);
    store.save_watch(api, id, fault->watch);
    store.history().add_event(api, {inquiry.now, event_kind::fault, id, action.event, action.remark});
  });
}

// The others stay together, also if it was this one that joined them.
void separate(ReviewNotes& notes, const std::string& id) {
  const std::vector<std::string> others = review::FaultGroups(notes.pairings).others_with(id);
  if (others.empty()) return;
  std::erase_if(notes.pairings, [&](const review::Pairing& pairing) {
    return pairing.same && (pairing.first == id || has(others, pairing.first));
  });
  for (const std::string& other : others) {
    const bool is_first = other == others.front();
    notes.pairings.push_back({others.front(), is_first ? id : other, !is_first});
  }
}

}  // namespace

Json fault_in_full(StoreView& view, const Target& target, const Fault& fault,
                   const review::FaultGroups& groups) {
  Json json = fault_as_json(fault, curl_options_for({fault}, view.last_run(target).curl));
  json.update({{"api", target.api},
               {"state", fault.state()},
               {"muted", fault.watch.muted},
               {"since", time_as_json(open_since(fault))},
               {"first_seen", time_as_json(fault.first_seen)},
               {"last_seen", time_as_json(fault.last_seen)},
               {"regressions", fault.watch.regressions},
               {"tries", fault.tries},
               {"repeats", fault.repeats},
               {"same_cause", groups.others_with(fault.id)}});
  return json;
}

Json list_faults(const Inquiry& inquiry) {
  Store& store = inquiry.view.store();
  const std::vector<Target> targets = inquiry.apis();
  std::map<std::string, review::FaultGroups> groups;
  std::vector<ListedFault> faults;
  std::set<std::string> checks;
  for (const Target& target : targets) {
    const auto& own =
        groups.try_emplace(target.api, inquiry.view.review_notes(target.api).pairings).first->second;
    for (Fault& head : store.fault_heads(target.api)) {
      checks.insert(head.check);
      if (is_wanted_fault(inquiry, head)) faults.push_back({&target, &own, std::move(head)});
    }
  }
  std::ranges::stable_sort(faults, std::greater(), urgency_of);
  if (inquiry.text("fold") == "true") {
    std::set<std::pair<const Target*, std::string>> shown;
    std::erase_if(faults, [&](const ListedFault& one) {
      return !shown.emplace(one.target, one.groups->group_of(one.head.id)).second;
    });
  }
  Json page = inquiry.page("faults", faults, [&](const ListedFault& one) {
    const Fault fault = store.fault(one.target->api, one.head.id).value_or(one.head);
    return fault_in_full(inquiry.view, *one.target, fault, *one.groups);
  });
  page["checks"] = checks;
  return page;
}

Json get_fault(const Inquiry& inquiry) {
  const auto [target, fault] = find_fault(inquiry);
  const review::FaultGroups groups(inquiry.view.review_notes(target.api).pairings);
  const auto check = std::ranges::find(all_checks(), fault.check, &Check::name);
  Json json = fault_in_full(inquiry.view, target, fault, groups);
  json.update({{"check_summary", check == all_checks().end() ? "" : check->summary},
               {"can_replay", has_running_tester(inquiry.view.store(), target.api)},
               {"replay_command", replay_command(inquiry.view.location(), fault.id)}});
  return json;
}

Json act_on_fault(const Inquiry& inquiry) {
  const std::string api = find_fault(inquiry).first.api;
  const std::string id = inquiry.text("id");
  if (inquiry.text("action") == "separate") {
    inquiry.view.revise_review_notes(api, [&](ReviewNotes& notes) { separate(notes, id); });
    return get_fault(inquiry);
  }
  const auto* action = std::ranges::find(fault_actions, inquiry.text("action"), &FaultAction::name);
  if (action == std::end(fault_actions)) throw not_found("action", inquiry.text("action"));
  std::vector<std::string> ids = review::FaultGroups(inquiry.view.review_notes(api).pairings).others_with(id);
  ids.push_back(id);
  for (const std::string& one : ids) perform(inquiry, *action, api, one);
  return get_fault(inquiry);
}

}  // namespace unrest::dashboard
