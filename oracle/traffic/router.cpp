#include "oracle/traffic/router.hpp"

#include "core/http/url.hpp"
#include "core/text/text.hpp"
#include "specs/api/path_template.hpp"
#include "specs/api/servers.hpp"

namespace unrest {
namespace {

// A gateway puts a few segments before an API's paths. More would fit strangers' URLs by chance.
constexpr int max_base_segments = 4;

std::string_view first_segment(std::string_view path) {
  return cut(cut(path, "/").second, "/").first;
}

// A literal segment beats a parameter, from the left; then more literal text beats less.
std::pair<std::vector<bool>, std::size_t> specificity(const Heading& heading) {
  std::vector<bool> literal;
  for (const std::string& segment : split(heading.path, "/")) literal.push_back(!has(segment, '{'));
  return {literal, path_outline(heading.path).size() + cut(heading.path, "?").second.size()};
}

}  // namespace

Router::Router(Api& api) : api_(&api) {
  for (const std::string& server : api.servers()) add_once(base_paths_, server_path(server));
  add_once(base_paths_, "");
  std::ranges::sort(base_paths_, std::greater(), &std::string::size);
  for (const Heading& heading : api.headings())
    add_once(first_segments_, std::string(first_segment(heading.path)));
}

const Operation* Router::compiled(const Heading& heading) const {
  const Result<Operation>& operation = api_->operation(heading.index);
  return operation ? &*operation : nullptr;
}

const Operation* Router::find(std::string_view method, std::string_view path) const {
  for (const Heading& heading : api_->headings()) {
    if (heading.method == method && equal_ignoring_case(heading.path, path)) return compiled(heading);
  }
  return nullptr;
}

const Operation* Router::best_fit(std::string_view method, std::string_view path,
                                  std::string_view query) const {
  const Heading* best = nullptr;
  for (const Heading& heading : api_->headings()) {
    if (heading.method != method || !contains(query, cut(cut(heading.path, "#").first, "?").second)) continue;
    const auto values = match_path(heading.path, path.empty() ? "/" : path);
    if (!values || has(*values, "")) continue;
    if (best == nullptr || specificity(heading) > specificity(*best)) best = &heading;
  }
  return best != nullptr ? compiled(*best) : nullptr;
}

Router::Match Router::route(const Request& request) const {
  const auto [address, query] = cut(request.url, "?");
  const std::size_t start =
      is_http_url(address) ? std::min(address.find('/', address.find("//") + 2), address.size()) : 0;
  const std::string_view path = address.substr(start);
  const auto under = [&, address = address, query = query](std::size_t base) {
    return Match{best_fit(request.method, path.substr(base), query),
                 std::string(address.substr(0, start + base))};
  };
  for (const std::string& base : base_paths_) {
    if (!path.starts_with(base)) continue;
    if (Match match = under(base.size()); match.operation != nullptr) return match;
    // An undocumented path of this API may end like a documented one.
    if (!base.empty() && path.substr(base.size()).starts_with('/')) return {};
  }
  std::size_t base = 0;
  for (int segments = 0; segments < max_base_segments; ++segments) {
    if (has(first_segments_, first_segment(path.substr(base)))) break;
    base = path.find('/', base + 1);
    if (base == std::string_view::npos) break;
    // Under an unknown base, only literal text shows that the path is the API's.
    Match match = under(base);
    if (match.operation != nullptr && std::ranges::any_of(path_outline(match.operation->path), is_letter))
      return match;
  }
  return {};
}

}  // namespace unrest
