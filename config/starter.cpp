#include "config/starter.hpp"

#include <fmt/format.h>

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {

namespace embedded {
std::string_view config_schema();
}

namespace {

constexpr std::size_t most_words_in_a_name = 3;

// On one line, and with no variable but those that stand for a masked secret.
std::string yaml_string(std::string_view text) {
  return json_text(replace_all(replace_all(printable(text), "${", "$${"), "$${UNREST_", "${UNREST_"));
}

std::string short_name_of(const Api& api) {
  std::vector<std::string> words = words_of(api.title());
  std::erase_if(words, [](const std::string& word) { return !std::ranges::all_of(word, is_alphanumeric); });
  words.resize(std::min(words.size(), most_words_in_a_name));
  const std::string name = join(words, "-");
  return name.empty() || !is_letter(name.front()) || name == "null" ? "api" : name;
}

std::string auth_lines(const Api& api) {
  std::vector<std::string> lines;
  for (const auto& [name, scheme] : api.security_schemes()) {
    using Kind = SecurityScheme::Kind;
    if (scheme.kind == Kind::basic) add_once(lines, R"({basic: "${API_USER}:${API_PASSWORD}"})");
    if (scheme.kind == Kind::bearer) add_once(lines, R"({bearer: "${API_TOKEN}"})");
    if (scheme.kind == Kind::api_key)
      lines.push_back("{schemes: {" + yaml_string(name) + R"(: "${API_KEY}"}})");
  }
  std::string text = lines.size() > 1
                         ? "    # Credentials: choose one. Secrets come from environment variables.\n"
                         : "    # Credentials. Secrets come from environment variables.\n";
  if (lines.empty()) return text + "    # headers: {Authorization: \"Bearer ${API_TOKEN}\"}\n";
  for (const std::string& line : lines) text += "    # auth: " + line + "\n";
  return text;
}

std::string operation_to_exclude(const Api& api) {
  const auto found = std::ranges::find(api.headings(), "DELETE", &Heading::method);
  if (found != api.headings().end()) return found->name;
  return api.headings().empty() ? "POST /reset" : api.headings().back().name;
}

}  // namespace

std::string_view config_schema() {
  return embedded::config_schema();
}

std::string starter_config(const Api& api, const std::string& spec, const std::string& url) {
  return fmt::format(R"(# yaml-language-server: $schema={}
version: 1
apis:
  {}:
    spec: {}
    {}

{}
    # What Unrest may change: none, own (what it creates and can delete), add or all.
    # writes: own
    # rate_limit: 20/s
    # exclude: [{}]

    # Faults that are known already do not fail a run.
    # baseline: unrest-baseline.json
    # ignore:
    #   - {{check: undocumented_status, reason: the document is being rewritten}}
)",
                     config_schema_file, short_name_of(api), yaml_string(spec),
                     url.empty() ? "# url: http://127.0.0.1:8080" : "url: " + yaml_string(url),
                     auth_lines(api), yaml_string(operation_to_exclude(api)));
}

}  // namespace unrest
