#include "dashboard/api/trial.hpp"

#include <ranges>

#include "bots/reporter/json_report.hpp"
#include "core/json/pointer.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "oracle/expression/predicate.hpp"
#include "oracle/relations/relation.hpp"
#include "oracle/traffic/traffic.hpp"

namespace unrest::dashboard {
namespace {

constexpr std::size_t most_exhibits = 3;  // of each kind
constexpr std::size_t longest_exhibit = 50'000;
// The server has one thread, so the older samples are left out once this much was read or spent.
constexpr std::size_t most_bytes_tried = 4 << 20;
constexpr Duration longest_trial = std::chrono::seconds(1);

void find_pointers(const Json& value, const std::string& pointer, const std::vector<const Json*>& sought,
                   std::vector<std::string>& found) {
  if (has(sought, &value)) found.push_back(pointer);
  for (const auto& [name, inner] : members_of(value))
    find_pointers(inner, pointer_to(pointer, name), sought, found);
  for (std::size_t index = 0; const Json& item : elements_of(value))
    find_pointers(item, pointer_to(pointer, index++), sought, found);
}

// Nearly anything holds for such an answer, so it makes a poor example.
bool has_empty_list(const Json& answer) {
  const auto is_empty_list = [](const Json& value) { return value.is_array() && value.empty(); };
  return is_empty_list(answer) ||
         (answer.is_object() && std::any_of(answer.begin(), answer.end(), is_empty_list));
}

class Trial {
 public:
  explicit Trial(Predicate predicate) : predicate_(std::move(predicate)) {}

  // Says whether it is worth going on.
  bool take(const Record& record) {
    // What was masked is not what the API said.
    const bool is_masked = contains(record.response.body, "${") && predicate_.uses("response");
    const Call call = make_call(*record.operation, record.values, record.response,
                                parse_answer(record.response).value.value_or(nullptr));
    const Truth truth = is_masked ? Truth::unknown : predicate_.judge(call);
    ++counts_[truth];
    std::vector<Json>& examples = has_empty_list(call.response) ? idle_examples_ : examples_;
    if (truth == Truth::holds && examples.size() < most_exhibits)
      examples.push_back(exhibit(record, call, {}));
    if (truth == Truth::broken && counterexamples_.size() < most_exhibits)
      counterexamples_.push_back(exhibit(record, call, predicate_.explain(call)));
    return truth != Truth::too_costly;
  }

  Json result() {
    Json json = {{"held", counts_[Truth::holds]},
                 {"broken", counts_[Truth::broken]},
                 {"unknown", counts_[Truth::unknown]},
                 {"examples", examples_.empty() ? idle_examples_ : examples_},
                 {"counterexamples", counterexamples_}};
    if (counts_[Truth::too_costly] > 0) json["obstacle"] = "it takes too many steps on one of the answers";
    return json;
  }

 private:
  static Json exhibit(const Record& record, const Call& call, const Violation& violation) {
    std::vector<std::string> marks;
    if (!violation.suspects.empty()) find_pointers(call.response, "", violation.suspects, marks);
    return {{"request", request_as_json(record.request)},
            {"status", record.response.status},
            {"headers", call.headers},
            {"answer", first_characters(record.response.body, longest_exhibit)},
            {"message", violation.message},
            {"marks", marks}};
  }

  Predicate predicate_;
  std::map<Truth, std::uint64_t> counts_;
  std::vector<Json> examples_;
  std::vector<Json> idle_examples_;
  std::vector<Json> counterexamples_;
};

Json run_trial(StoreView& view, const std::string& api, const Oracle& oracle) {
  if (is_relation_expression(oracle.expression))
    return {{"obstacle", "a relation compares several answers, so only a running tester can try it"}};
  const Result<Predicate> predicate = Predicate::parse(oracle.expression);
  if (!predicate) return {{"obstacle", predicate.problem().text()}};
  Api* document = view.document(api);
  if (document == nullptr)
    return {{"obstacle", "the store lacks the API's document; the next run of fuzz or monitor saves it"}};

  const Router router(*document);
  Trial trial(*predicate);
  std::vector<KeptExchange> samples = view.store().samples(api, oracle.operation);
  const auto deadline = std::chrono::steady_clock::now() + longest_trial;
  std::size_t bytes = 0;
  for (KeptExchange& kept : samples | std::views::reverse) {
    if (oracle.status == 0 ? kept.status / 100 != 2 : kept.status != oracle.status) continue;
    bytes += kept.body.size();
    const Record record = make_record(
        router, std::move(kept.request),
        {.status = kept.status, .headers = std::move(kept.headers), .body = std::move(kept.body)});
    if (record.operation == nullptr) continue;
    if (!trial.take(record) || bytes > most_bytes_tried || std::chrono::steady_clock::now() > deadline) break;
  }
  return trial.result();
}

}  // namespace

Json try_on_samples(StoreView& view, const std::string& api, const Oracle& oracle) {
  Json trial = {{"held", 0},
                {"broken", 0},
                {"unknown", 0},
                {"examples", Json::array()},
                {"counterexamples", Json::array()},
                {"obstacle", nullptr}};
  trial.update(run_trial(view, api, oracle));
  return trial;
}

}  // namespace unrest::dashboard
