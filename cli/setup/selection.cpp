#include "cli/setup/selection.hpp"

#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

std::vector<std::string> values_by(const Heading& heading, const std::string& by) {
  if (by == "tag") return heading.tags;
  return {by == "path"     ? heading.path
          : by == "method" ? heading.method
          : by == "name"   ? heading.name
                           : heading.id};
}

// "get  /pets" is "GET /pets".
std::string tidy_name(const std::string& name) {
  const auto [method, path] = cut(trim(name), " ");
  return path.empty() ? name : upper(method) + " " + std::string(trim(path));
}

std::set<std::size_t> matched_by(const Api& api, const Filter& filter) {
  const std::string flag =
      (filter.include ? "--include-" : "--exclude-") + filter.by + (filter.regex ? "-regex" : "");
  const auto pattern = Pattern::compile(filter.regex ? filter.value : "");
  if (!pattern) throw Fatal({flag, pattern.problem().message, pattern.problem().remedy});
  const std::string wanted = filter.by == "method" ? upper(filter.value)
                             : filter.by == "name" ? tidy_name(filter.value)
                                                   : filter.value;
  std::set<std::size_t> matched;
  std::vector<std::string> known;
  for (const Heading& heading : api.headings()) {
    for (const std::string& value : values_by(heading, filter.by)) {
      if (filter.regex ? pattern->matches(value) == true : value == wanted) matched.insert(heading.index);
      known.push_back(value);
    }
  }
  if (!matched.empty()) return matched;
  // An exclusion that is like nothing in the document is a precaution, not a slip.
  const std::string nearest = filter.regex || filter.by == "method" ? "" : nearest_name(wanted, known);
  if (!filter.include && nearest.empty()) return matched;
  throw Fatal({flag, "no operation matches \"" + filter.value + "\"",
               nearest.empty() ? "unrest inspect lists them" : "did you mean " + nearest + "?"});
}

}  // namespace

std::set<std::string> operations_named(const Api& api, const std::vector<std::string>& names,
                                       const std::string& where) {
  std::set<std::string> found;
  for (const std::string& name : names) {
    const auto heading = std::ranges::find_if(api.headings(), [&](const Heading& h) {
      return h.name == tidy_name(name) || (h.id == name && !name.empty());
    });
    if (heading != api.headings().end()) {
      found.insert(heading->name);
      continue;
    }
    std::vector<std::string> known;
    for (const Heading& other : api.headings()) known.push_back(other.name);
    throw Fatal({where, "there is no operation \"" + name + "\"", suggest_name(name, known)});
  }
  return found;
}

std::vector<const Heading*> select_operations(const Api& api, const Options& options,
                                              const ApiConfig& config) {
  std::set<std::size_t> included;
  std::set<std::size_t> excluded;
  for (const Filter& filter : options.filters)
    (filter.include ? included : excluded).merge(matched_by(api, filter));
  const std::set<std::string> listed =
      included.empty() ? operations_named(api, config.include, "include") : std::set<std::string>();
  const std::set<std::string> barred = operations_named(api, config.exclude, "exclude");
  std::vector<const Heading*> selected;
  for (const Heading& heading : api.headings()) {
    const bool in = included.contains(heading.index) || listed.contains(heading.name) ||
                    (included.empty() && listed.empty());
    const bool out = excluded.contains(heading.index) || barred.contains(heading.name) ||
                     (options.exclude_deprecated && heading.deprecated);
    if (in && !out) selected.push_back(&heading);
  }
  return selected;
}

std::vector<const Operation*> compile_operations(Api& api, const std::vector<const Heading*>& headings) {
  std::vector<const Operation*> operations;
  for (const Heading* heading : headings) {
    if (const auto& operation = api.operation(heading->index)) operations.push_back(&*operation);
  }
  return operations;
}

}  // namespace unrest
