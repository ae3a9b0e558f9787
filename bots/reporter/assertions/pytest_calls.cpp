#include "bots/reporter/assertions/pytest_calls.hpp"

#include <fmt/format.h>

#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"

namespace unrest {

namespace embedded {
std::string_view pytest_calls();
}

namespace {

// In ASCII. A stray byte becomes the surrogate that Python's "surrogateescape" turns back into it.
std::string python_string(std::string_view text) {
  const char32_t quote = has(text, '"') ? '\'' : '"';
  std::string literal(1, static_cast<char>(quote));
  for (std::size_t at = 0; at < text.size();) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const auto code = static_cast<unsigned>(next_character(text, at).value_or(0xdc00 + byte));
    if (code == quote || code == '\\') literal += '\\';
    literal += code >= ' ' && code <= '~' ? std::string(1, static_cast<char>(code))
               : code == '\n'             ? "\\n"
               : code <= 0xffff           ? fmt::format("\\u{:04x}", code)
                                          : fmt::format("\\U{:08x}", code);
  }
  return literal + static_cast<char>(quote);
}

std::string python_words(std::string_view text) {
  std::string name = join(words_of(text), "_");
  std::erase_if(name, [](char c) { return !is_alphanumeric(c) && c != '_'; });
  return name;
}

// Whatever host a request went to, its test goes only to the base URL's.
std::string python_request(const Request& request, const std::string& base_url) {
  const bool under_base = request.url.starts_with(base_url + "/");
  const auto url = parse_url(request.url);
  std::vector<std::string> headers;
  for (const auto& [name, value] : request.headers) {
    // Those of a recording would no longer be true.
    if (!is_one_of(lower(name), {"host", "content-length", "accept-encoding", "transfer-encoding"}))
      headers.push_back(python_string(name) + ": " + python_string(value));
  }
  return fmt::format("    api.send({}, {}, {{{}}}{}{})\n", python_string(request.method),
                     python_string(under_base ? request.url.substr(base_url.size())
                                   : url      ? url->target()
                                              : "/"),
                     join(headers, ", "), request.body ? ", " + python_string(*request.body) : "",
                     under_base ? "" : ", base=ORIGIN");
}

std::string python_steps(std::string_view pointer) {
  std::vector<std::string> steps = pointer_steps(pointer == "/" ? "" : pointer);
  for (std::string& step : steps) step = python_string(step);
  return "[" + join(steps, ", ") + "]";
}

std::string python_capture(const Capture& capture) {
  return fmt::format("    api.keep({}, {})\n", python_string(capture.variable),
                     capture.pointer.empty() ? "None" : python_steps(capture.pointer));
}

struct PythonTest {
  std::string name;
  std::string about;
  std::string excuse;
  std::string verdict;  // a statement
};

std::string python_test(const PythonTest& test, const std::vector<Step>& steps, const std::string& base_url) {
  std::string text = "\n\n";
  if (std::ranges::any_of(steps, [](const Step& step) { return !is_read_method(step.request.method); }))
    text += "@writes\n";
  if (!test.excuse.empty())
    text += fmt::format("@pytest.mark.xfail(reason={})\n", python_string(test.excuse));
  text += fmt::format("def test_{}(api: Client) -> None:\n", test.name);
  // From Python 3.13 on, a docstring cannot hold a surrogate.
  if (!test.about.empty()) text += "    " + python_string(printable(test.about)) + "\n";
  for (const Step& step : steps) {
    text += python_request(step.request, base_url);
    for (const Capture& capture : step.captures) text += python_capture(capture);
  }
  return text + "    " + test.verdict + "\n";
}

// What follows a field's pointer in a fault's message, and the state that the field was in.
constexpr std::pair<std::string_view, std::string_view> field_states[] = {
    {" is required but missing", "missing"}, {" is null, not", "null"}, {", which is write-only", "present"}};

// What holds once the fault is mended.
std::string python_verdict(const Fault& fault) {
  if (is_one_of(fault.check, {"server_error", "no_answer"})) return "assert api.status < 500";
  if (is_one_of(fault.check, {"undocumented_status", "invalid_accepted", "dependency_not_enforced",
                              "valid_refused", "undeclared_method", "created_not_found",
                              "readable_after_delete", "auth_not_enforced", "object_access"}))
    return fmt::format("assert api.status != {}", fault.status);
  if (fault.check == "unparsable_body" && contains(fault.message, "not JSON"))
    return "assert parsed(api.text) is not None";
  for (const auto& [words, state] : field_states) {
    const std::string_view before = cut(fault.message, words).first;
    if (is_one_of(fault.check, {"response_schema", "write_only_exposed"}) && before != fault.message &&
        contains(before, " /"))
      return fmt::format("api.field_is_not({}, {})", python_string(state),
                         python_steps(before.substr(before.find(" /") + 1)));
  }
  const bool shows_in_body =
      !is_one_of(fault.check, {"slow_answer", "content_type", "response_headers", "relation"});
  return fmt::format("api.judge({}, {}{})", python_string(fault.id), fault.status,
                     shows_in_body ? ", " + python_string(fault.answer) : "");
}

}  // namespace

std::string write_pytest_calls(const Report& report) {
  const std::string_view program =
      cut(cut(embedded::pytest_calls(), "from pytest_module import").second, "\n").second;
  std::string text = "\n" + std::string(program);
  for (const Fault& fault : report.faults) {
    text += python_test(
        {"fault_" + python_words(fault.check) + "_" + replace_all(python_words(fault.id), "_", ""),
         fault.operations.front() + ": " + fault.message, report.excuse_of(fault), python_verdict(fault)},
        fault.steps, report.base_url);
  }
  std::size_t number = 0;
  for (const CoveringCall& call : report.covering_calls) {
    text += python_test({.name = fmt::format("coverage_{}_{}", ++number, python_words(call.operation)),
                         .verdict = fmt::format("api.expect({})", call.status)},
                        call.steps, report.base_url);
  }
  return text;
}

}  // namespace unrest
