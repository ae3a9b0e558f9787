#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/config.hpp"
#include "specs/document/source.hpp"

// Everything here throws Fatal, which the functions of config.hpp turn into their result.
namespace unrest {

struct SettingsFile {
  Source source;
  const Surroundings& surroundings;
  NamedValues& secrets;

  std::string folder() const;  // empty, or ending in a slash
};

Source read_settings(const std::string& path, std::string_view bytes);

// One value of a settings file, present or not, that knows its place. No failure quotes a value that
// may be a secret.
class Setting {
 public:
  explicit Setting(const SettingsFile& file) : Setting(file, &file.source.root, "", "") {}

  const SettingsFile& file() const { return *file_; }
  const std::string& key() const { return key_; }
  std::string where() const { return file_->source.where(pointer_); }
  const Json& written() const;  // before variables are filled in
  bool present() const { return value_ != nullptr; }
  // Present and not empty, as "key:" alone is.
  explicit operator bool() const { return !written().is_null(); }

  Setting operator[](std::string_view key) const;
  Setting required(std::string_view key) const;
  // The one of these keys that is given, or else an absent setting.
  Setting at_most_one_of(const std::vector<std::string>& keys) const;
  // Keys that start with "x-" are always allowed, as a home for anchors and notes.
  void allow_keys(const std::vector<std::string>& keys) const;
  std::vector<Setting> members() const;  // in the author's order
  std::vector<Setting> items() const;    // anything but a list counts as a list of one

  // These fill in variables, and give nothing for what is not given.
  std::string text() const;
  std::string secret_text() const;  // also remembers the variables as secrets

  Json secret_data() const;
  std::string path() const;
  std::string file_content() const;  // of the file at that path
  bool flag() const;
  std::string choice(const std::vector<std::string>& choices) const;  // in any letter case

  [[noreturn]] void fail(std::string message, std::string remedy) const;

 private:
  Setting(const SettingsFile& file, const Json* value, std::string pointer, std::string key)
      : file_(&file), value_(value), pointer_(std::move(pointer)), key_(std::move(key)) {}

  void require_object() const;
  std::string filled_text(NamedValues& used) const;
  Json filled_data(NamedValues& used) const;

  const SettingsFile* file_;
  const Json* value_;
  std::string pointer_;
  std::string key_;  // for messages; an item has that of its list
};

}  // namespace unrest
