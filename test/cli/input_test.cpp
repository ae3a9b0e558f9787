#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/http/url.hpp"
#include "test/support/rig.hpp"

// Flags, unrest.yaml and documents: what good ones do, and what bad ones are told.
namespace unrest::input_test {

using namespace test;

const std::string garden = openapi(R"(
  /plants:
    get:
      operationId: listPlants
      tags: [green]
      parameters:
        - {name: bed, in: query, required: true, schema: {type: string}}
        - {name: depth, in: query, required: true, schema: {type: integer}}
      responses: &fine {204: {description: Fine}}
  /tools:
    get: {operationId: listTools, tags: [shed], deprecated: true, responses: *fine}
    head: {tags: [shed], responses: *fine})");

void check_refused(const Run& run, const std::vector<std::string>& mentions) {
  INFO(run.err);
  CHECK(run.status == 2);
  for (const std::string& mention : mentions) CHECK(contains(run.err, mention));
}

Texts values_sent(const Rig& rig, const std::string& parameter) {
  Texts values;
  for (const Request& request : rig.log()) {
    for (const auto& [name, value] : split_query(cut(request.url, "?").second)) {
      if (name == parameter) values.insert(decode_query_text(value));
    }
  }
  return values;
}

// A port that refuses connections, and that nobody else can take meanwhile.
class ClosedPort {
 public:
  ClosedPort() {
    socklen_t size = sizeof address_;
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    REQUIRE(bind(socket_, address, size) == 0);
    REQUIRE(getsockname(socket_, address, &size) == 0);
  }
  ClosedPort(const ClosedPort&) = delete;
  ClosedPort& operator=(const ClosedPort&) = delete;
  ~ClosedPort() { close(socket_); }

  std::string url() const { return fmt::format("http://127.0.0.1:{}", ntohs(address_.sin_port)); }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

TEST_CASE("A bad flag exits 2 with its remedy and nothing is sent") {
  Rig rig(garden);
  for (const auto& [flags, mention] : NamedValues{{"--max-request 5", "did you mean --max-requests?"},
                                                  {"--writes some", "none, own, add or all"},
                                                  {"--workers 0", "from 1 to 256"},
                                                  {"--max-time soon", "90s"},
                                                  {"--rate-limit 5", "20/s"},
                                                  {"--mode positiv", "did you mean positive?"},
                                                  {"--strategy randon", "did you mean random?"},
                                                  {"--checks server_eror", "did you mean server_error?"},
                                                  {"--report jsom=r.json", "did you mean json?"},
                                                  {"--report json=.", "folder"},
                                                  {"-H X-Key", "'Name: value'"},
                                                  {"-u 127.0.0.1", "http://"},
                                                  {"--allow-writes 'GET /plant'", "GET /plants"},
                                                  {"--include-path /absent", "unrest inspect"},
                                                  {"--include-path-regex '('", "("},
                                                  {"--store api.yaml", "api.yaml"}}) {
    INFO(flags);
    check_refused(rig.fuzz(flags), {mention});
  }
  check_refused(rig.run("fuz"), {"did you mean fuzz?"});
  check_refused(rig.run(""), {"fuzz"});
  CHECK(rig.log().empty());
  CHECK(rig.files.read("api.yaml") == garden);
}

TEST_CASE("Help and version exit 0") {
  Rig rig("");
  for (const auto& [flags, mention] :
       NamedValues{{"--version", "unrest "}, {"--help", "clean"}, {"fuzz --help", "server_error"}}) {
    const Run run = rig.run(flags);
    CHECK(run.status == 0);
    CHECK(contains(run.out, mention));
  }
}

TEST_CASE("A missing or broken document exits 2 with its place and nothing is sent") {
  Rig rig("");
  check_refused(rig.run("fuzz absent.yaml -u $URL"), {"absent.yaml", "check the path"});
  check_refused(rig.run("fuzz . -u $URL"), {"folder"});
  for (const auto& [document, mention] :
       NamedValues{{"", "empty"},
                   {"openapi: 3.0.3\npaths: {\n  /a: [}\n", "api.yaml:3:"},
                   {"{\"openapi\": \"3.0.3\",\n \"paths\": {\"/a\"", "api.yaml:2:"},
                   {"<!DOCTYPE html><html><body>Log in</body></html>", "HTML"},
                   {"asyncapi: 3.0.0\n", "AsyncAPI"},
                   {openapi(" {}"), "no operations"}}) {
    rig.files.write("api.yaml", document);
    check_refused(rig.fuzz(), {"api.yaml", mention});
  }
  CHECK(rig.log().empty());
}

TEST_CASE("A URL that gives no document exits 2 and says what it gave") {
  Rig rig("", [](const Request& request) {
    return request.url == "/docs" ? Response{.status = 200, .body = "<!doctype html><div id=swagger-ui>"}
                                  : answer(request.url == "/shut" ? 401 : 404);
  });
  check_refused(rig.run("fuzz $URL/docs"), {"HTML"});
  check_refused(rig.run("fuzz $URL/shut"), {"401", "-H"});
  check_refused(rig.run("fuzz $URL/absent"), {"404"});
  CHECK(rig.targets() == Texts{"GET /docs", "GET /shut", "GET /absent"});
}

TEST_CASE("Nobody waits for a document that wants credentials") {
  Rig rig("", always(answer(401)));
  CHECK(contains(rig.run("fuzz $URL/api.yaml --wait-for-schema 1h").err, "pass credentials"));
  CHECK(rig.log().size() == 1);
}

TEST_CASE("An unreachable API or document exits 2 and is no fault") {
  const ClosedPort port;
  Rig rig(garden);
  const Run run = rig.fuzz("-u " + port.url());
  check_refused(run, {port.url(), "running"});
  CHECK(run.checks() == Texts{});
  check_refused(rig.run("fuzz " + port.url() + "/api.yaml"), {port.url(), "--wait-for-schema"});
}

TEST_CASE("A bad configuration exits 2 with its line and nothing is sent") {
  Rig rig(garden);
  check_refused(rig.fuzz(rig.configure("writes: own\nrate_limt: 5/s")),
                {"unrest.yaml:4:", "did you mean rate_limit?"});
  check_refused(rig.fuzz(rig.configure("auth: {bearer: '${ABSENT}'}")), {"unrest.yaml:3:", "ABSENT"});
  check_refused(rig.fuzz(rig.configure("values: [{name: bed, csv: absent.csv}]")), {"absent.csv"});
  check_refused(rig.fuzz("--config absent.yaml"), {"absent.yaml"});
  CHECK(rig.log().empty());
}

// The test's own server is the proxy, so that any attempt to reach the host would end in its log.
TEST_CASE("A host that only a document names is never contacted") {
  Rig rig(garden + "servers: [url: 'http://garden.invalid/v1']");
  check_refused(rig.run("fuzz api.yaml --proxy $URL"), {"--url"});
  CHECK(rig.log().empty());

  rig.files.write("api.yaml", openapi("\n  /plants: {$ref: 'http://garden.invalid/plants.yaml'}"));
  CHECK(contains(rig.run("inspect api.yaml --proxy $URL").out, "--allow-ref-host garden.invalid"));
  CHECK(rig.log().empty());
  rig.run("inspect api.yaml --proxy $URL --allow-ref-host garden.invalid");
  CHECK(rig.targets() == Texts{"GET http://garden.invalid/plants.yaml"});
}

TEST_CASE("Neither an operation's own server nor a redirect leads away from the target") {
  const Rig elsewhere("");
  Rig rig(openapi("\n  /a: {servers: [url: '" + elsewhere.url() +
                  "'], get: {responses: {302: {description: Moved}}}}"),
          always({.status = 302, .headers = {{"Location", elsewhere.url() + "/a"}}}));
  rig.fuzz("--max-requests 10 -H 'Authorization: Bearer sesame-4471'");
  CHECK_FALSE(rig.log().empty());
  CHECK(elsewhere.log().empty());
}

TEST_CASE("A loopback server that the document names is the default target") {
  Rig rig("");
  rig.files.write("api.yaml", garden + "servers: [url: '" + rig.url() + "/v1']");
  CHECK(rig.run("fuzz api.yaml --mode positive --max-requests 10").status == 0);
  CHECK(rig.targets().contains("GET /v1/tools"));
}

TEST_CASE("The configuration in the folder is used only for the document that it names") {
  Rig rig(garden);
  rig.configure("spec: api.yaml\nurl: ${URL}\nheaders: {X-Tenant: acme}");
  CHECK(rig.run("fuzz --mode positive --max-requests 5").status == 0);
  CHECK(rig.log().back().headers.get("X-Tenant") == "acme");
  rig.files.write("other.yaml", garden);
  const Run other = rig.run("fuzz other.yaml --max-requests 5 --url " + rig.url());
  CHECK(rig.log().back().headers.get("X-Tenant").empty());
  CHECK(contains(other.err, "--config"));
}

TEST_CASE("A fixed value is never varied and a list is drawn from") {
  Rig rig(garden);
  rig.fuzz(rig.configure("values: {bed: 007}"));
  CHECK(values_sent(rig, "bed") == Texts{"007"});
  rig.take_log();
  rig.fuzz("--mode positive " + rig.configure("values: [{type: integer, values: [31, 47]}]"));
  CHECK(values_sent(rig, "depth").count("31") + values_sent(rig, "depth").count("47") == 2);
}

TEST_CASE("A CSV column beside the configuration supplies values that cannot be guessed") {
  Rig rig(garden, [](const Request& request) {
    return answer(contains(request.url, "bed=by%20the%20wall%3B%20north") ? 204 : 404);
  });
  rig.files.write("conf/beds.csv", "\xef\xbb\xbfSize;Bed\r\n4;herbs\r\n9;\"by the wall; north\"\r\n");
  rig.files.write("conf/unrest.yaml",
                  "apis: {garden: {values: [{operation: listPlants, name: bed, csv: beds.csv}]}}");
  CHECK(rig.fuzz("--mode positive --config conf/unrest.yaml").reached("GET /plants"));
  CHECK(values_sent(rig, "bed").contains("herbs"));
  CHECK_FALSE(values_sent(rig, "bed").contains("Bed"));
}

TEST_CASE("An overlay corrects the document before it is tested") {
  Rig rig(garden);
  rig.files.write("fixes.yaml", R"(overlay: 1.0.0
info: {title: Fixes, version: "1"}
actions:
  - {target: "$.paths['/plants'].get.parameters[*].schema", update: {type: integer, enum: [12]}}
  - {target: "$.paths['/tools']", remove: true})");
  for (const std::string& flags :
       {std::string("--overlay fixes.yaml"), rig.configure("overlays: fixes.yaml")}) {
    rig.fuzz("--mode positive --max-requests 20 " + flags);
    CHECK(rig.targets() == Texts{"GET /plants?bed=12&depth=12"});
  }
}

TEST_CASE("Filters choose the operations that are sent") {
  Rig rig(garden);
  for (const auto& [flags, wanted] :
       NamedValues{{"--include-path /plants", "GET /plants"},
                   {"--include-tag shed", "GET /tools, HEAD /tools"},
                   {"--include-tag shed --exclude-method head", "GET /tools"},
                   {"--include-operation-id-regex '^list'", "GET /plants, GET /tools"},
                   {"--exclude-name 'GET /plants' --exclude-deprecated", "HEAD /tools"},
                   {rig.configure("exclude: [listTools]"), "GET /plants, HEAD /tools"}}) {
    rig.fuzz("--mode positive --max-requests 15 " + flags);
    Texts sent;
    for (const Request& request : rig.take_log()) sent.insert(request.method + " " + path_of(request));
    INFO(flags);
    CHECK(join({sent.begin(), sent.end()}, ", ") == wanted);
  }
}

}  // namespace unrest::input_test
