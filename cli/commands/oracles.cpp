
#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/setup/input_file.hpp"
#include "cli/setup/oracle_files.hpp"
#include "cli/setup/recordings.hpp"
#include "cli/terminal/terminal.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "store/location.hpp"

namespace unrest {
namespace {

constexpr std::size_t shortest_id = 4;

// The oracles under review, and where they came from: a file, or else the store.
class Shelf {
 public:
  Shelf(Options options, std::string path) : path_(std::move(path)) {
    if (!path_.empty() && (is_postgres_url(path_) || InputFile(path_).starts_with(sqlite_signature)))
      options.store = std::exchange(path_, "");
    if (!path_.empty()) {
      file_ = load_oracle_file(path_);
      return;
    }
    const std::string location = store_location(options);
    if (!store_exists(location))
      throw Fatal(
          {store_name(location), "there is no store", "run unrest fuzz first, or pass --oracles FILE"});
    store_ = open_store(location);
    api_ = stored_api(*store_, location, options.stored_api);
    file_.oracles = store_->oracles(api_);
  }

  std::vector<Oracle>& oracles() { return file_.oracles; }

  void save(const std::vector<Oracle>& judged) {
    if (store_ != nullptr) return store_->save_verdicts(api_, judged);
    save_oracle_file(path_, file_);
  }

 private:
  std::string path_;
  OracleFile file_;
  std::unique_ptr<Store> store_;
  std::string api_;
};

// What the command line asks for.
struct Review {
  explicit Review(const Options& options) {
    if (options.oracles.size() > 1) throw Fatal({"--oracles", "only one file can be reviewed at a time"});
    if (!options.oracles.empty()) path = options.oracles.front();
    if (options.action != "list") {
      if (!is_one_of(options.action, {"confirm", "reject"}))
        throw Fatal({"", "oracles needs something to do",
                     suggest_name(options.action, {"list", "confirm", "reject"})});
      verdict = options.action == "confirm" ? OracleState::confirmed : OracleState::rejected;
    }
    for (const std::string& word : options.arguments) {
      const bool is_id = word.find_first_not_of("0123456789abcdef") == std::string::npos;
      (is_id || !path.empty() ? ids.emplace_back() : path) = word;
    }
    for (const std::string& name : options.states) {
      const auto state = parse_oracle_state(name);
      if (!state)
        throw Fatal({"--state", "\"" + name + "\" is not a state",
                     suggest_name(name, {oracle_state_names.begin(), oracle_state_names.end()})});
      states.push_back(*state);
    }
    if (verdict && ids.empty() && states.empty() && options.operations.empty())
      throw Fatal({"", "no oracle was named", "give ids from unrest oracles list, --operation or --state"});
    // A sweep over an operation does not undo what a person decided.
    if (verdict && ids.empty() && states.empty()) states = {OracleState::candidate, OracleState::trusted};
  }

  std::string path;
  std::optional<OracleState> verdict;
  std::vector<std::string> ids;
  std::vector<OracleState> states;
};

void require_known(const std::vector<Oracle>& oracles, const Review& review, const Options& options) {
  for (const std::string& id : review.ids) {
    const auto count = std::ranges::count_if(
        oracles, [&](const Oracle& oracle) { return oracle_id(oracle).starts_with(id); });
    if (count == 0)
      throw Fatal({"", "no oracle has the id " + id,
                   "unrest oracles list shows them; one from a file needs --oracles FILE"});
    if (count > 1 || id.size() < shortest_id)
      throw Fatal({"", "\"" + id + "\" is too little of an id", "give all of it"});
  }
  std::vector<std::string> names;
  for (const Oracle& oracle : oracles) {
    if (names.empty() || names.back() != oracle.operation) add_once(names, oracle.operation);
  }
  for (const std::string& name : options.operations) {
    if (!has(names, name))
      throw Fatal(
          {"--operation", "no oracle is about \"" + name + "\"", shorten(suggest_name(name, names), 300)});
  }
}

bool is_chosen(const Oracle& oracle, const Review& review, const Options& options) {
  const auto names_it = [&](const std::string& id) { return oracle_id(oracle).starts_with(id); };
  return (review.ids.empty() || std::ranges::any_of(review.ids, names_it)) &&
         (review.states.empty() || has(review.states, oracle.state)) &&
         (options.operations.empty() || has(options.operations, oracle.operation));
}

void print_oracles(Terminal& terminal, const std::vector<Oracle>& oracles) {
  std::string heading;
  for (const Oracle& oracle : oracles) {
    const std::string group = oracle.operation + "  " + status_text(oracle);
    if (std::exchange(heading, group) != group) terminal.line(group, Tone::strong);
    terminal.add("  " + oracle_id(oracle), Tone::faint)
        .add(fmt::format("  {:9}  ", name_of(oracle.state)), is_enforced(oracle) ? Tone::good : Tone::faint)
        .add(replace_all(oracle.expression, "\n", " "))
        .line(oracle.support == 0 ? "" : "  (" + counted(oracle.support, "request") + ")", Tone::faint);
  }
}

}  // namespace

int run_oracles(const Options& options) {
  const Review review(options);
  Shelf shelf(options, review.path);
  require_known(shelf.oracles(), review, options);
  std::vector<Oracle> chosen;
  for (Oracle& oracle : shelf.oracles()) {
    if (!is_chosen(oracle, review, options)) continue;
    oracle.state = review.verdict.value_or(oracle.state);
    chosen.push_back(oracle);
  }
  if (review.verdict && !chosen.empty()) shelf.save(chosen);

  if (options.json) {
    Json list = Json::array();
    for (const Oracle& oracle : chosen) list.push_back(oracle_as_json(oracle));
    print_raw(json_text({{"oracles", std::move(list)}}, 2) + "\n");
    return exit_status::passed;
  }
  Terminal terminal(options.no_color);
  print_oracles(terminal, chosen);
  terminal.line(chosen.empty() ? "No oracles."
                               : counted(chosen.size(), "oracle") + ": " + count_by_state(chosen) + ".");
  return exit_status::passed;
}

}  // namespace unrest
