#include "core/text/text.hpp"
#include "dashboard/api/routes/routes.hpp"
#include "store/snapshots.hpp"

namespace unrest::dashboard {
namespace {

struct ListedOperation {
  std::string api;
  Cell cell;
  std::uint64_t invariants = 0;
  double weight = 1;
};

// With those that were never tested.
std::vector<ListedOperation> operations_of(StoreView& view, const Target& target) {
  std::map<std::string, ListedOperation> by_name;
  for (Cell& cell : view.store().history().cells(target.api, {Feature::operation}))
    by_name[cell.operation].cell = cell;
  for (const std::string& name : view.operations(target)) by_name[name];
  for (const review::OracleQuestion& question : view.oracles(target.api))
    by_name[question.oracle.operation].invariants += question.oracle.state == OracleState::rejected ? 0 : 1;

  const Steering steering = load_steering(view.store(), target.api);
  std::vector<ListedOperation> operations;
  for (auto& [name, listed] : by_name) {
    listed.api = target.api;
    listed.cell.operation = name;
    listed.weight = steering.weight_of(name);
    operations.push_back(std::move(listed));
  }
  std::ranges::stable_sort(operations, {},
                           [](const ListedOperation& one) { return cut(one.cell.operation, " ").second; });
  return operations;
}

double weight_from(const Json& given, double otherwise) {
  return given.is_number() ? std::clamp(given.get<double>(), 0.0, Steering::greatest_weight) : otherwise;
}

Json steering_as_json(const std::string& api, const Steering& steering) {
  return {{"api", api},
          {"coverage", steering.coverage},
          {"faults", steering.faults},
          {"novelty", steering.novelty},
          {"operations", steering.operations}};
}

}  // namespace

Json list_operations(const Inquiry& inquiry) {
  std::vector<ListedOperation> operations;
  for (const Target& target : inquiry.apis()) {
    for (ListedOperation& listed : operations_of(inquiry.view, target)) {
      if (inquiry.finds({listed.cell.operation})) operations.push_back(std::move(listed));
    }
  }
  return inquiry.page("operations", operations, [](const ListedOperation& listed) {
    Json json = gains_as_json(listed.cell);
    json.update({{"api", listed.api},
                 {"operation", listed.cell.operation},
                 {"invariants", listed.invariants},
                 {"weight", listed.weight}});
    return json;
  });
}

Json get_steering(const Inquiry& inquiry) {
  const std::string api = inquiry.api().api;
  return steering_as_json(api, load_steering(inquiry.view.store(), api));
}

Json set_steering(const Inquiry& inquiry) {
  const Target target = inquiry.api_to_change();
  const Json& body = inquiry.body();
  std::set<std::string> known;
  for (const ListedOperation& listed : operations_of(inquiry.view, target))
    known.insert(listed.cell.operation);

  Store& store = inquiry.view.store();
  Steering steering;
  store.atomically(target.api, [&] {
    steering = load_steering(store, target.api);
    steering.coverage = weight_from(member(body, "coverage"), steering.coverage);
    steering.faults = weight_from(member(body, "faults"), steering.faults);
    steering.novelty = weight_from(member(body, "novelty"), steering.novelty);
    for (const auto& [name, weight] : members_of(member(body, "operations"))) {
      if (!known.contains(name) && !steering.operations.contains(name)) throw not_found("operation", name);
      steering.operations[name] = weight_from(weight, 1);
    }
    std::erase_if(steering.operations, [](const auto& weighed) { return weighed.second == 1; });
    save_steering(store, target.api, steering);
  });
  return steering_as_json(target.api, steering);
}

}  // namespace unrest::dashboard
