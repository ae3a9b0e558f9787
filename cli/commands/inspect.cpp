#include <fmt/format.h>

#include "bots/reporter/json_report.hpp"
#include "cli/commands/commands.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/selection.hpp"
#include "cli/terminal/dependencies.hpp"
#include "cli/terminal/terminal.hpp"
#include "core/text/text.hpp"
#include "specs/resources/model.hpp"

namespace unrest {
namespace {

std::vector<std::string> names_of(const std::vector<const Operation*>& operations) {
  std::vector<std::string> names;
  for (const Operation* operation : operations) {
    if (operation != nullptr) names.push_back(operation->name);
  }
  return names;
}

std::vector<std::pair<std::string, std::vector<std::string>>> roles_of(const Kind& kind) {
  return {{"created_by", names_of(kind.creators)},
          {"listed_by", names_of(kind.listers)},
          {"read_by", names_of({kind.reader})},
          {"deleted_by", names_of({kind.deleter})}};
}

std::string version_of(const Api& api) {
  return fmt::format("{}.{}", api.version() / 10, api.version() % 10);
}

Json inspection_as_json(Api& api, const ResourceModel& model) {
  Json json = {{"title", api.title()},
               {"openapi", version_of(api)},
               {"operations", Json::array()},
               {"resources", Json::array()},
               {"problems", problems_as_json(api.problems())}};
  for (const Heading& heading : api.headings()) {
    const Result<Operation>& operation = api.operation(heading.index);
    json["operations"].push_back({{"operation", heading.name},
                                  {"testable", static_cast<bool>(operation)},
                                  {"dependencies", operation ? dependencies_as_json(*operation) : Json()},
                                  {"id", heading.id.empty() ? Json() : Json(heading.id)},
                                  {"tags", heading.tags}});
  }
  for (const Kind& kind : model.kinds()) {
    Json& resource = json["resources"].emplace_back(
        Json{{"path", kind.path}, {"parent", kind.parent != nullptr ? Json(kind.parent->path) : Json()}});
    for (const auto& [role, names] : roles_of(kind)) resource[role] = names;
  }
  return json;
}

void print_inspection(Api& api, const ResourceModel& model) {
  Terminal terminal;
  terminal.add(api.title().empty() ? api.location() : api.title(), Tone::strong)
      .line(fmt::format(": OpenAPI {}, {}, {}", version_of(api), counted(api.headings().size(), "operation"),
                        counted(api.problems().size(), "problem")));
  const auto heading_line = [&](bool needed, std::string_view text) {
    if (!needed) return;
    terminal.line();
    terminal.line(text, Tone::strong);
  };
  heading_line(!api.headings().empty(), "Operations");
  for (const Heading& heading : api.headings()) {
    terminal.add("  " + heading.name)
        .add(heading.id.empty() ? "" : "  " + heading.id, Tone::faint)
        .line(api.operation(heading.index) ? "" : "  cannot be read", Tone::bad);
  }
  heading_line(!model.kinds().empty(), "Resources");
  for (const Kind& kind : model.kinds()) {
    terminal.add("  " + kind.path)
        .line(kind.parent != nullptr ? "  under " + kind.parent->path : "", Tone::faint);
    for (const auto& [role, names] : roles_of(kind)) {
      if (!names.empty())
        terminal.add(fmt::format("    {:12}", replace_all(role, "_", " ")), Tone::faint)
            .line(shorten(join(names, ", "), 200));
    }
  }
  std::vector<const Operation*> ruled;
  for (const Heading& heading : api.headings()) {
    const Result<Operation>& operation = api.operation(heading.index);
    if (operation && !operation->dependencies.empty()) ruled.push_back(&*operation);
  }
  heading_line(!ruled.empty(), "Dependencies");
  for (const Operation* operation : ruled) print_dependencies(terminal, *operation);
  heading_line(!api.problems().empty(), "Problems");
  for (const Problem& problem : api.problems()) terminal.line("  " + problem.text());
}

}  // namespace

int run_inspect(const Options& options) {
  Settings settings = read_settings(options);
  EventLoop loop;
  Document document(options, settings, loop);
  Api& api = document.api();
  const ResourceModel model(compile_operations(api, select_operations(api, options, {})));
  if (options.json) {
    print_raw(json_text(inspection_as_json(api, model), 2) + "\n");
  } else {
    print_inspection(api, model);
  }
  return exit_status::passed;
}

}  // namespace unrest
