#include "specs/document/library.hpp"

#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/text/encoding.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr int longest_reference_chain = 64;

std::string nearest_member(const Json& parent, std::string_view wrong) {
  std::vector<std::string> names;
  for (const auto& [name, value] : members_of(parent)) names.push_back(name);
  return nearest_name(wrong, names);
}

}  // namespace

Node Node::operator[](std::string_view name) const {
  return {source, &member(*value, name), pointer_to(pointer, name)};
}

std::vector<Node> Node::elements() const {
  std::vector<Node> nodes;
  for (const Json& element : elements_of(*value))
    nodes.push_back({source, &element, pointer_to(pointer, nodes.size())});
  return nodes;
}

std::vector<std::pair<std::string, Node>> Node::members() const {
  std::vector<std::pair<std::string, Node>> nodes;
  for (const auto& [name, child] : members_of(*value))
    nodes.emplace_back(name, Node{source, &child, pointer_to(pointer, name)});
  return nodes;
}

std::string Node::text() const {
  return value->is_null() || value->is_structured() ? "" : plain_text(*value);
}

bool Node::is_true() const {
  return is_one_of(lower(text()), {"true", "yes"});
}

Library::Library(Source root, Fetch fetch) : fetch_(std::move(fetch)) {
  const std::string uri = resolve_reference("", root.name);
  root_ = keep(uri, std::move(root));
}

const Source* Library::keep(const std::string& uri, Source source) {
  for (const Problem& problem : source.problems) report(problem);
  return files_.emplace(uri, std::make_unique<Source>(std::move(source))).first->second->get();
}

Result<Node> Library::file(const std::string& uri) {
  if (!files_.contains(uri)) {
    if (files_.size() >= max_files)
      return Problem{uri, "the document is past the limit of " + counted(max_files, "file")};
    const auto bytes = fetch_(uri);
    auto source = bytes ? read_source(uri, *bytes) : bytes.problem();
    if (source) {
      keep(uri, std::move(*source));
    } else {
      files_.emplace(uri, source.problem());
    }
  }
  const auto& found = files_.at(uri);
  if (!found) return found.problem();
  return Node{found->get(), &(*found)->root, ""};
}

Result<Node> Library::descend(const Node& from, std::string_view pointer) {
  Node node = from;
  for (const std::string& step : pointer_steps(percent_decode(pointer))) {
    const Json* next = find_at(*node.value, pointer_to("", step));
    if (next == nullptr) {
      const std::string nearest = nearest_member(*node.value, step);
      return Problem{
          "", "there is no \"" + step + "\" in #" + node.pointer,
          nearest.empty() ? "define it, or correct the reference" : "did you mean " + nearest + "?"};
    }
    node.value = next;
    node.pointer = pointer_to(node.pointer, step);
  }
  return node;
}

Result<Node> Library::resolve(const Node& from, std::string_view reference) {
  const auto [address, fragment] = cut(trim(reference), "#");
  const auto top = address.empty() ? Node{from.source, &from.source->root, ""}
                                   : file(resolve_reference(from.source->name, address));
  return top ? descend(*top, fragment) : top;
}

Result<Node> Library::follow(Node node) {
  for (int hops = 0; hops < longest_reference_chain; ++hops) {
    const std::string reference = text_member(*node.value, "$ref");
    if (reference.empty()) return node;
    auto target = resolve(node, reference);
    if (!target) {
      return Problem{node["$ref"].where(), "cannot resolve " + reference + ": " + target.problem().text()};
    }
    node = std::move(*target);
  }
  return Problem{node.where(), "this reference leads back to itself", "point it at a definition"};
}

void Library::report(Problem problem) {
  if (reported_.insert(problem.text()).second) problems_.push_back(std::move(problem));
}

void Library::report(const Node& at, std::string message, std::string remedy) {
  report({at.where(), std::move(message), std::move(remedy)});
}

}  // namespace unrest
