#include <filesystem>

#include "bots/reporter/report.hpp"
#include "core/text/encoding.hpp"
#include "test/support/rig.hpp"

// A secret in every place where one can enter, an API that echoes them all, and everything that is written.
namespace unrest::masking_test {

using namespace test;

const std::string echoing_api = openapi(R"(
  /broken: {get: &read {responses: {200: {description: Fine, content: {application/json: {schema: {type: object}}}}}}}
  /fine: {get: *read}
  /wrong:
    get:
      parameters: [{name: tenant, in: query, required: true, schema: {type: string}}]
      responses:
        200:
          description: Numbers
          content: {application/json: {schema: {type: object, additionalProperties: {type: integer}}}})");

// All that the server has been told or has issued, as it came and decoded.
class Echo {
 public:
  Response handle(const Request& request) {
    hear(percent_decode(cut(request.url, "?").second));
    hear(percent_decode(request.body.value_or("")));
    for (const auto& [name, value] : request.headers) {
      hear(value);
      if (value.starts_with("Basic ")) hear(base64_decode(value.substr(6)).value_or(""));
    }
    const std::string_view url = cut(request.url, "?").first;
    if (url.ends_with("/openapi.yaml")) return {.status = 200, .body = echoing_api};
    Response response =
        answer(url.ends_with("/broken") ? 500 : 200, {{"message", heard_},
                                                      {"access_token", "sesame-issued-1"},
                                                      {"refresh_token", "sesame-issued-2"},
                                                      {"client_secret", "sesame-in-a-field"}});
    response.headers.add("Set-Cookie", "sid=sesame-cookie-3; HttpOnly");
    return response;
  }

  bool has_heard_secret() const { return contains(heard_, "sesame"); }

 private:
  void hear(const std::string& text) {
    if ((contains(text, "sesame") || text.starts_with("Basic ")) && !contains(heard_, text))
      heard_ += text + " ";
  }

  std::string heard_;
};

struct Entrance {
  std::string flags;
  std::string settings = "headers: {}";
  std::string spec = "api.yaml";
};

const std::vector<Entrance> entrances = {
    {"-H 'Authorization: Bearer sesame-1' -H 'X-Api-Key: sesame/\"2' -H 'Cookie: a=b; sid=sesame-3'"},
    {"--auth ada:sesame-1"},
    {"-u \"http://ada:sesame%401@${URL#http://}\""},
    {.spec = "\"http://ada:sesame-1@${URL#http://}/openapi.yaml?api_key=sesame-2\""},
    {"--proxy \"http://ada:sesame%401@${URL#http://}\""},
    {"--auth-wfc auth.yaml"},
    {"", "headers: {X-Tenant: '${SHOP_SECRET}'}\nvalues: [{name: tenant, value: '${SHOP_SECRET}'}]"},
    {"", "auth: {bearer: sesame-1, query: {key: 'sesame 2&'}, cookies: {sid: sesame-3}}"},
    {"", "auth: {login: {url: /login, json: {password: sesame-1}, token: /access_token}}"},
    {"",
     "auth: {oauth2: {token_url: /token, client_id: a, client_secret: sesame-1, username: b, password: "
     "sesame-2}}"},
    {"", "auth: {token_command: echo sesame-printed}"},
};

std::string every_report(const std::string& stem) {
  std::string flags;
  for (const ReportFormat& format : all_report_formats())
    flags += " --report " + std::string(format.name) + "=" + stem + "." + std::string(format.name);
  return flags;
}

// The names of the files, other than those that the test wrote, that hold a secret or the start of one
// encoded.
Texts leaking_files(const Rig& rig) {
  const std::filesystem::path root = std::filesystem::path(rig.files.path("api.yaml")).parent_path();
  Texts names;
  for (const auto& file : std::filesystem::recursive_directory_iterator(root)) {
    const std::string name = file.path().lexically_relative(root).string();
    if (file.is_regular_file() && !is_one_of(name, {"unrest.yaml", "auth.yaml"}) &&
        contains_any(rig.files.read(name), {"sesame", base64_encode("ada:sesame").substr(0, 12),
                                            base64_encode("a:sesame-").substr(0, 12)}))
      names.insert(name);
  }
  return names;
}

TEST_CASE("No secret reaches any output, report or store, wherever it entered") {
  for (const Entrance& entrance : entrances) {
    INFO(entrance.flags << entrance.settings << entrance.spec);
    Echo echo;
    Rig rig(echoing_api, [&](const Request& request) { return echo.handle(request); });
    rig.environment.emplace_back("SHOP_SECRET", "sesame-variable");
    rig.files.write("auth.yaml", "auth: [{name: ada, fixedHeaders: [{name: X-Token, value: sesame-1}]}]");
    const std::string flags = " -u $URL " + entrance.flags + " " + rig.configure(entrance.settings);
    const Run run = rig.run("fuzz " + entrance.spec + " -w 1 --seed 1 -m positive --max-requests 40" + flags +
                            every_report("out"));
    const Run replay = rig.run("replay --spec " + entrance.spec + flags);
    const Run stored = rig.run("report " + entrance.spec + every_report("stored"));
    const Run summary = rig.run("report");
    INFO(run.err << replay.out << replay.err << stored.err);
    CHECK(stored.status == 0);
    CHECK(contains(summary.out, "server_error"));
    for (const ReportFormat& format : all_report_formats()) {
      CHECK_FALSE(rig.files.read("out." + std::string(format.name)).empty());
      CHECK_FALSE(rig.files.read("stored." + std::string(format.name)).empty());
    }
    CHECK(run.status == 1);
    CHECK(replay.status == 1);
    rig.take_log();
    CHECK(echo.has_heard_secret());
    rig.files.write("terminal.txt",
                    run.out + run.err + replay.out + replay.err + stored.out + stored.err + summary.out);
    CHECK(leaking_files(rig) == Texts{});
  }
}

}  // namespace unrest::masking_test
