#include "specs/resources/model.hpp"

#include "core/http/message.hpp"
#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/api/path_template.hpp"
#include "specs/resources/naming.hpp"
#include "specs/schema/shape.hpp"

namespace unrest {
namespace {

// A noun or schema that so many kinds share says nothing about any one of them.
constexpr std::size_t most_yields = 8;

// Without a final slash or ".json", which do not make a path another.
std::vector<std::string> segments_of(std::string_view path) {
  path = path.substr(0, path.find_first_of("?#"));
  if (path.ends_with(".json")) path.remove_suffix(5);
  std::vector<std::string> segments = split(path, "/");
  std::erase(segments, "");
  // /user/get/{id} and /user/delete/{id} are about one resource.
  if (const std::size_t count = segments.size();
      count > 2 && segments.back().starts_with('{') &&
      is_one_of(lower(segments[count - 2]), {"get", "update", "edit", "delete", "remove"})) {
    segments.erase(segments.end() - 2);
  }
  return segments;
}

std::string outline_of(const std::vector<std::string>& segments, std::size_t count) {
  return path_outline(join({segments.begin(), segments.begin() + static_cast<std::ptrdiff_t>(count)}, "/"));
}

std::string outline_of(const Operation& operation) {
  const std::vector<std::string> segments = segments_of(operation.path);
  return outline_of(segments, segments.size());
}

std::string noun_of(std::string_view segment) {
  return singular(plain_name(segment));
}

// Whether the first `literals` segments end as those of /users/id/{id} do, in one that only says by what.
// Only an id is sure to pick one resource: /tasks/by-tag/{tag} may delete many.
bool ends_in_by_id(const std::vector<std::string>& segments, std::size_t literals) {
  return literals > 1 && !has(segments[literals - 2], '{') &&
         is_one_of(plain_name(segments[literals - 1]), {"id", "byid", "uuid", "byuuid"});
}

// The named schema of what a successful answer holds, looking through a list or an envelope.
const Schema* answered_schema(const Operation& operation, bool through_lists) {
  const auto success = std::ranges::find_if(operation.responses, [](const ResponseSpec& response) {
    return response.status.starts_with('2') && !response.contents.empty();
  });
  if (success == operation.responses.end()) return nullptr;
  Shape shape = Shape::of(success->contents.front().schema);
  for (const std::string_view envelope : {"data", "items", "results"}) {
    if (Shape inner = shape.property(envelope); !inner.roots.empty() && shape.property_names().size() <= 5)
      shape = std::move(inner);
  }
  if (through_lists && shape.likely_types() == type::array) shape = shape.item(0);
  const auto named =
      std::ranges::find_if(shape.parts, [](const Schema* part) { return !part->name.empty(); });
  return named != shape.parts.end() && !shape.property_names().empty() ? *named : nullptr;
}

// Operations may name one kind's parameters differently.
void name_keys(Kind& kind, const Operation& operation, std::vector<std::string> segments, std::size_t count) {
  segments.resize(count);
  kind.path = "/" + join(segments, "/");
  kind.keys.clear();
  for (std::size_t key = 0; key < path_parameter_names(kind.path).size(); ++key)
    kind.keys.push_back(&operation.parameters.at(key));
}

bool documents_status(const Operation& operation, std::string_view status) {
  return std::ranges::find(operation.responses, status, &ResponseSpec::status) != operation.responses.end();
}

bool is_id_of(std::string_view name, const std::string& noun) {
  return is_one_of(plain_name(name), {"id", noun + "id"});
}

const Parameter* id_in_query(const Operation& operation, const std::string& noun) {
  const auto found = std::ranges::find_if(operation.parameters, [&](const Parameter& parameter) {
    return parameter.in == Location::query && is_id_of(parameter.name, noun) &&
           (Shape::of(parameter.schema).likely_types() & type::scalar) != 0;
  });
  return found != operation.parameters.end() ? &*found : nullptr;
}

}  // namespace

bool leads_to(const Link& link, const Operation& operation) {
  return !link.target.empty() && (link.target == operation.id || link.target == operation.name);
}

bool lies_under(const Kind* kind, const Kind* ancestor) {
  while (kind != nullptr && kind != ancestor) kind = kind->parent;
  return kind == ancestor;
}

bool Part::creates() const {
  return std::ranges::any_of(yields, &Yield::creates);
}

const Kind* Part::deletable() const {
  for (const Yield& yield : yields) {
    if (yield.creates && yield.kind->deleter != nullptr) return yield.kind;
    // A kind that is only like the operation's own cannot be relied on to undo it.
    if (yield.creates && yield.evidence <= Evidence::collection && yield.kind->reader != nullptr &&
        std::ranges::none_of(yields, [&](const Yield& other) {
          return other.kind->deleter != nullptr && other.kind->noun == yield.kind->noun;
        })) {
      break;
    }
  }
  return nullptr;
}

ResourceModel::ResourceModel(std::vector<const Operation*> operations) : operations_(std::move(operations)) {
  for (const Operation* operation : operations_)
    operations_by_outline_.emplace(outline_of(*operation), operation);
  for (const Operation* operation : operations_) place(*operation);
  for (const Operation* operation : operations_) place_by_query(*operation);
  for (const Kind& kind : kinds_) {
    if (const Schema* schema = kind.reader != nullptr ? answered_schema(*kind.reader, false) : nullptr)
      by_schema_.emplace(schema, &kind);
  }
  for (const Operation* operation : operations_) connect(*operation);
  for (const Operation* operation : operations_) {
    const Part& part = parts_[operation->index];
    // The client chooses the id where the document says so, or where nothing else creates.
    const bool may_create = part.on_item && is_one_of(operation->method, {"PUT", "POST"});
    const auto by_collection = [&](const Operation* creator) { return !parts_[creator->index].on_item; };
    if (may_create && (documents_status(*operation, "201") ||
                       std::ranges::none_of(part.subject->creators, by_collection))) {
      add_yield(*operation, {part.subject, Evidence::own_path, true});
    }
    std::ranges::stable_sort(parts_[operation->index].yields, {}, &Yield::evidence);
  }
}

void ResourceModel::place(const Operation& operation) {
  const std::vector<std::string> segments = segments_of(operation.path);
  Part& part = parts_[operation.index];
  part.upserts =
      operation.method == "POST" && documents_status(operation, "200") && documents_status(operation, "201");
  part.moves = !is_read_method(operation.method) && !segments.empty() &&
               is_one_of(lower(segments.back()), {"rename", "transfer", "move"});
  std::size_t literals = 0;  // how many segments stand before the current run of parameters
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (path_parameter_names(segments[i]).empty()) {
      literals = i + 1;
      continue;
    }
    const std::string outline = outline_of(segments, i + 1);
    const bool last = i + 1 == segments.size();
    if (!last && !path_parameter_names(segments[i + 1]).empty() && !operations_by_outline_.contains(outline))
      continue;
    Kind*& kind = by_outline_[outline];
    if (kind == nullptr) {
      kind = &kinds_.emplace_back(Kind{.index = kinds_.size(), .parent = part.subject});
      kind->collection = outline_of(segments, literals);
      name_keys(*kind, operation, segments, i + 1);
      if (ends_in_by_id(segments, literals)) by_collection_.emplace(outline_of(segments, --literals), kind);
      kind->noun = literals > 0 && !has(segments[literals - 1], '{') ? noun_of(segments[literals - 1]) : "";
      if (kind->noun.empty() && !kind->keys.empty()) kind->noun = referent_of(kind->keys.back()->name);
      by_noun_[kind->noun].push_back(kind);
      by_collection_.emplace(kind->collection, kind);
    }
    literals = i + 1;
    kind->operations.push_back(&operation);
    part.subject = kind;
    part.on_item = last;
    if (last && operation.method == "GET" && !sounds_destructive(operation.path)) {
      kind->reader = &operation;
      name_keys(*kind, operation, segments, i + 1);
    }
    if (last && operation.method == "DELETE") kind->deleter = &operation;
  }
}

void ResourceModel::place_by_query(const Operation& operation) {
  const std::vector<std::string> segments = segments_of(operation.path);
  const std::string outline = outline_of(operation);
  if (operation.method != "DELETE" || segments.empty() || parts_[operation.index].subject != nullptr ||
      by_collection_.contains(outline) || sounds_destructive(operation.path))
    return;
  const std::string noun = noun_of(segments.back());
  const Parameter* id = id_in_query(operation, noun);
  if (id == nullptr) return;
  const Kind& kind =
      kinds_.emplace_back(Kind{.index = kinds_.size(),
                               .path = "/" + join(segments, "/") + "?" + id->name + "={" + id->name + "}",
                               .collection = outline,
                               .noun = noun,
                               .keys = {id}});
  by_noun_[noun].push_back(&kind);
  by_collection_.emplace(outline, &kind);
}

void ResourceModel::connect(const Operation& operation) {
  const bool posts = operation.method == "POST";
  const Part& part = parts_[operation.index];
  connect_links(operation);
  connect_by_input(operation);
  if (!posts && operation.method != "GET") return;

  const std::vector<std::string> segments = segments_of(operation.path);
  const auto [first, last] = by_collection_.equal_range(outline_of(operation));
  for (auto entry = first; entry != last; ++entry)
    add_yield(operation, {entry->second, Evidence::collection, posts});
  if (part.on_item || segments.empty()) return;

  const bool verb = segments.size() > 1 &&
                    is_one_of(lower(segments.back()), {"create", "new", "add", "list", "all", "search"});
  for (const Kind* kind : kinds_called(noun_of(segments[segments.size() - (verb ? 2 : 1)]))) {
    const bool creates = posts && !is_one_of(lower(segments.back()), {"list", "all", "search"});
    // /silences beside /silence/{id}.
    const bool beside = segments_of(kind->path).size() == segments.size() + (verb ? 0 : 1) && first == last &&
                        outline_of(segments_of(kind->path), segments.size() - (verb ? 2 : 1)) ==
                            outline_of(segments, segments.size() - (verb ? 2 : 1));
    if (beside || !lies_under(part.subject, kind))
      add_yield(operation, {kind, beside ? Evidence::collection : Evidence::name, creates});
  }
  const bool creates = posts && (documents_status(operation, "201") || documents_status(operation, "202"));
  const auto [like, end] = by_schema_.equal_range(answered_schema(operation, !creates));
  for (auto entry = like; entry != end && (creates || !posts); ++entry)
    add_yield(operation, {entry->second, Evidence::shape, creates});
}

// PUT /pets with the id in its body, or DELETE /pets?id=7.
void ResourceModel::connect_by_input(const Operation& operation) {
  Part& part = parts_[operation.index];
  const auto collection = by_collection_.find(outline_of(operation));
  if (part.subject != nullptr || collection == by_collection_.end() ||
      !is_one_of(operation.method, {"PUT", "PATCH", "DELETE"}))
    return;
  Kind& kind = kinds_[collection->second->index];
  // A resource's number or name may well be another's id.
  if (kind.keys.size() != 1 || !is_id_name(kind.keys.back()->name)) return;
  for (const std::string& name : operation.bodies.empty()
                                     ? std::vector<std::string>()
                                     : Shape::of(operation.bodies[0].schema).property_names()) {
    if (is_id_of(name, kind.noun)) part.address = pointer_to("/body", name);
  }
  if (const Parameter* id = id_in_query(operation, kind.noun)) part.address = id->pointer();
  if (!part.address.empty()) part.addressed = &kind;
  if (operation.method == "DELETE" && part.is_addressed_by_query() && kind.deleter == nullptr)
    kind.deleter = &operation;
}

bool ResourceModel::has_operations_at(const std::string& outline) const {
  return operations_by_outline_.contains(outline);
}

void ResourceModel::connect_links(const Operation& operation) {
  for (const ResponseSpec& response : operation.responses) {
    for (const Link& link : response.links) {
      const auto target =
          std::ranges::find_if(operations_, [&](const Operation* other) { return leads_to(link, *other); });
      const Kind* kind = target != operations_.end() ? parts_[(*target)->index].subject : nullptr;
      if (kind == nullptr) continue;
      // A link may also lead to what the new resource merely refers to, such as its author.
      Yield yield{kind, Evidence::link,
                  operation.method == "POST" && response.status == "201" &&
                      !by_collection_.contains(outline_of(operation))};
      for (std::size_t key = kind->first_own_key(); key < kind->keys.size(); ++key) {
        for (const auto& [name, expression] : link.parameters) {
          const std::string& wanted = (*target)->parameters[key].name;
          if ((name == wanted || name == "path." + wanted) && expression.starts_with("$response.body#"))
            yield.linked.emplace_back(cut(expression, "#").second);
        }
      }
      if (yield.linked.size() == kind->keys.size() - kind->first_own_key())
        add_yield(operation, std::move(yield));
    }
  }
}

// /user/hooks/{id} and /admin/hooks/{id} look alike, but each has a collection, and ids, of its own.
bool ResourceModel::is_namesake(const Operation& operation, const Kind& kind) const {
  const auto [first, last] = operations_by_outline_.equal_range(kind.collection);
  const bool has_own =
      std::any_of(first, last, [&](const auto& entry) { return entry.second->method == operation.method; });
  return has_own && by_collection_.contains(outline_of(operation)) && !kind.keys.empty() &&
         is_id_name(kind.keys.back()->name);
}

void ResourceModel::add_yield(const Operation& operation, Yield yield) {
  Part& part = parts_[operation.index];
  // The operation's own path must supply the parent's keys.
  if (!lies_under(part.subject, yield.kind->parent)) return;
  Kind& kind = kinds_[yield.kind->index];
  if (yield.evidence >= Evidence::name && is_namesake(operation, kind)) return;
  const auto known = std::ranges::find(part.yields, yield.kind, &Yield::kind);
  if (known != part.yields.end()) {
    if (yield.evidence >= known->evidence) return;
    yield.linked = std::move(known->linked);
    *known = yield;
  } else if (part.yields.size() < most_yields) {
    part.yields.push_back(yield);
  } else {
    return;
  }
  if (yield.creates) add_once(kind.creators, &operation);
  if (operation.method == "GET") add_once(kind.listers, &operation);
}

const std::vector<const Kind*>& ResourceModel::kinds_called(const std::string& noun) const {
  static const std::vector<const Kind*> none;
  const auto found = by_noun_.find(noun);
  return found == by_noun_.end() || noun.empty() ? none : found->second;
}

std::vector<const Kind*> ResourceModel::kinds_named_by(std::string_view input) const {
  std::vector<const Kind*> kinds;
  for (const std::string& noun : nouns_meant_by(input)) {
    const std::vector<const Kind*>& called = kinds_called(noun);
    kinds.insert(kinds.end(), called.begin(), called.end());
  }
  return kinds;
}

const Operation* ResourceModel::route(std::string_view method, std::string_view path) const {
  const Operation* best = nullptr;
  for (const Operation* operation : operations_) {
    if (operation->method != method || !match_path(operation->path, path)) continue;
    if (best == nullptr || std::ranges::count(operation->path, '{') < std::ranges::count(best->path, '{'))
      best = operation;
  }
  return best;
}

}  // namespace unrest
