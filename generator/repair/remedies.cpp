#include "generator/repair/remedies.hpp"

#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/values/lexicon.hpp"
#include "generator/values/maker.hpp"
#include "generator/values/numbers.hpp"
#include "specs/wire/typing.hpp"

namespace unrest {
namespace {

constexpr std::size_t most_remedies_an_input = 7;
constexpr std::size_t most_blind_remedies = 8;

// Words in a complaint that name a format, the more specific first.
constexpr std::pair<std::string_view, std::string_view> format_words[] = {
    {"email", "email"},       {"e-mail", "email"},       {"uuid", "uuid"},         {"guid", "uuid"},
    {"rfc3339", "date-time"}, {"rfc 3339", "date-time"}, {"8601", "date-time"},    {"time", "date-time"},
    {"date", "date"},         {"base64", "byte"},        {"url", "url"},           {"uri", "uri"},
    {"ipv6", "ipv6"},         {"ip address", "ipv4"},    {"ipv4", "ipv4"},         {"colo", "color"},
    {"phone", "phone"},       {"password", "password"},  {"currency", "currency"}, {"country", "country"},
    {"duration", "duration"}, {"semver", "semver"},
};

// What fields of these names commonly take, where nothing says.
constexpr std::pair<std::string_view, std::string_view> common_values[] = {
    {"type", "json"},        {"format", "json"},     {"format", "text"}, {"algorithm", "hmac-sha256"},
    {"algorithm", "sha256"}, {"algorithm", "RS256"}, {"interval", "1h"}, {"duration", "1h"},
    {"timeout", "30s"},      {"period", "1h"},       {"role", "member"}, {"method", "GET"},
    {"sort", "asc"},         {"order", "asc"},
};

bool says_missing(std::string_view text) {
  return contains_any(
      text, {"required", "missing", "empty", "blank", "must be set", "must be provided", "not present",
             "not null", "not be null", "mandatory", "need", "not specified", "no ", "be given"});
}

std::string last_word(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(". \n") + 1);
  return std::string(text.substr(text.find_last_of(" :") + 1));
}

bool is_about_files(std::string_view text) {
  return contains_any(text, {"extension", "file type", "mime", "media type"});
}

// Whether the name's words stand in the text, together or run into one.
bool mentions(const std::vector<std::string>& text, std::string_view name) {
  const std::string plain = singular(plain_name(name));
  for (std::size_t first = 0; first < text.size() && plain.size() > 1; ++first) {
    std::string joined;
    for (std::size_t i = first; i < text.size() && joined.size() < plain.size(); ++i) {
      joined += text[i];
      if (singular(joined) == plain) return true;
    }
  }
  return false;
}

std::vector<double> numbers_in(std::string text) {
  std::ranges::replace_if(text, [](char c) { return has(std::string_view(",;:()[]=<>'\""), c); }, ' ');
  std::vector<double> numbers;
  for (const std::string& word : split(text, " ")) {
    if (const auto number = parse_number(word.ends_with('.') ? word.substr(0, word.size() - 1) : word))
      add_once(numbers, *number);
  }
  return numbers;
}

class Remedies {
 public:
  Remedies(const Case& refused, const Inputs& donor, const World& world)
      : case_(refused),
        donor_(donor),
        world_(world),
        maker_(world.random, world.today, {1, 0.3, 0}, refused.marker),
        slots_(slots_of(*refused.operation, refused.inputs)) {
    for (Slot& slot : slots_of(*refused.operation, donor)) {
      if (std::ranges::find(slots_, slot.pointer, &Slot::pointer) == slots_.end())
        slots_.push_back(std::move(slot));
    }
    std::erase_if(slots_, [](const Slot& slot) { return slot.name.empty(); });
  }

  std::vector<Edit> propose(const std::vector<Complaint>& complaints) {
    std::vector<std::pair<double, Edit>> ranked;
    for (const Complaint& complaint : complaints) {
      const std::vector<std::string> words = words_of(complaint.text);
      bool placed = false;
      for (const Slot& slot : slots_) {
        const double blame = blame_for(slot, complaint, words);
        if (blame == 0) continue;
        placed = true;
        // The first remedies for each suspect come before the later ones for any.
        double rank = 0;
        for (std::optional<Json>& value : remedies_for(slot, complaint))
          ranked.emplace_back(++rank / blame, Edit{slot.pointer, std::move(value)});
      }
      if (!placed || !complaint.field.empty()) add_undeclared(complaint, ranked);
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    std::vector<Edit> edits;
    edits.reserve(ranked.size());
    for (auto& [rank, edit] : ranked) edits.push_back(std::move(edit));
    add_blind(edits);
    return edits;
  }

 private:
  const Json* present(const Slot& slot) const { return find_at(case_.inputs.values, slot.pointer); }

  double blame_for(const Slot& slot, const Complaint& complaint,
                   const std::vector<std::string>& words) const {
    const Json* value = present(slot);
    const bool is_reference =
        std::ranges::any_of(case_.uses, [&](const auto& use) { return use.first == slot.pointer; });
    if (slot.in_path() && is_reference) return 0;
    const bool echoed = value != nullptr && value->is_string() && string_of(*value).size() >= 3 &&
                        contains(lower(complaint.text), lower(string_of(*value)));
    const bool named = plain_name(slot.name) == plain_name(complaint.field);
    const std::string text = lower(complaint.text);
    const bool quoted =
        contains(text, "'" + lower(slot.name) + "'") || contains(text, "\"" + lower(slot.name) + "\"");
    const bool of_that_sort =
        (is_about_files(text) && (slot.shape.is_binary() || lower(slot.name).ends_with("name"))) ||
        (contains(text, "duration") && contains_any(lower(slot.name), {"interval", "period", "timeout"}));
    const double blame =
        (named || quoted ? 4 : 0) + (echoed ? 2 : 0) + (mentions(words, slot.name) || of_that_sort ? 1.5 : 0);
    // A field inside something that was not sent is an unlikely cause.
    const bool reachable =
        find_at(case_.inputs.values, pointer_parent(slot.pointer)) != nullptr || !slot.in_body();
    return blame * (reachable ? 1 : 0.2) * (value == nullptr && says_missing(text) ? 2 : 1);
  }

  std::vector<std::optional<Json>> remedies_for(const Slot& slot, const Complaint& complaint) {
    const std::string text = lower(complaint.text);
    const Json* value = present(slot);
    const bool may_omit = value != nullptr && !slot.required && !says_missing(text);
    std::vector<std::optional<Json>> all;
    const auto offer = [&](const Json& candidate) {
      const bool spelled = candidate.is_string() && (slot.shape.likely_types() & type::scalar) != 0;
      const Json remedy = spelled ? typed(with_reserved_hosts(string_of(candidate)), slot.shape) : candidate;
      const bool suits = (type_of(remedy) & slot.shape.types) != 0 && (value == nullptr || remedy != *value);
      if (suits && all.size() < most_remedies_an_input && !has(all, std::optional(remedy)))
        all.emplace_back(remedy);
    };
    if (may_omit && contains_any(text, {"unknown", "not allowed", "unexpected", "unrecogni", "only", "exist",
                                        "not found", "cannot be"}))
      all.emplace_back();
    if (const Json* made = find_at(donor_.values, slot.pointer); value == nullptr && made != nullptr)
      offer(*made);
    for (const Json& allowed : complaint.allowed) offer(allowed);
    if (contains_any(text, {"one of", "must be", "allowed", "valid", "expected", "should be", "supported"})) {
      for (const std::string& listed : values_in_prose(complaint.text)) {
        if (plain_name(listed) != plain_name(slot.name) && !contains(listed, world_.marker.run()))
          offer(listed);
      }
    }
    if (auto filled = with_missing_key(slot, complaint.text)) all.emplace_back(std::move(filled));
    for (const Json& bounded : within_bounds(slot, complaint.text)) offer(bounded);
    for (const std::string& formatted : in_named_formats(slot, complaint.text)) offer(formatted);
    if (may_omit && !has(all, std::nullopt)) all.emplace_back();
    for (const std::string& quoted : values_in_prose(slot.shape.description)) offer(quoted);
    for (const auto& [ending, common] : common_values) {
      if (lower(slot.name).ends_with(ending)) offer(common);
    }
    if (value != nullptr && value->is_number()) offer(0);
    const Glossary* nearby = case_.target != nullptr ? &case_.target->glossary : nullptr;
    for (const Glossary* glossary : {nearby, &world_.inventory.glossary()}) {
      if (glossary != nullptr && !glossary->values_of(slot.name).empty())
        offer(glossary->values_of(slot.name).front());
    }
    for (int i = 0; i < 3; ++i) offer(maker_.make(Shape(slot.declared), slot.name));
    return all;
  }

  // A map's keys are in no schema, so only the complaint can name one that is missing.
  std::optional<Json> with_missing_key(const Slot& slot, const std::string& text) {
    if (slot.shape.likely_types() != type::object || !slot.shape.property_names().empty() ||
        !says_missing(lower(text)))
      return std::nullopt;
    const std::vector<std::string> quoted = values_in_prose(text);
    const std::string key = !quoted.empty() ? quoted.back() : last_word(text);
    Json map = present(slot) != nullptr && present(slot)->is_object() ? *present(slot) : Json::object();
    if (key.empty() || map.contains(key) || says_missing(lower(key))) return std::nullopt;
    map[key] = maker_.make(slot.shape.property(key), key);
    return map;
  }

  std::vector<Json> within_bounds(const Slot& slot, const std::string& text) {
    std::vector<Json> values;
    const Types types = slot.shape.likely_types();
    const bool about_size = contains_any(
        lower(text), {"char", "length", "long", "short", "size", "item", "element", "least", "most"});
    for (const double number : numbers_in(text)) {
      if ((types & type::number) != 0) {
        for (const double near : {number, number + 1, number - 1}) values.push_back(json_number(near));
      } else if (about_size && number >= 1 && number <= 1000) {
        Shape sized = slot.shape;
        sized.length =
            sized.item_count = {static_cast<std::size_t>(number), static_cast<std::size_t>(number)};
        values.push_back(maker_.make(sized, slot.name));
      }
    }
    return values;
  }

  std::vector<std::string> in_named_formats(const Slot& slot, const std::string& text) {
    std::vector<std::string> texts;
    if ((slot.shape.likely_types() & type::string) == 0) return texts;
    const std::size_t start = text.find('^');
    if (const std::size_t end = text.rfind('$');
        start != std::string::npos && end != std::string::npos && start < end) {
      const auto pattern = Pattern::compile(text.substr(start, end - start + 1));
      if (const auto matching = pattern ? pattern->generate(world_.random, 1, 64) : std::nullopt)
        texts.push_back(*matching);
    }
    const std::string plain = lower(text);
    if (contains(plain + lower(slot.shape.description), "ssh") && contains(lower(slot.name), "key")) {
      texts.push_back(text_for_name("ssh_public_key", world_.random, world_.today).value_or(""));
    }
    if (is_about_files(plain))
      texts.push_back(slot.shape.is_binary() ? sample_file("image/png", "").bytes : case_.marker + ".png");
    if (contains_any(plain, {"canonical", "fqdn", "qualified", "domain", "hostname", "trailing dot"})) {
      texts.insert(texts.end(), {case_.marker + ".example.com.", case_.marker + ".example.com"});
    }
    for (const auto& [word, format] : format_words) {
      const auto formatted = contains(plain, word)
                                 ? text_in_format(format, world_.random, world_.today, slot.name)
                                 : std::nullopt;
      if (formatted) texts.push_back(format == "email" ? case_.marker + "@example.com" : *formatted);
    }
    if (contains_any(plain, {"upper", "capital"}) && present(slot) != nullptr)
      texts.push_back(upper(plain_text(*present(slot))));
    return texts;
  }

  // The API may require a field that its document never mentions.
  void add_undeclared(const Complaint& complaint, std::vector<std::pair<double, Edit>>& ranked) {
    std::string name = complaint.field;
    const std::vector<std::string> quoted = values_in_prose(complaint.text);
    const std::string subject = contains(complaint.text, " is ")
                                    ? last_word(cut(complaint.text, " is ").first)
                                    : last_word(complaint.text);
    if (name.empty()) name = !quoted.empty() ? quoted.front() : subject;
    const bool declared = std::ranges::any_of(
        slots_, [&](const Slot& slot) { return plain_name(slot.name) == plain_name(name); });
    const Json* body = case_.inputs.body();
    if (declared || name.empty() || has(name, ' ') || says_missing(lower(name)) ||
        !says_missing(lower(complaint.text)) || body == nullptr || !body->is_object())
      return;
    ranked.emplace_back(0.5, Edit{pointer_to("/body", name), maker_.make({}, name)});
  }

  // For a refusal that points at nothing, or whose own remedies fail: add, drop or redo one input.
  void add_blind(std::vector<Edit>& edits) {
    std::vector<Edit> blind;
    for (const Slot& slot : slots_) {
      if (slot.in_path() || std::ranges::count(slot.pointer, '/') != 2) continue;
      const bool drops = present(slot) != nullptr && !slot.required;
      blind.push_back(
          {slot.pointer, drops ? std::nullopt : std::optional(maker_.make(Shape(slot.declared), slot.name))});
    }
    world_.random.shuffle(blind);
    blind.resize(std::min(blind.size(), most_blind_remedies));
    std::ranges::move(blind, std::back_inserter(edits));
  }

  const Case& case_;
  const Inputs& donor_;
  const World& world_;
  ValueMaker maker_;
  std::vector<Slot> slots_;  // those that were sent, then those that could have been
};

}  // namespace

std::vector<Edit> propose_remedies(const Case& refused, const Inputs& donor,
                                   const std::vector<Complaint>& complaints, const World& world) {
  return Remedies(refused, donor, world).propose(complaints);
}

}  // namespace unrest
