#include "test/parsers/targets.hpp"

#include <zlib.h>

#include "config/csv.hpp"
#include "core/cron.hpp"
#include "core/http/media_type.hpp"
#include "core/http/url.hpp"
#include "core/json/pointer.hpp"
#include "core/json/quick_parser.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "generator/repair/complaints.hpp"
#include "generator/values/maker.hpp"
#include "net/auth/jwt.hpp"
#include "net/client/proxy.hpp"
#include "net/wire/compression.hpp"
#include "net/wire/message_reader.hpp"
#include "oracle/checks/check.hpp"
#include "oracle/expression/predicate.hpp"
#include "oracle/invariants/oracle_file.hpp"
#include "oracle/review/paraphrase.hpp"
#include "oracle/traffic/traffic.hpp"
#include "oracle/triage/baseline.hpp"
#include "specs/document/overlay.hpp"
#include "specs/document/quick_yaml.hpp"
#include "specs/document/saved_text.hpp"
#include "specs/document/yaml_reader.hpp"
#include "specs/pattern/pattern.hpp"
#include "specs/resources/model.hpp"
#include "specs/schema/formats.hpp"
#include "store/segment_codec.hpp"
#include "test/config/given_files.hpp"
#include "test/specs/given_api.hpp"

namespace unrest::test {
namespace {

// Every style of parameter and every kind of body, for the targets whose bytes are not a document.
const std::string every_style = R"(
openapi: 3.0.3
paths:
  /p/{a}/{b}/{c}:
    post:
      parameters:
        - {name: a, in: path, required: true, schema: &list {type: array, items: {type: integer}}}
        - {name: b, in: path, required: true, style: matrix, explode: true, schema: &thing {$ref: '#/thing'}}
        - {name: c, in: path, required: true, style: label, schema: *list}
        - {name: d, in: query, style: deepObject, explode: true, schema: *thing}
        - {name: e, in: query, style: pipeDelimited, explode: false, schema: *list}
        - {name: f, in: query, schema: *thing}
        - {name: g, in: query, content: {application/json: {schema: *thing}}}
        - {name: h, in: header, schema: *thing}
        - {name: i, in: cookie, schema: *list}
      requestBody:
        content: &contents
          application/json: {schema: *thing}
          application/xml: {schema: *thing}
          application/x-www-form-urlencoded: {schema: *thing}
          multipart/form-data: {schema: *thing}
      responses:
        200: {description: it, content: *contents, headers: {h: {required: true, schema: *thing}}}
        400: {description: no}
thing:
  type: object
  required: [id]
  properties:
    id: {type: integer, minimum: 1, xml: {attribute: true}}
    at: {type: string, format: date-time}
    price: {type: number, multipleOf: 0.01}
    on: {type: boolean}
    file: {type: string, format: binary}
    parts: {type: array, uniqueItems: true, items: *thing, xml: {wrapped: true}}
)";

constexpr std::size_t largest_message = 1 << 20;
constexpr Day some_day = std::chrono::year(2030) / 1 / 1;

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

Api& every_style_api() {
  static Api api = given::document(every_style);
  return api;
}

std::optional<WireMessage> read_whole_message(MessageReader::Kind kind, std::string_view bytes) {
  MessageReader reader(kind, largest_message, largest_message);
  std::string input(bytes);
  reader.read(input);
  if (reader.wants_more()) reader.read_end();
  if (reader.progress() != MessageReader::Progress::done) return std::nullopt;
  // What follows a head without a length is the body, so that a mutation need not mend the length too.
  if (!reader.message().declares_body) reader.message().body += input;
  return reader.message();
}

void feed_json(std::string_view bytes) {
  if (const auto quick = parse_ordinary_json(bytes)) {
    promise(json_text(*quick) == json_text(Json::parse(bytes)), "the quick parser reads as the library does");
  }
  if (const ParsedJson parsed = parse_json(bytes); parsed.value) {
    const Json again = parse_json(json_text(*parsed.value)).value.value();
    promise(json_equal(again, *parsed.value), "printed JSON reads back");
    promise(json_hash(again) == json_hash(*parsed.value), "equal values have one hash");
  }
}

void compare_yaml_readers(std::string_view text, Reading reading) {
  const auto quick = read_ordinary_yaml("file", text, reading);
  if (!quick) return;
  const auto library = read_yaml_text("file", text, reading);
  promise(library && json_text(library->root) == json_text(quick->root),
          "quick YAML reads as the library does");
  const auto place = [](const SourceMark& mark) {
    return std::tuple(mark.pointer_hash, mark.line, mark.column);
  };
  promise(std::ranges::equal(quick->marks, library->marks, {}, place, place) &&
              std::ranges::equal(quick->problems, library->problems, {}, &Problem::text, &Problem::text),
          "quick YAML names the same places");
}

void feed_source(std::string_view bytes) {
  for (const Reading reading : {Reading::lenient, Reading::exact}) {
    if (const auto saved = decode_saved_text("file", bytes)) compare_yaml_readers(saved->text, reading);
    const auto source = read_source("file", bytes, reading);
    promise((source ? source->where("/a/0") : source.problem().where).starts_with("file"),
            "the file is named");
  }
}

void feed_document(std::string_view bytes) {
  auto source = read_openapi_source("api.yaml", bytes);
  if (!source) return;
  Api api(std::move(*source), given::fetch_from({}));
  std::vector<const Operation*> operations;
  for (const Heading& heading : api.headings()) {
    if (const auto& operation = api.operation(heading.index)) operations.push_back(&*operation);
  }
  const ResourceModel model(operations);
  Random random(1);
  for (const Operation* operation : operations) {
    const Inputs inputs = ValueMaker(random, some_day, fill::most).make_inputs(*operation);
    judge_request(*operation, encode_request(*operation, inputs, given::base_url), given::base_url);
  }
}

void feed_overlay(std::string_view bytes) {
  static const Source original = *read_source("api.yaml", every_style);
  if (const auto overlay = read_source("overlay.yaml", bytes)) {
    Source document = original;
    apply_overlay(*overlay, document);
  }
}

void feed_pattern(std::string_view bytes) {
  const auto pattern = Pattern::compile(bytes);
  if (!pattern) return;
  Random random(1);
  if (const auto text = pattern->generate(random, 0, 100)) {
    promise(pattern->matches(*text) != false && count_characters(*text) <= 100, "a generated text fits");
  }
}

void feed_rules(std::string_view bytes) {
  const NameResolver resolve = [](const std::string& name) -> Result<std::string> {
    return pointer_to("/query", name);
  };
  static const Json values = given::yaml("{query: {a: 1, b: text, c: true, d: -2.5, e: [1, 2]}}");
  all_hold(parse_rules({std::string(bytes), "api.yaml:1:1"}, resolve).dependencies, values);
}

void feed_expression(std::string_view bytes) {
  static const Call call{
      .input = given::yaml("{limit: 2, q: Ab}"),
      .status = 200,
      .response =
          given::yaml("{total: 3, at: '2030-01-01T00:00:00Z', items: [{id: 1, name: abc}, {id: -2.5}]}")};
  const auto predicate = Predicate::parse(bytes);
  if (!predicate) return;
  if (predicate->judge(call) == Truth::broken)
    promise(!predicate->explain(call).message.empty(), "it says why");
  review::paraphrase(predicate->text());
}

void feed_request(std::string_view bytes) {
  const auto message = read_whole_message(MessageReader::Kind::request, bytes);
  if (!message || !message->target.starts_with('/')) return;
  const Request request{message->method, given::base_url + message->target, message->headers, message->body};
  const Verdict verdict = judge_request(*every_style_api().operation(0), request, given::base_url);
  promise(verdict.validity == Validity::valid || !verdict.reason.empty(), "a verdict has its reason");
}

void feed_answer(std::string_view bytes) {
  const auto message = read_whole_message(MessageReader::Kind::response, bytes);
  if (!message) return;
  Response response{message->status, message->headers, message->body};
  decompress_body(response, largest_message);
  promise(response.body.size() <= largest_message, "a body stays within its limit");
  static const CheckSet checks = *CheckSet::select({}, {});
  const Request request{"POST", given::base_url + "/p/1/;id=1/.1"};
  const Verdict verdict{.values = given::yaml("{body: {id: 1, name: some words}}")};
  checks.judge({*every_style_api().operation(0), request, verdict, response, parse_answer(response)});
  gist_of(read_complaints(response), "marker");
}

void feed_traffic(std::string_view bytes) {
  static const Router router(every_style_api());
  const auto count_in_chunks_of = [bytes](std::size_t size) {
    std::string_view rest = bytes;
    const auto next = [&] {
      return std::exchange(rest, rest.substr(std::min(size, rest.size()))).substr(0, size);
    };
    std::size_t records = 0;
    read_traffic("calls", next, router, [&](const Record&) { ++records; });
    return records;
  };
  promise(count_in_chunks_of(7) == count_in_chunks_of(largest_message), "the cuts do not matter");
}

// The files that people write. One text is tried as each, and so also refers to itself.
void feed_settings(std::string_view bytes) {
  const Surroundings surroundings =
      given_files({{"file", std::string(bytes)}}, {{"TOKEN", "a-secret-token"}});
  std::ignore = read_config("file", surroundings);
  std::ignore = read_auth_file("file", surroundings);
  std::ignore = read_csv_column("file", bytes, {"id"});
  if (const auto baseline = read_baseline("file", bytes)) {
    promise(bool(read_baseline("file", write_baseline(*baseline))), "a written baseline reads back");
  }
  if (const auto oracles = read_oracle_file("file", bytes)) {
    promise(bool(read_oracle_file("file", write_oracle_file(*oracles))), "written oracles read back");
  }
}

// The small languages of a line or less.
void feed_words(std::string_view bytes) {
  if (const auto url = parse_url(bytes)) {
    promise(same_origin(bytes, url->origin()), "a URL has its own origin");
    bypasses_proxy(url->query, *url);
  }
  resolve_reference("http://api.test/a/b?c", bytes);
  if (const auto cron = Cron::parse(bytes)) {
    promise(cron->next(some_day, [](Instant) { return Duration{}; }) > some_day, "cron moves on");
  }
  if (const auto duration = parse_duration(bytes)) describe_duration(*duration);
  if (const auto rate = parse_rate(bytes)) describe_rate(*rate);
  for (const StringFormat& format : all_formats()) format.check(bytes);
  header_parameter(bytes, "boundary");
  media_fit(bytes, "application/problem+json");
  jwt_claims(bytes);
  promise(base64_decode(base64_encode(bytes)) == bytes, "base64 reads back");
  promise(percent_decode(percent_encode(bytes)) == bytes, "escapes read back");
}

// A checksum would stop every mutation at the door, so the bytes stand for what is inside it.
void feed_segment(std::string_view bytes) {
  const std::string_view plain = bytes.substr(0, 0x3fff);
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
            plain.size(), Z_NO_COMPRESSION);
  const std::string head{1, static_cast<char>(plain.size() | 0x80), static_cast<char>(plain.size() >> 7)};
  if (const auto exchanges = decode_segment(head + packed.substr(0, size))) {
    promise(decode_segment(encode_segment(*exchanges)).value().size() == exchanges->size(), "it reads back");
  }
}

constexpr ParserTarget parser_table[] = {
    {"json", feed_json},
    {"source", feed_source},
    {"document", feed_document},
    {"overlay", feed_overlay},
    {"pattern", feed_pattern},
    {"rules", feed_rules},
    {"expression", feed_expression},
    {"request", feed_request},
    {"answer", feed_answer},
    {"traffic", feed_traffic},
    {"settings", feed_settings},
    {"words", feed_words},
    {"segment", feed_segment},
};

}  // namespace

std::span<const ParserTarget> parser_targets() {
  return parser_table;
}

}  // namespace unrest::test
