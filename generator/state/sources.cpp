#include "generator/state/sources.hpp"

#include <ranges>

#include "core/json/pointer.hpp"
#include "core/marker.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/state/inventory.hpp"
#include "specs/resources/naming.hpp"
#include "specs/resources/representation.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_source_texts = 8000;
constexpr std::size_t most_numbered_writes = 2000;
constexpr std::size_t shortest_digest = 20;
constexpr std::size_t longest_traced_text = 200;
constexpr std::size_t most_items_traced = 3;
constexpr int deepest_traced = 4;

bool is_digest(std::string_view text) {
  return text.size() >= shortest_digest && text.size() <= longest_traced_text &&
         text.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
}

// Visits the numbers and texts with their pointers.
template <class Visit>
void visit_scalars(const Json& value, std::string& pointer, int depth, const Visit& visit) {
  if (value.is_string() || value.is_number_integer()) visit(pointer, value);
  if (depth == 0) return;
  const std::size_t length = pointer.size();
  const auto enter = [&](const auto& step, const Json& inner) {
    pointer += pointer_to("", step);
    visit_scalars(inner, pointer, depth - 1, visit);
    pointer.resize(length);
  };
  for (const auto& [name, inner] : members_of(value)) enter(name, inner);
  for (std::size_t i = 0; value.is_array() && i < std::min(value.size(), most_items_traced); ++i)
    enter(i, value[i]);
}

// Each as "name=text". One with a marker is its request's own, or is traced by that.
std::vector<std::string> reusable_fields(const Case& sent) {
  std::vector<std::string> fields;
  for (const auto& [name, value] : members_of(member(sent.inputs.values, "body"))) {
    if (value.is_string() && string_of(value).size() <= longest_traced_text &&
        !shows_any_marker(string_of(value)))
      fields.push_back(name + "=" + string_of(value));
  }
  return fields;
}

std::vector<Json> all_path_keys(const Draft& draft) {
  return path_keys(draft, static_cast<std::size_t>(std::ranges::count(draft.operation->path, '{')));
}

// "/shelves/{shelf}/books/{id}" gives "/books" for id.
std::string collection_before(const std::string& path, const std::string& name) {
  const std::string_view before = cut(path, "/{" + name + "}").first;
  return std::string(before.substr(std::min(before.rfind('/'), before.size())));
}

}  // namespace

void Sources::remember(const std::string& text, const Provenance& provenance) {
  if (!by_text_.try_emplace(text, provenance).second) return;
  texts_.push_back(text);
  if (texts_.size() <= most_source_texts) return;
  by_text_.erase(texts_.front());
  texts_.pop_front();
}

void Sources::observe(const Case& sent, std::shared_ptr<const Deed> deed, std::uint64_t number,
                      const Json& answer) {
  // What others' resources show stays as it is, so a reproduction may hold it literally.
  if (deed == nullptr && (sent.target == nullptr || !sent.target->is_own())) return;
  if (deed != nullptr && !sent.marker.empty()) remember(sent.marker, {deed});
  if (deed != nullptr && sent.creates) {
    for (const std::string& field : reusable_fields(sent)) remember(field, {deed});
  }
  if (deed != nullptr && sent.sent_method() == "POST" && has(sent.operation->path, '{')) {
    Numbered made{deed, single_resource(answer, "")};
    for (const auto& [name, value] : members_of(*find_at(answer, made.envelope))) {
      if (value.is_number_integer() && is_one_of(name, {"id", "iid", "index", "number"}))
        made.keys[name] = value;
    }
    if (!made.keys.empty()) numbered_.push_back(std::move(made));
    if (numbered_.size() > most_numbered_writes) numbered_.pop_front();
  }
  std::string root;
  visit_scalars(answer, root, deepest_traced, [&](const std::string& pointer, const Json& value) {
    if (!value.is_string() || !is_digest(string_of(value)) || by_text_.contains(string_of(value))) return;
    // One that we sent has no source, and must get none later.
    const bool echoed = contains(json_text(sent.inputs.values), string_of(value));
    if (!echoed && deed == nullptr) deed = make_deed(traced(sent), number);
    remember(string_of(value), echoed ? Provenance() : Provenance{deed, pointer.empty() ? "/" : pointer});
  });
}

Provenance Sources::source_of_text(const std::string& text, const Case& sent) const {
  if (text.size() > longest_traced_text) return {};
  const std::vector<std::string> markers = markers_in(text);
  const auto found = by_text_.find(markers.empty() ? text : markers.front());
  return found != by_text_.end() && found->first != sent.marker ? found->second : Provenance();
}

// Small numbers repeat everywhere, so the write must have been under the same parents. A plain id must also
// be of the same collection, whereas collections may share a numbering, as issues and pull requests do.
Provenance Sources::source_of_number(const Json& value, const std::string& name, const Case& sent) const {
  const std::vector<Json> keys = all_path_keys(sent);
  const std::string collection = collection_before(sent.operation->path, name);
  const std::string noun = singular(plain_name(collection));
  for (const Numbered& made : numbered_ | std::views::reverse) {
    std::string field;
    for (const auto& [candidate, number] : members_of(made.keys)) {
      if (field.empty() || key_likelihood(candidate, name, noun) > key_likelihood(field, name, noun))
        field = candidate;
    }
    if (plain_text(made.keys[field]) != plain_text(value)) continue;
    const std::vector<Json> parents = all_path_keys(*made.deed);
    const bool beside =
        parents.size() < keys.size() &&
        std::ranges::equal(parents, keys | std::views::take(parents.size()), {}, plain_text, plain_text);
    if (beside && (field != "id" || made.deed->operation->path.ends_with(collection)))
      return {made.deed, made.envelope + pointer_to("", field)};
  }
  return {};
}

std::shared_ptr<const Deed> Sources::twin_of(const Case& sent) const {
  std::vector<std::string> fields = reusable_fields(sent);
  std::erase_if(fields, [&](const std::string& field) { return !by_text_.contains(field); });
  const auto longest =
      std::ranges::max_element(fields, {}, [](const std::string& field) { return field.size(); });
  return longest != fields.end() ? by_text_.at(*longest).deed : nullptr;
}

Draft Sources::traced(const Case& sent) const {
  Draft draft = sent;
  std::string root;
  visit_scalars(sent.inputs.values, root, deepest_traced, [&](const std::string& pointer, const Json& value) {
    const auto use = std::ranges::find(draft.uses, pointer, &std::pair<std::string, Provenance>::first);
    const bool refers = use != draft.uses.end();
    if ((refers && use->second.deed != nullptr) || pointer == sent.varied) return;
    Provenance source = value.is_string() ? source_of_text(string_of(value), sent) : Provenance();
    if (source.deed == nullptr && (refers || pointer.starts_with("/path/")) &&
        parse_integer(plain_text(value)))
      source = source_of_number(value, pointer_steps(pointer).back(), sent);
    if (source.deed == nullptr) return;
    if (refers) draft.uses.erase(use);
    draft.uses.emplace_back(pointer, std::move(source));
  });
  return draft;
}

}  // namespace unrest
