#include "generator/repair/complaints.hpp"

#include "core/json/json.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t longest_refusal_read = 32'768;
constexpr std::size_t longest_complaint = 1000;
constexpr std::size_t most_complaints = 20;

// Where Pydantic, Spring, AJV, Zod, JSON:API, Symfony, Rails and their like name the field.
bool names_place(std::string_view key) {
  return is_one_of(
      key, {"missingproperty", "loc", "field", "fieldname", "fieldnames", "path", "pointer", "instancepath",
            "datapath", "param", "parameter", "property", "propertypath", "attribute", "name"});
}

// Members that hold the complaint. Any other key is taken for the name of a field, as in Django's errors.
bool holds_text(std::string_view key) {
  return is_one_of(
      key, {"message",       "messages",   "msg",    "detail",      "details",        "error",
            "errors",        "reason",     "title",  "description", "defaultmessage", "errordescription",
            "errormessage",  "violations", "issues", "fielderrors", "invalidparams",  "data",
            "params",        "ctx",        "source", "code",        "expected",       "classification",
            "nonfielderrors"});
}

bool is_noise(std::string_view key) {
  return is_one_of(key, {"url", "timestamp", "status", "statuscode", "instance", "traceid", "requestid",
                         "trace", "traceback", "input", "documentationurl", "rejectedvalue", "schemapath"});
}

std::string last_step(const Json& place) {
  if (place.is_array()) {
    const auto named =
        std::find_if(place.rbegin(), place.rend(), [](const Json& step) { return step.is_string(); });
    return named == place.rend() ? "" : last_step(*named);
  }
  std::string text = place.is_string() ? string_of(place) : "";
  std::ranges::replace_if(text, [](char c) { return has(std::string_view("/[]$#"), c); }, '.');
  std::vector<std::string> steps = split(text, ".");
  std::erase_if(steps, [](const std::string& step) { return step.empty() || parse_integer(step); });
  return steps.empty() ? "" : steps.back();
}

std::string place_in(const Json& error, bool top) {
  for (const Json* holder : {&member(error, "params"), &member(error, "source"), &error}) {
    for (const auto& [key, value] : members_of(*holder)) {
      const std::string plain = plain_name(key);
      // At the top, these two are the request's path and the error's class.
      const bool ambiguous = (top && plain == "path") || (plain == "name" && (top || !value.is_string()));
      if (names_place(plain) && !ambiguous && !last_step(value).empty()) return last_step(value);
    }
  }
  return "";
}

void collect(const Json& error, std::string field, bool top, std::vector<Complaint>& complaints) {
  if (error.is_string() && complaints.size() < most_complaints) {
    const bool continues = !field.empty() && !complaints.empty() && complaints.back().field == field;
    Complaint& complaint = continues ? complaints.back() : complaints.emplace_back(Complaint{field});
    complaint.text =
        shorten(complaint.text + (complaint.text.empty() ? "" : ", ") + string_of(error), longest_complaint);
  }
  for (const Json& item : elements_of(error)) collect(item, field, false, complaints);
  const std::string place = place_in(error, top);
  if (!place.empty()) field = place;
  for (const auto& [key, value] : members_of(error)) {
    const std::string plain = plain_name(key);
    const bool listed = value.is_array();  // {"url": ["is invalid"]} is about a field, whatever its name
    if (listed && !field.empty() && complaints.size() < most_complaints &&
        is_one_of(plain, {"options", "allowedvalues", "allowed", "values", "choices", "enum", "permitted"})) {
      complaints.push_back({field, "", elements_of(value)});
    } else if (holds_text(plain) || (!place.empty() && plain == "type")) {
      collect(value, field, false, complaints);
    } else if (place.empty() &&
               (listed || !(is_noise(plain) || (top && is_one_of(plain, {"path", "type", "name"}))))) {
      collect(value, last_step(key), false, complaints);
    }
  }
}

}  // namespace

std::vector<Complaint> read_complaints(const Response& response) {
  const std::string_view body = trim(std::string_view(response.body).substr(0, longest_refusal_read));
  std::vector<Complaint> complaints;
  if (const auto json = parse_json(body).value) {
    collect(*json, "", true, complaints);
  } else if (!body.empty() && !contains(lower(body.substr(0, 200)), "<html")) {
    complaints.push_back({"", shorten(body, longest_complaint)});
  }
  return complaints;
}

std::string gist_of(const std::vector<Complaint>& complaints, std::string_view run_marker) {
  std::vector<std::string> words;
  for (const Complaint& complaint : complaints) {
    for (std::string& word : words_of(complaint.field + " " + complaint.text)) {
      if (!contains(word, run_marker) && std::ranges::none_of(word, is_digit))
        words.push_back(std::move(word));
    }
  }
  return join(words, " ");
}

}  // namespace unrest
