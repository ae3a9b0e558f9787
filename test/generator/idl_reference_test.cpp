#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/text/text.hpp"
#include "generator/constraints/analysis.hpp"
#include "generator/constraints/satisfy.hpp"
#include "specs/dependencies/reader.hpp"
#include "specs/wire/typing.hpp"
#include "test/specs/given_api.hpp"
#include "test/support/catch.hpp"

// The published IDL files, and the answers that IDLReasoner's own tests assert.
namespace unrest::idl_reference_test {

using Path = std::filesystem::path;

std::optional<Path> idl_folder() {
  const char* data = std::getenv("UNREST_REFERENCE_DATA");
  if (data != nullptr) return Path(data) / "dependencies" / "idl";
  WARN("Skipped: set UNREST_REFERENCE_DATA to the folder that holds dependencies/idl");
  return std::nullopt;
}

std::string content_of(const Path& file) {
  std::ostringstream content;
  content << std::ifstream(file).rdbuf();
  return content.str();
}

// Such a file has no operation to take its names from.
std::vector<Problem> mistakes_in(const Path& file) {
  const ParsedRules parsed =
      parse_rules({content_of(file), file.filename()},
                  [](const std::string& name) -> Result<std::string> { return "/query/" + name; });
  CHECK_FALSE(parsed.dependencies.empty());
  return parsed.errors;
}

class Reasoner {
 public:
  explicit Reasoner(const Operation& operation)
      : operation_(operation), analysis_(analyse_dependencies(operation)) {
    REQUIRE(operation.dependencies_complete);
    REQUIRE(analysis_.complete);
  }

  bool answer(const std::string& question, const std::string& argument) {
    if (question == "dead_parameter") return lists(analysis_.dead, argument);
    if (question == "false_optional") return lists(analysis_.false_optional, argument);
    if (question == "valid_spec")
      return analysis_.is_consistent() && analysis_.dead.empty() && analysis_.false_optional.empty();
    if (question == "valid_request") return is_valid(with_values({}, argument));
    if (question == "valid_partial_request") return can_be_completed(argument);
    REQUIRE(question == "dependency_violating_request_exists");
    Inputs inputs = maker_.make_inputs(operation_);
    return !operation_.dependencies.empty() && break_dependency(operation_, 0, inputs, maker_);
  }

 private:
  bool lists(const std::vector<InputFinding>& findings, const std::string& name) const {
    return std::ranges::find(findings, *resolve_idl_name(operation_, name), &InputFinding::pointer) !=
           findings.end();
  }

  Inputs with_values(Inputs inputs, const std::string& values) {
    const Json given = parse_json(values).value.value_or(nullptr);
    REQUIRE(given.is_object());
    pinned_.clear();
    for (const auto& [name, text] : members_of(given)) {
      const auto parameter = std::ranges::find(operation_.parameters, name, &Parameter::name);
      REQUIRE(parameter != operation_.parameters.end());
      inputs.set(*parameter, typed(text, Shape::of(parameter->schema)));
      pinned_.push_back(parameter->pointer());
    }
    return inputs;
  }

  bool is_valid(const Inputs& inputs) const {
    const Request request = encode_request(operation_, inputs, given::base_url);
    return judge_request(operation_, request, given::base_url).validity == Validity::valid;
  }

  bool can_be_completed(const std::string& values) {
    Inputs inputs = with_values(maker_.make_inputs(operation_), values);
    return satisfy_dependencies(operation_, inputs, maker_, pinned_) && is_valid(inputs);
  }

  const Operation& operation_;
  RuleAnalysis analysis_;
  Random random_{1};
  ValueMaker maker_{random_, Day(), fill::least};
  std::vector<std::string> pinned_;
};

TEST_CASE("IDLReasoner's answers are ours") {
  const auto folder = idl_folder();
  if (!folder) return;
  std::map<std::string, std::vector<std::vector<std::string>>> rows_by_document;
  for (const std::string& line :
       split(trim(cut(content_of(*folder / "reasoner/expected.tsv"), "\n").second), "\n"))
    rows_by_document[std::string(cut(line, "\t").first)].push_back(split(line, "\t"));
  int asked = 0;
  for (const auto& [file, rows] : rows_by_document) {
    Api api = given::document(content_of(*folder / "reasoner" / file));
    std::map<std::string, Reasoner> reasoners;
    for (const std::vector<std::string>& row : rows) {
      INFO(join(row, " "));
      const auto heading = std::ranges::find(api.headings(), row.at(1), &Heading::name);
      REQUIRE(heading != api.headings().end());
      Reasoner& reasoner = reasoners.try_emplace(row[1], *api.operation(heading->index)).first->second;
      CHECK(reasoner.answer(row.at(2), row.at(3)) == (row.at(4) == "true"));
      ++asked;
    }
  }
  CHECK(asked == 324);
}

TEST_CASE("The published IDL files parse, but for one missing parenthesis") {
  const auto folder = idl_folder();
  if (!folder) return;
  int files = 0;
  std::vector<Problem> mistakes;
  for (const auto& file : std::filesystem::directory_iterator(*folder / "real-world")) {
    std::ranges::copy(mistakes_in(file), std::back_inserter(mistakes));
    ++files;
  }
  CHECK(files == 36);
  REQUIRE(mistakes.size() == 1);
  CHECK_THAT(mistakes[0].text(), Catch::Contains("createPriceRule") &&
                                     Catch::Contains("at line 16, column 10") &&
                                     Catch::Contains("\"(\" is missing after ZeroOrOne"));
  for (const auto& file : std::filesystem::directory_iterator(*folder / "grammar"))
    CHECK(mistakes_in(file).empty());
}

}  // namespace unrest::idl_reference_test
