#include "oracle/coverage/meter.hpp"

#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "oracle/invariants/call.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_keys_a_kind = 5000;
constexpr std::size_t gaps_named_a_criterion = 10;
// The input may need company that a wish knows nothing of.
constexpr int tries_a_wish = 3;

std::string final_segment(std::string_view url) {
  std::string_view path = cut(url, "?").first;
  if (path.ends_with('/')) path.remove_suffix(1);
  return percent_decode(path.substr(path.rfind('/') + 1));
}

std::string criterion_name(Criterion criterion) {
  return std::string(criterion_table.at(row_of(criterion)).name);
}

std::string item_key(const Checklist& checklist, std::size_t item) {
  return criterion_name(checklist.criterion_of(item)) + " " + checklist.name_of(item);
}

std::string_view flow_verb(const Operation& operation) {
  if (operation.method == "GET") return "read";
  if (operation.method == "DELETE") return "delete";
  return is_one_of(operation.method, {"PUT", "PATCH"}) ? "update" : "";
}

}  // namespace

CoverageMeter::CoverageMeter(const ResourceModel& model) : model_(model) {
  for (const Operation* operation : model.operations()) entries_.emplace(operation->name, Entry{operation});
}

CoverageMeter::Entry* CoverageMeter::entry_of(const std::string& operation) {
  const auto found = entries_.find(operation);
  if (found == entries_.end()) return nullptr;
  Entry& entry = found->second;
  if (!entry.checklist) {
    entry.checklist.emplace(*entry.operation, list_flows(entry));
    entry.covered = entry.tried = std::vector<bool>(entry.checklist->size());
  }
  return &entry;
}

// Returns their names.
std::vector<std::string> CoverageMeter::list_flows(Entry& entry) const {
  std::vector<std::string> names;
  const Operation* operation = entry.operation;
  const Part& part = model_.part_of(*operation);
  const auto add_flow = [&](const Kind* kind, std::string_view verb) {
    if (kind == nullptr || kind->creators.empty() || verb.empty()) return;
    names.push_back("create " + kind->noun + ", then " + std::string(verb));
    entry.flows.push_back({kind, verb == "list"});
  };
  add_flow(part.on_item                   ? part.subject
           : part.is_addressed_by_query() ? part.addressed
                                          : nullptr,
           flow_verb(*operation));
  for (const Yield& yield : part.yields) {
    if (yield.evidence == Evidence::collection && has(yield.kind->listers, operation))
      add_flow(yield.kind, "list");
  }
  return names;
}

bool CoverageMeter::ends(const FlowEnd& flow, const Exchange& exchange) const {
  const auto created = created_.find(flow.kind);
  if (created == created_.end()) return false;
  const std::set<std::string>& keys = created->second;
  return flow.lists || keys.contains(final_segment(exchange.request.url)) ||
         std::ranges::any_of(split_query(cut(exchange.request.url, "?").second), [&](const NamedValue& pair) {
           return keys.contains(decode_query_text(pair.second));
         });
}

void CoverageMeter::note_creation(const Operation& operation, const Exchange& exchange) {
  for (const Yield& yield : model_.part_of(operation).yields) {
    if (!yield.creates) continue;
    std::set<std::string>& keys = created_[yield.kind];
    if (keys.size() > most_keys_a_kind) keys.clear();
    if (yield.evidence == Evidence::own_path) keys.insert(final_segment(exchange.request.url));
    if (const std::string* location = exchange.response.headers.find("Location"))
      keys.insert(final_segment(*location));
    // Either side may have chosen the key.
    for (const ParsedJson& body :
         {parse_answer(exchange.response), parse_json(exchange.request.body.value_or(""))}) {
      if (!body.value) continue;
      const Json& resource = *find_at(*body.value, single_resource(*body.value, yield.kind->noun));
      for (const KeyGuess& guess : guess_keys(*yield.kind, resource)) {
        for (const Json& key : guess.values) keys.insert(plain_text(key));
      }
    }
  }
}

Checklist::Indexes CoverageMeter::covered_by(const Exchange& exchange) {
  const Entry* entry = entry_of(exchange.operation);
  if (entry == nullptr || exchange.addendum != Addendum::none) return {};
  Checklist::Indexes covered = entry->checklist->outputs_of(exchange);
  if (!exchange.response.succeeded()) return covered;
  covered.merge(entry->checklist->inputs_of(exchange));
  for (std::size_t flow = 0; flow < entry->flows.size(); ++flow) {
    if (ends(entry->flows[flow], exchange)) covered.insert(entry->checklist->first_flow() + flow);
  }
  return covered;
}

void CoverageMeter::record(const Exchange& exchange) {
  Entry* entry = entry_of(exchange.operation);
  if (entry == nullptr || exchange.addendum != Addendum::none) return;
  entry->statuses.insert(exchange.response.status);
  for (const std::size_t index : covered_by(exchange)) entry->covered[index] = true;
  if (exchange.response.succeeded()) return note_creation(*entry->operation, exchange);
  for (const std::size_t index : entry->checklist->inputs_of(exchange)) entry->tried[index] = true;
}

Json CoverageMeter::memory() const {
  Json memory = Json::object();
  for (const auto& [operation, entry] : entries_) {
    if (entry.statuses.empty()) continue;
    Json& own = memory[operation] = {{"statuses", entry.statuses}};
    for (std::size_t item = 0; item < entry.checklist->size(); ++item) {
      const bool covered = entry.covered[item];
      if (covered || entry.tried[item]) own["items"][item_key(*entry.checklist, item)] = covered;
    }
  }
  return memory;
}

void CoverageMeter::recall(const Json& memory) {
  for (const auto& [operation, own] : members_of(memory)) {
    Entry* entry = entry_of(operation);
    if (entry == nullptr) continue;
    for (const Json& status : elements_of(member(own, "statuses"))) {
      if (status.is_number_integer()) entry->statuses.insert(status.get<int>());
    }
    for (std::size_t item = 0; item < entry->checklist->size(); ++item) {
      const Json& covered = member(member(own, "items"), item_key(*entry->checklist, item));
      if (!covered.is_null()) entry->tried[item] = true;
      if (covered == true) entry->covered[item] = true;
    }
  }
}

std::optional<Wish> CoverageMeter::next_wish(const Operation& operation) {
  Entry* entry = entry_of(operation.name);
  if (entry == nullptr) return std::nullopt;
  for (std::size_t item = Checklist::reached + 1; const Wish* wish = entry->checklist->wish_of(item);
       ++item) {
    if (entry->covered[item] || entry->wishes_made[item] == tries_a_wish) continue;
    ++entry->wishes_made[item];
    return *wish;
  }
  return std::nullopt;
}

std::string CoverageMeter::why_missing(const Entry& entry, std::size_t item) const {
  const auto answered = [&](const auto& test) { return std::ranges::any_of(entry.statuses, test); };
  if (entry.statuses.empty()) return "the operation was never sent";
  const std::string name = entry.checklist->name_of(item);
  switch (entry.checklist->criterion_of(item)) {
    case Criterion::status_classes:
    case Criterion::status_codes: return "no request got this answer";
    case Criterion::output_content_types:
    case Criterion::response_properties:
      return answered([&](int status) {
        const ResponseSpec* response = entry.operation->response_for(status);
        return response != nullptr && response->status == cut(name, " ").first;
      })
                 ? "no answer with this status had it"
                 : "no request got this status";
    default: break;
  }
  if (!answered([](int status) { return status / 100 == 2; })) return "no request succeeded";
  if (entry.checklist->wish_of(item) != nullptr)
    return entry.tried[item] ? "every request with it failed" : "no valid request had it";
  const bool created =
      std::ranges::any_of(entry.flows, [&](const FlowEnd& flow) { return created_.contains(flow.kind); });
  return created ? "it never succeeded on a resource that the run created"
                 : "the run created no such resource";
}

OperationCoverage CoverageMeter::result_of(const Entry& entry, bool path_reached,
                                           const std::string& left_out) const {
  OperationCoverage result{entry.operation->name};
  const auto reason_for = [&](std::size_t item) {
    return left_out.empty() ? why_missing(entry, item) : "left out: " + left_out;
  };
  result.shares.at(row_of(Criterion::paths)) = {path_reached ? 1U : 0U, 1};
  if (!path_reached && !entry.statuses.empty())
    result.gaps.push_back(
        {criterion_name(Criterion::paths), entry.operation->path, reason_for(Checklist::reached)});
  for (std::size_t item = 0; item < entry.checklist->size(); ++item) {
    const Criterion criterion = entry.checklist->criterion_of(item);
    Share& share = result.shares.at(row_of(criterion));
    ++share.total;
    share.covered += entry.covered[item] ? 1 : 0;
    if (entry.covered[item] || share.total - share.covered > gaps_named_a_criterion) continue;
    // Of an operation that was not sent, there is one thing to say.
    if (!entry.statuses.empty() || item == Checklist::reached)
      result.gaps.push_back({criterion_name(criterion), entry.checklist->name_of(item), reason_for(item)});
  }
  return result;
}

Coverage CoverageMeter::result(const std::map<std::string, std::string>& left_out) {
  std::map<std::string, bool> paths;
  for (const Operation* operation : model_.operations())
    paths[operation->path] |= entry_of(operation->name)->covered[Checklist::reached];
  Coverage coverage;
  for (const Operation* operation : model_.operations()) {
    const auto reason = left_out.find(operation->name);
    const OperationCoverage& own =
        coverage.operations.emplace_back(result_of(entries_.at(operation->name), paths[operation->path],
                                                   reason != left_out.end() ? reason->second : ""));
    for (std::size_t row = 0; row < own.shares.size(); ++row) {
      coverage.shares.at(row).covered += own.shares.at(row).covered;
      coverage.shares.at(row).total += own.shares.at(row).total;
    }
  }
  // Operations share their paths.
  coverage.shares.at(row_of(Criterion::paths)) = {
      static_cast<std::uint64_t>(std::ranges::count_if(paths, [](const auto& path) { return path.second; })),
      paths.size()};
  return coverage;
}

}  // namespace unrest
