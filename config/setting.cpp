#include "config/setting.hpp"

#include <fmt/format.h>

#include "config/variables.hpp"
#include "core/json/pointer.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"

namespace unrest {
namespace {

constexpr std::size_t max_settings_bytes = 1 << 20;

// A forgotten space, as in "bearer:abc", makes a secret part of a key.
std::string leading_name(std::string_view key) {
  const auto* const end =
      std::ranges::find_if(key, [](char c) { return !is_alphanumeric(c) && c != '_' && c != '-'; });
  return shorten(std::string_view(key.begin(), end), 40);
}

[[noreturn]] void fail_unknown_key(const Setting& entry, const std::vector<std::string>& keys) {
  const std::string name = leading_name(entry.key());
  if (has(keys, name)) entry.fail("a space or a colon is missing after " + name, "write " + name + ": value");
  // So does a stray comma inside braces, and then the key has no value.
  const bool safe_to_show = !name.empty() && (entry || !nearest_name(name, keys).empty());
  entry.fail(safe_to_show ? "unknown key \"" + name + "\"" : "unknown key", suggest_name(name, keys));
}

}  // namespace

std::string SettingsFile::folder() const {
  return source.name.substr(0, source.name.rfind('/') + 1);
}

Source read_settings(const std::string& path, std::string_view bytes) {
  if (lower(path).ends_with(".toml"))
    throw Fatal({path, "TOML is not supported", "write the file as YAML or JSON"});
  if (bytes.size() > max_settings_bytes) {
    throw Fatal(
        {path,
         fmt::format("the file is larger than the limit of {} MiB for settings", max_settings_bytes >> 20),
         "check the path, and keep long lists of values in a CSV file"});
  }
  return *read_source(path, bytes, Reading::exact);
}

const Json& Setting::written() const {
  static const Json absent;
  return value_ != nullptr ? *value_ : absent;
}

Setting Setting::operator[](std::string_view key) const {
  require_object();
  return {*file_, find_member(written(), key), pointer_to(pointer_, key), std::string(key)};
}

Setting Setting::required(std::string_view key) const {
  Setting found = (*this)[key];
  if (!found) found.fail(fmt::format("{} is missing", key), "add it");
  return found;
}

Setting Setting::at_most_one_of(const std::vector<std::string>& keys) const {
  Setting chosen(*file_, nullptr, pointer_, "");
  for (const std::string& key : keys) {
    const Setting candidate = (*this)[key];
    if (!candidate) continue;
    if (chosen)
      candidate.fail(fmt::format("{} and {} cannot both be given", chosen.key(), key), "remove one");
    chosen = candidate;
  }
  return chosen;
}

void Setting::allow_keys(const std::vector<std::string>& keys) const {
  if (*this && !written().is_object()) {
    fail("expected keys and values here", "use some of " + join(keys, ", "));
  }
  for (const Setting& entry : members()) {
    if (!has(keys, entry.key()) && !entry.key().starts_with("x-")) fail_unknown_key(entry, keys);
  }
}

std::vector<Setting> Setting::members() const {
  require_object();
  std::vector<Setting> entries;
  for (const auto& [key, value] : members_of(written())) entries.push_back((*this)[key]);
  std::ranges::stable_sort(entries, {}, [&](const Setting& entry) {
    const SourceMark* mark = file_->source.mark_at(entry.pointer_);
    return mark != nullptr ? std::pair(mark->line, mark->column) : std::pair(0U, 0U);
  });
  return entries;
}

std::vector<Setting> Setting::items() const {
  if (!*this) return {};
  if (!written().is_array()) return {*this};
  std::vector<Setting> list;
  for (const Json& item : written()) list.push_back({*file_, &item, pointer_to(pointer_, list.size()), key_});
  return list;
}

std::string Setting::text() const {
  NamedValues used;
  return filled_text(used);
}

std::string Setting::secret_text() const {
  return filled_text(file_->secrets);
}

Json Setting::secret_data() const {
  return filled_data(file_->secrets);
}

std::string Setting::path() const {
  std::string given(trim(text()));
  if (given.empty() || given == "none" || given.starts_with('/') || contains(given, "://")) return given;
  if (given.starts_with("~/")) {
    if (const auto home = file_->surroundings.variable("HOME")) return *home + given.substr(1);
  }
  return file_->folder() + given.substr(given.starts_with("./") ? 2 : 0);
}

std::string Setting::file_content() const {
  Result<std::string> content = file_->surroundings.read_file(path());
  if (!content) {
    const Problem& problem = content.problem();
    fail(Problem{problem.where, problem.message}.text(),
         problem.remedy.empty() ? "a relative path starts at this file's folder" : problem.remedy);
  }
  return *std::move(content);
}

bool Setting::flag() const {
  return is_one_of(choice({"true", "false", "yes", "no", "on", "off"}), {"true", "yes", "on"});
}

std::string Setting::choice(const std::vector<std::string>& choices) const {
  if (!*this) return "";
  const std::string given = text();
  for (const std::string& candidate : choices) {
    if (equal_ignoring_case(candidate, trim(given))) return candidate;
  }
  fail(fmt::format("{} cannot be \"{}\"", key_, printable(shorten(plain_text(written()), 40))),
       suggest_name(given, choices));
}

void Setting::fail(std::string message, std::string remedy) const {
  throw Fatal({where(), std::move(message), std::move(remedy)});
}

void Setting::require_object() const {
  if (*this && !written().is_object()) {
    fail("expected keys and values here", "write each as name: value, with a space after the colon");
  }
}

std::string Setting::filled_text(NamedValues& used) const {
  if (!*this) return "";
  if (written().is_structured()) {
    fail("expected a single value here", "put it in quotes if it holds brackets, braces or \": \"");
  }
  Result<std::string> filled = fill_variables(plain_text(written()), file_->surroundings, used);
  if (!filled) fail(filled.problem().message, filled.problem().remedy);
  return *std::move(filled);
}

Json Setting::filled_data(NamedValues& used) const {
  if (written().is_string()) return filled_text(used);
  if (!written().is_structured()) return written();
  Json filled(written().type());
  if (filled.is_object()) {
    for (const Setting& entry : members()) filled[entry.key()] = entry.filled_data(used);
  } else {
    for (const Setting& item : items()) filled.push_back(item.filled_data(used));
  }
  return filled;
}

}  // namespace unrest
