#include "specs/document/source.hpp"

#include <fmt/format.h>

#include "core/text/text.hpp"
#include "specs/document/json_reader.hpp"
#include "specs/document/saved_text.hpp"
#include "specs/document/yaml_indentation.hpp"

namespace unrest {
namespace {

// The content decides, since names and media types often lie.
Result<Source> read_json_or_yaml(const std::string& name, std::string_view text, Reading reading) {
  if (!looks_like_json(text)) return read_yaml_however_indented(name, text, reading);
  JsonAttempt json = read_json_text(name, text, reading);
  if (!json.may_be_yaml) return std::move(json.source);

  Result<Source> yaml = read_yaml_however_indented(name, text, reading);
  if (!yaml) return std::move(json.source);
  if (lower(name).ends_with(".json")) {
    Problem forgiven = json.source.problem();
    forgiven.message += ", so the file was read as YAML";
    yaml->problems.push_back(std::move(forgiven));
  }
  return yaml;
}

}  // namespace

Result<Source> read_source(std::string name, std::string_view bytes) {
  return read_source(std::move(name), bytes, Reading::lenient);
}

Result<Source> read_source(std::string name, std::string_view bytes, Reading reading) {
  if (bytes.size() > max_document_bytes) {
    return Problem{std::move(name),
                   fmt::format("the file is larger than the limit of {} MiB", max_document_bytes >> 20),
                   "leave out what is not needed, such as large examples"};
  }
  const Result<SavedText> saved = decode_saved_text(name, bytes);
  if (!saved) return saved.problem();
  Result<Source> source = read_json_or_yaml(name, saved->text, reading);
  if (source)
    source->problems.insert(source->problems.begin(), saved->problems.begin(), saved->problems.end());
  return source;
}

}  // namespace unrest
