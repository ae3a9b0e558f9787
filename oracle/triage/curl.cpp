#include "oracle/triage/curl.hpp"

#include <fmt/format.h>

#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

// Linux refuses a single argument past 128 KB. A shell's own printf has no such limit.
constexpr std::size_t longest_argument = 100'000;

std::string single_quoted(std::string_view text) {
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

std::string printf_format(std::string_view bytes) {
  std::string format;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = byte >= ' ' && byte < 0x7f && c != '\\' && c != '%' && (c != '-' || !format.empty());
    format += plain       ? std::string(1, c)
              : c == '\n' ? "\\n"
              : c == '\r' ? "\\r"
                          : fmt::format("\\{:03o}", byte);
  }
  return format;
}

class CurlWriter {
 public:
  explicit CurlWriter(CurlOptions options) : options_(std::move(options)) {}

  std::string command(const Step& step, bool last) {
    const bool by_header = !step.captures.empty() && step.captures.front().pointer.empty();
    std::string line = curl(step.request, last || by_header       ? "-si"
                                          : step.captures.empty() ? "-so /dev/null"
                                                                  : "-s");
    if (last || step.captures.empty()) return line;
    const bool several = step.captures.size() > 1;
    std::string assignments = several ? "ANSWER=$(" + line + ")" : "";
    for (const Capture& capture : step.captures) {
      assignments += fmt::format("{}{}=$({} | {})", several ? "; " : "", capture.variable,
                                 several ? "printf %s \"$ANSWER\"" : line, extractor(capture));
      options_.variables.push_back(capture.variable);
      if (!capture.pointer.empty() && percent_encode(capture.value) != capture.value) {
        assignments += fmt::format(R"(; {0}_URI=$(jq -rn --arg id "${0}" '$id|@uri'))", capture.variable);
        options_.variables.push_back(capture.variable + "_URI");
        escaped_.push_back(capture.variable);
      }
    }
    return assignments;
  }

 private:
  static std::string extractor(const Capture& capture) {
    if (capture.pointer.empty()) return R"(tr -d '\r' | sed -n 's|^[Ll]ocation:.*/\([^/][^/]*\)/*$|\1|p')";
    std::string filter;
    for (const std::string& step : pointer_steps(capture.pointer == "/" ? "" : capture.pointer)) {
      const bool word = !step.empty() && !is_digit(step[0]) &&
                        std::ranges::all_of(step, [](char c) { return is_alphanumeric(c) || c == '_'; });
      filter += word ? "." + step : "[" + (parse_integer(step) ? step : printable(json_text(step))) + "]";
    }
    return "jq -r " + single_quoted(filter.starts_with('.') ? filter : "." + filter);
  }

  // Text and variables in turn, starting and ending with text. Only known variables count, so that a
  // generated "${HOME}" stays text.
  std::vector<std::string> split_at_variables(std::string_view text) const {
    std::vector<std::string> pieces(1);
    while (!text.empty()) {
      const std::string_view name = text.starts_with("${") ? cut(text.substr(2, 200), "}").first : "";
      if (!name.empty() && has(options_.variables, name)) {
        pieces.insert(pieces.end(), {std::string(name), ""});
        text.remove_prefix(std::min(text.size(), name.size() + 3));
      } else {
        pieces.back() += text.front();
        text.remove_prefix(1);
      }
    }
    return pieces;
  }

  std::string printf_command(std::string_view bytes) const {
    const std::vector<std::string> pieces = split_at_variables(bytes);
    std::string format;
    std::string arguments;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      format += i % 2 == 0 ? printf_format(pieces[i]) : "%s";
      if (i % 2 != 0) arguments += " \"$" + pieces[i] + "\"";
    }
    return "printf " + single_quoted(format) + arguments;
  }

  std::string word(std::string_view text) const {
    if (printable(text) != text) return "\"$(" + printf_command(text) + ")\"";
    const std::vector<std::string> pieces = split_at_variables(text);
    if (pieces.size() == 1) return single_quoted(text);
    const bool tame = std::ranges::none_of(
        pieces, [](const std::string& piece) { return piece.find_first_of("\"$`\\!") != std::string::npos; });
    std::string quoted;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (i % 2 == 0) {
        quoted += tame || pieces[i].empty() ? pieces[i] : single_quoted(pieces[i]);
      } else {
        const std::string& next = pieces[i + 1];
        const bool runs_on =
            tame && !next.empty() && (is_alphanumeric(next[0]) || has(std::string_view("_[:"), next[0]));
        quoted += runs_on ? "${" + pieces[i] + "}" : tame ? "$" + pieces[i] : "\"$" + pieces[i] + "\"";
      }
    }
    return tame ? "\"" + quoted + "\"" : quoted;
  }

  std::string curl(const Request& request, std::string_view output) const {
    std::string line = "curl " + std::string(output);
    for (const std::string& flag : options_.flags) line += " " + (flag.starts_with("--") ? flag : word(flag));
    if (request.method == "HEAD") {
      line += " --head";
    } else if (request.method != "GET" || request.body) {
      line += " -X " + (std::ranges::all_of(request.method, is_upper) ? request.method
                                                                      : single_quoted(request.method));
    }
    if (contains_any(request.url, {"[", "]"})) line += " --globoff";
    if (contains_any(request.url, {"/.", "/%2E"})) line += " --path-as-is";
    std::string url = request.url;
    for (const std::string& variable : escaped_)
      url = replace_all(url, "${" + variable + "}", "${" + variable + "_URI}");
    line += " " + word(url);
    for (const auto& [name, value] : request.headers) {
      if (name != "Accept" || value != "*/*")
        line += " -H " + word(value.empty() ? name + ";" : name + ": " + value);
    }
    if (!request.body)
      return line + (is_one_of(request.method, {"POST", "PUT", "PATCH"}) ? " -H 'Content-Length: 0'" : "");
    if (request.headers.find("Content-Type") == nullptr) line += " -H 'Content-Type:'";
    const std::string& body = *request.body;
    if (printable(body) == body && body.size() < longest_argument) return line + " --data-raw " + word(body);
    return printf_command(body) + " | " + line + " --data-binary @-";
  }

  CurlOptions options_;
  std::vector<std::string> escaped_;  // captures that a URL cannot take as they are
};

}  // namespace

std::string curl_line(const std::vector<Step>& steps, const CurlOptions& options) {
  CurlWriter writer(options);
  std::vector<std::string> commands;
  commands.reserve(steps.size());
  for (const Step& step : steps) commands.push_back(writer.command(step, &step == &steps.back()));
  return join(commands, "; ");
}

}  // namespace unrest
