#include "oracle/miner/study.hpp"

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "oracle/miner/kinds/catalogue.hpp"

namespace unrest::mining {
namespace {

// About ten for each field of the widest answers.
constexpr std::size_t max_hypotheses = 20000;
constexpr std::size_t max_first_text = 512;

bool has_parameter(const Operation& operation, const std::string& name) {
  return std::ranges::find(operation.parameters, name, &Parameter::name) != operation.parameters.end();
}

// Many APIs answer 200 to a POST on a collection.
bool creates(const Operation& operation, int status) {
  const Words words = words_of(operation.path);
  return status == 201 || (operation.method == "POST" && !words.empty() && !operation.path.ends_with('}') &&
                           singular(words.back()) != words.back());
}

std::vector<std::pair<std::string, Shape>> inputs_declared_by(const Operation& operation, const Field& body) {
  std::vector<std::pair<std::string, Shape>> inputs;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.in == Location::path || parameter.in == Location::query)
      inputs.emplace_back(plain_name(parameter.name), Shape::of(parameter.schema));
  }
  for (const std::string& name : body.declared_members) {
    Shape shape = body.shape.property(name);
    if (!shape.read_only && !has_parameter(operation, name))
      inputs.emplace_back(plain_name(name), std::move(shape));
  }
  return inputs;
}

// Those in headers are credentials and tracing, which differ between requests that ask the same.
std::uint64_t request_hash(const Call& call) {
  std::uint64_t hash = 0;
  for (const char* place : {"path", "query", "body"})
    hash = mix(hash, json_hash(member(call.request, place)));
  return hash;
}

std::string_view place_of(const Call& call, const std::string& name) {
  for (const char* place : {"path", "query", "body"}) {
    if (find_member(member(call.request, place), name) != nullptr) return place;
  }
  return "";
}

// Lists of objects have no fields of their own among the inputs, but what is in them is ours too.
void note_all_written(Provenance& provenance, const Field& input, const Json& value) {
  if (!value.is_structured()) {
    if (!value.is_null()) provenance.note_written(input, value);
    return;
  }
  for (const Json& element : elements_of(value))
    note_all_written(provenance, {.words = input.words, .shape = input.shape.item(unlimited)}, element);
  for (const auto& [name, inner] : members_of(value))
    note_all_written(provenance, {.words = words_of(name), .shape = input.shape.property(name)}, inner);
}

}  // namespace

Study::Study(const Operation& operation, int status, Provenance& provenance)
    : status_(status),
      provenance_(provenance),
      tree_(operation, status),
      setting_{operation, provenance, tree_.inputs(), creates(operation, status),
               inputs_declared_by(operation, tree_.inputs())} {}

Study::ScopeState& Study::state_of(const Scope& scope) {
  while (scope.index >= scopes_.size()) scopes_.push_back(std::make_unique<ScopeState>());
  return *scopes_[scope.index];
}

void Study::observe(const Call& call, bool aimed) {
  row_ = {.request = request_hash(call), .aimed = aimed};
  row_.occasion = row_.request;
  asked_.clear();
  bind_inputs(call);
  std::ranges::sort(asked_);
  row_.asked = asked_;
  state_of(tree_.top()).content = 0;
  bind_headers(call);
  if (!call.response.is_null()) bind(tree_.body(), call.response);
  ++calls_;
  occasions_.add(row_.occasion);
  finish_row(tree_.top(), 0);
}

void Study::bind_inputs(const Call& call) {
  const bool writes = !is_read_method(setting_.operation.method);
  for (const auto& [name, value] : members_of(call.input)) {
    const std::string_view place = place_of(call, name);
    Field* field = value.is_null() || place.empty() ? nullptr : tree_.input(name, place);
    if (field == nullptr) continue;
    bind(*field, value);
    if (place == "path") {
      provenance_.note_name(field->cell.text);
    } else if (writes && !field->cell.familiar) {
      note_all_written(provenance_, *field, value);
    }
  }
}

// Other headers tell of the server and the connection rather than of the answer.
void Study::bind_headers(const Call& call) {
  for (const auto& [name, value] : members_of(call.headers)) {
    if (name != "location" && !name.ends_with("-total") && !name.ends_with("-count")) continue;
    if (Field* field = tree_.member(tree_.headers(), name)) bind(*field, value);
  }
}

void Study::bind(Field& field, const Json& value) {
  ScopeState& state = state_of(*field.scope);
  Cell& cell = field.cell;
  cell.read(value);
  field.types |= value.is_number() ? type::number : type_of(value);
  state.bound.push_back(&field);
  state.layout += mix(field.index, cell.blank ? 1 : 0);
  ++field.occurrences;
  if (cell.blank) {
    ++field.blanks;
    if (!has(field.stand_ins, cell.text)) field.stand_ins.emplace_back(cell.text);
    return;
  }
  field.reading =
      field.reading == Reading::none || field.reading == cell.reading ? cell.reading : Reading::text;

  if (cell.reading != Reading::moment && !field.is(role::transient))
    state.content += mix(field.index, cell.hash);
  if (cell.reading == Reading::object) {
    bind_members(field, value);
  } else {
    count_value(field);
  }
}

void Study::bind_members(Field& object, const Json& value) {
  // Without an id of its own, it is known by all those that it refers to.
  std::uint64_t own_id = 0;
  std::uint64_t other_ids = 0;
  auto known = object.members.begin();
  for (const auto& [name, inner] : members_of(value)) {
    if (inner.is_null()) continue;
    // Both are sorted, so the next known member is nearly always the one.
    const bool is_next = known != object.members.end() && known->first == name;
    Field* field = is_next ? known->second : tree_.member(object, name);
    if (field == nullptr) continue;
    known = is_next ? std::next(known) : object.members.upper_bound(name);
    bind(*field, inner);
    if (field->is(role::identifier) && !field->is(role::transient) && !field->cell.blank &&
        !inner.is_structured())
      (field->is(role::identity) ? own_id : other_ids) += field->cell.hash;
  }
  object.cell.entity = own_id != 0 ? own_id : other_ids;
  object.identified = object.identified || object.cell.entity != 0;
}

void Study::count_value(Field& field) {
  Cell& cell = field.cell;
  const bool is_list = cell.reading == Reading::list;
  cell.familiar = !is_list && field.recent.see(cell.hash);
  if (field.is_input()) {
    field.values.add(cell.hash);
    if (!is_list) asked_.push_back(cell.hash);
    for (const Json& value : elements_of(*cell.json)) {
      Cell element;
      element.read(value);
      asked_.push_back(element.hash);
    }
    return;
  }
  if (is_list && field.scope->parent == nullptr) row_.occasion = mix(row_.occasion, cell.hash);
  cell.asked = cell.json->is_string() && std::ranges::binary_search(asked_, cell.hash);
  if (cell.familiar || !field.values.add(cell.hash) || is_list) return;
  if (field.values.count() == 1) field.first_text = cell.text.substr(0, max_first_text);
  if (field.is(role::account)) provenance_.note_name(cell.text);
  provenance_.trace(field);
}

void Study::finish_row(const Scope& scope, std::uint64_t outer_entity) {
  ScopeState& state = state_of(scope);
  const Field& element = scope.parent != nullptr ? *scope.element : tree_.body();
  const std::uint64_t id = element.cell.json != nullptr ? element.cell.entity : 0;
  meet(scope);
  for (Field* field : state.bound) {
    if (field->source == Source::body && field->cell.json->is_structured())
      walk_list(*field, id != 0 ? id : outer_entity);
  }
  row_.entity = id != 0 ? id : mix(state.content, outer_entity);
  bool any_refuted = false;
  for (const auto& hypothesis : state.hypotheses) {
    hypothesis->observe(row_);
    any_refuted = any_refuted || hypothesis->is_refuted();
  }
  if (any_refuted)
    hypothesis_count_ -= std::erase_if(state.hypotheses, [](const auto& one) { return one->is_refuted(); });
  if (scope.parent != nullptr) state_of(*scope.parent).content += row_.entity;
  unbind(scope);
}

void Study::walk_list(Field& list, std::uint64_t outer_entity) {
  if (list.cell.reading == Reading::object && !list.members.empty()) return;
  const Scope* scope = tree_.elements(list);
  if (scope == nullptr) return;
  ScopeState& state = state_of(*scope);
  for (Field* field : state.columns) field->column.clear();
  state.columns.clear();
  std::size_t position = 0;
  for (const Json& element : *list.cell.json) {
    ++position;
    if (element.is_null()) continue;
    state.layout = state_of(*scope->parent).layout;
    bind(*scope->element, element);
    for (Field* field : state.bound) {
      if (field->cell.json->is_structured()) continue;
      if (field->column.empty()) state.columns.push_back(field);
      field->column.resize(position);
      field->column.back() = {field->cell.json, field->cell.number, field->cell.hash};
    }
    finish_row(*scope, outer_entity);
  }
  for (Field* field : state.columns) field->column.resize(position);
}

void Study::meet(const Scope& scope) {
  ScopeState& state = state_of(scope);
  if (std::exchange(state.last_layout, state.layout) == state.layout || state.layouts.contains(state.layout))
    return;
  state.history.resize(tree_.fields().size());
  // Layouts past the last share its place. Fields may then seem to have met, which only loses a hypothesis.
  const std::size_t place = state.layouts.size();
  const bool listed = place + 1 < Meeting::Layouts().size();
  if (listed) state.layouts.insert(state.layout);
  const auto is_new = [&](const Field* field) {
    return field->cell.real() && state.history[field->index].real.none();
  };
  if (listed || std::ranges::any_of(state.bound, is_new)) propose(scope);
  for (const Scope* outer = &scope; outer != nullptr; outer = outer->parent) {
    for (const Field* field : state_of(*outer).bound) {
      Meeting::History& history = state.history[field->index];
      history.any[place] = true;
      if (!field->cell.blank) history.real[place] = true;
    }
  }
}

void Study::propose(const Scope& scope) {
  Meeting meeting(setting_, scope, state_of(scope).history);
  for (const Scope* outer = &scope; outer != nullptr; outer = outer->parent) {
    for (const Field* field : state_of(*outer).bound) {
      if (field->is_input()) {
        if (field->cell.real()) meeting.inputs.push_back(field);
      } else if (field->cell.blank) {
        if (outer == &scope) meeting.blanks.push_back(field);
      } else {
        (outer == &scope ? meeting.own : meeting.around).push_back(field);
        if (outer == &scope && meeting.is_first({field})) meeting.newcomers.push_back(field);
      }
    }
  }
  for (const Kind& kind : catalogue()) {
    kind.propose(meeting);
    for (auto& [home, hypothesis] : meeting.proposals) {
      if (hypothesis_count_ >= max_hypotheses) break;
      ++hypothesis_count_;
      hypothesis->kind = kind.name;
      state_of(*home).hypotheses.push_back(std::move(hypothesis));
    }
    meeting.proposals.clear();
  }
}

void Study::unbind(const Scope& scope) {
  ScopeState& state = state_of(scope);
  for (Field* field : state.bound) field->cell.json = nullptr;
  state.bound.clear();
  state.layout = 0;
  state.content = 0;
}

}  // namespace unrest::mining
