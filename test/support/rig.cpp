#include "test/support/rig.hpp"

#include <fmt/format.h>

namespace unrest::test {

std::string openapi(std::string_view paths, std::string_view version) {
  return fmt::format("openapi: {}\ninfo: {{title: Test, version: '1'}}\npaths:{}\n", version, paths);
}

std::string posting(std::string_view path, std::string_view schema, std::string_view version) {
  return openapi(fmt::format(R"(
  {}:
    post:
      responses: {{204: {{description: Taken}}, 400: {{description: Refused}}}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              {})",
                             path, replace_all(schema, "\n", "\n              ")),
                 version);
}

Json json(std::string_view text) {
  ParsedJson parsed = parse_json(text);
  if (!parsed.value) throw std::runtime_error("not JSON: " + shorten(text, 200));
  return std::move(*parsed.value);
}

Json body_of(const Request& request) {
  return parse_json(request.body.value_or("")).value.value_or(nullptr);
}

std::string path_of(const Request& request) {
  return std::string(cut(request.url, "?").first);
}

Response answer(int status) {
  return {.status = status};
}

Response answer(int status, const Json& body) {
  return {.status = status, .headers = {{"Content-Type", "application/json"}}, .body = json_text(body)};
}

HttpServer::Handler always(Response response) {
  return [response = std::move(response)](const Request&) { return response; };
}

Texts Run::checks() const {
  Texts names;
  for (const Json& fault : report.at("faults")) names.insert(text_member(fault, "check"));
  return names;
}

Json Run::fault(std::string_view check) const {
  for (const Json& fault : report.at("faults")) {
    if (text_member(fault, "check") == check) return fault;
  }
  return nullptr;
}

bool Run::reached(std::string_view operation) const {
  return std::ranges::any_of(report.at("operations"), [&](const Json& entry) {
    return text_member(entry, "operation") == operation && entry.at("successes") > 0;
  });
}

Texts Run::unreached() const {
  Texts names;
  for (const Json& entry : report.at("operations")) {
    if (entry.at("successes") == 0 && !entry.contains("left_out"))
      names.insert(text_member(entry, "operation"));
  }
  return names;
}

Texts Run::left_out() const {
  Texts names;
  for (const Json& entry : report.at("operations")) {
    if (entry.contains("left_out")) names.insert(text_member(entry, "operation"));
  }
  return names;
}

std::vector<Json> Run::lines() const {
  std::vector<Json> values;
  for (const std::string& line : split(out, "\n")) {
    if (!line.empty()) values.push_back(json(line));
  }
  return values;
}

Rig::Rig(std::string_view document, HttpServer::Handler handler)
    : server_([this, handler = std::move(handler)](const Request& request) {
        const std::scoped_lock lock(mutex_);
        log_.push_back(request);
        return handler(request);
      }) {
  files.write("api.yaml", document);
  environment = {{"URL", url()}, {"UNREST", UNREST_BINARY}};
}

std::string Rig::fuzzing(const std::string& flags) {
  return "fuzz api.yaml -u $URL -w 1 --seed 1 --max-requests 100 --report json=report.json " + flags;
}

Run Rig::run(const std::string& arguments) {
  Process process = start(arguments);
  return finish(process);
}

Process Rig::start(const std::string& arguments) {
  std::filesystem::remove(files.path("report.json"));
  const std::scoped_lock handler_sees_our_changes(mutex_);
  return {"exec \"$UNREST\" " + arguments, files.folder(), environment};
}

Run Rig::finish(Process& process) const {
  Run run{process.wait(), parse_json(files.read("report.json")).value.value_or(nullptr)};
  // A sanitizer's exit status would pass for "faults were found".
  if (contains_any(run.err, {"Sanitizer", "runtime error:", "internal error", "cut short"})) FAIL(run.err);
  const std::scoped_lock handler_has_returned(mutex_);
  return run;
}

Ended Rig::shell(const std::string& command) const {
  return Process(command, files.folder(), environment).wait();
}

std::string Rig::configure(std::string_view settings) const {
  files.write("unrest.yaml", "apis:\n  test:\n    " + replace_all(settings, "\n", "\n    ") + "\n");
  return "--config unrest.yaml";
}

std::vector<Request> Rig::log() const {
  const std::scoped_lock lock(mutex_);
  return log_;
}

std::vector<Request> Rig::take_log() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(log_, {});
}

Texts Rig::targets() const {
  Texts targets;
  for (const Request& request : log()) targets.insert(request.method + " " + request.url);
  return targets;
}

}  // namespace unrest::test
