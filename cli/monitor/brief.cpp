#include "cli/monitor/brief.hpp"

#include <filesystem>

#include "cli/setup/files.hpp"
#include "core/json/json.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {

std::string monitor_store(const std::string& config_path, const std::string& configured,
                          const std::string& flag) {
  namespace fs = std::filesystem;
  std::string store = flag.empty() ? configured : flag;
  if (store == "none")
    throw Fatal({"store", "a monitor's bots are joined by the store, so it cannot be none",
                 "give a path, or leave it out"});
  if (contains(store, "://")) return store;
  const fs::path path =
      store.empty() ? fs::path(config_path).parent_path() / ".unrest/unrest.db" : fs::path(store);
  return fs::absolute(path).lexically_normal().string();
}

Brief Brief::read(const std::string& path, const std::string& store) {
  Brief brief{.path = std::filesystem::absolute(path).lexically_normal().string()};
  const auto read_and_keep = [&](const std::string& file) {
    Result<std::string> content = read_file(file);
    if (content) brief.files[file] = *content;
    return content;
  };
  const Config config = *read_config(brief.path, {read_and_keep, environment_variable});
  brief.store = monitor_store(brief.path, config.store, store);
  return brief;
}

Config Brief::config() const {
  const auto recall = [this](const std::string& file) -> Result<std::string> {
    const auto found = files.find(file);
    if (found == files.end()) return Problem{file, "the monitor has not read this file"};
    return found->second;
  };
  return *read_config(path, {recall, environment_variable});
}

std::string Brief::encode(std::int64_t token) const {
  Json json = {{"path", base64_encode(path)}, {"store", base64_encode(store)}, {"token", token}};
  for (const auto& [file, content] : files) json["files"][base64_encode(file)] = base64_encode(content);
  return json_text(json);
}

std::pair<Brief, std::int64_t> Brief::decode(std::string_view text) {
  const Json json = parse_own_json(text);
  if (!member(json, "token").is_number_integer())
    throw Fatal({"", "only a monitor can set a bot to work", "run unrest monitor"});
  const auto bytes = [](const std::string& encoded) { return base64_decode(encoded).value_or(""); };
  Brief brief{bytes(text_member(json, "path")), bytes(text_member(json, "store"))};
  for (const auto& [file, content] : members_of(member(json, "files")))
    brief.files[bytes(file)] = bytes(plain_text(content));
  return {std::move(brief), json["token"].get<std::int64_t>()};
}

}  // namespace unrest
