#include <filesystem>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/setup/document.hpp"
#include "cli/setup/files.hpp"
#include "cli/terminal/summary.hpp"
#include "config/starter.hpp"
#include "core/http/url.hpp"
#include "specs/api/servers.hpp"

namespace unrest {
namespace {

// Also a link that leads nowhere, which writing would follow.
bool is_taken(const std::filesystem::path& path) {
  std::error_code error;
  return exists(symlink_status(path, error));
}

// Paths in the file start at its folder.
std::string as_seen_from(const std::filesystem::path& folder, const std::string& document) {
  if (is_http_url(document) || folder.empty()) return document;
  std::error_code error;
  const std::filesystem::path relative =
      proximate(absolute(std::filesystem::path(document)), absolute(folder), error);
  return error ? document : relative.string();
}

}  // namespace

int run_init(const Options& given) {
  if (given.print_schema) {
    print_raw(config_schema());
    return exit_status::passed;
  }
  const std::filesystem::path path = given.output.empty() ? "unrest.yaml" : given.output;
  if (is_taken(path))
    throw Fatal({path.string(), "the file exists already", "edit it, or pass -o with another path"});
  Options options = given;
  options.ignore_config = true;
  Settings settings = read_settings(options);
  EventLoop loop;
  Document document(options, settings, loop);
  const Api& api = document.api();

  const Result<std::string> usual_url = default_base_url(api.location(), api.servers());
  const std::string url = !settings.api.url.empty() ? settings.api.url : usual_url ? *usual_url : "";
  const std::string text = starter_config(api, as_seen_from(path.parent_path(), api.location()), url);
  if (const auto problem = write_file(path.string(), text)) throw Fatal(*problem);
  const std::filesystem::path schema = path.parent_path() / config_schema_file;
  if (const auto problem = is_taken(schema) ? std::nullopt : write_file(schema.string(), config_schema()))
    throw Fatal(*problem);

  Terminal terminal;
  terminal.line(fmt::format("Wrote {}. Editors check it against {}.", path.string(), schema.string()));
  std::vector<std::string> steps;
  if (url.empty()) steps.emplace_back("set `url` in it to a server that you may test");
  if (!api.security_schemes().empty()) steps.emplace_back("set `auth` in it");
  steps.push_back(
      fmt::format("unrest fuzz{} --dry-run", given.output.empty() ? "" : " --config " + given.output));
  print_next_steps(terminal, steps);
  return exit_status::passed;
}

}  // namespace unrest
