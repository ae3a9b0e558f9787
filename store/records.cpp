#include "store/records.hpp"

#include "core/json/json.hpp"
#include "core/text/encoding.hpp"
#include "core/text/utf8.hpp"

namespace unrest {
namespace {

// Each type's members are listed once, for writing and reading alike. The names are the stored format.

void each_field(Request& request, auto&& visit) {
  visit("method", request.method);
  visit("url", request.url);
  visit("headers", request.headers);
  visit("body", request.body);
}

void each_field(NamedValue& pair, auto&& visit) {
  visit("name", pair.first);
  visit("value", pair.second);
}

void each_field(Capture& capture, auto&& visit) {
  visit("variable", capture.variable);
  visit("pointer", capture.pointer);
  visit("value", capture.value);
}

void each_field(Step& step, auto&& visit) {
  visit("request", step.request);
  visit("captures", step.captures);
}

void each_field(LedgerEntry& entry, auto&& visit) {
  visit("id", entry.id);
  visit("parent", entry.parent);
  visit("order", entry.order);
  visit("operation", entry.operation);
  visit("base_url", entry.base_url);
  visit("user", entry.user);
  visit("marker", entry.marker);
  visit("marked_fields", entry.marked_fields);
  visit("located", entry.located);
  visit("answered", entry.answered);
  visit("removal", entry.removal);
  visit("read_url", entry.read_url);
  visit("fingerprint", entry.fingerprint);
  visit("list_urls", entry.list_urls);
  visit("key_pointers", entry.key_pointers);
  visit("removal_pattern", entry.removal_pattern);
}

void each_field(KeptExchange& sample, auto&& visit) {
  visit("operation", sample.operation);
  visit("request", sample.request);
  visit("status", sample.status);
  visit("headers", sample.headers);
  visit("body", sample.body);
}

struct RecordWriter {
  static Json write(bool flag) { return flag; }
  static Json write(int number) { return number; }
  static Json write(std::uint64_t number) { return number; }
  static Json write(std::string bytes) {
    return is_utf8(bytes) ? Json(std::move(bytes)) : Json::object({{"base64", base64_encode(bytes)}});
  }
  static Json write(std::optional<std::string> bytes) { return bytes ? write(std::move(*bytes)) : Json(); }
  static Json write(const Headers& headers) { return write(NamedValues(headers.begin(), headers.end())); }

  template <class Item>
  static Json write(std::vector<Item> items) {
    Json array = Json::array();
    for (Item& item : items) array.push_back(write(std::move(item)));
    return array;
  }

  template <class Record>
  static Json write(Record record) {
    Json object = Json::object();
    each_field(record, [&](const char* name, auto& field) { object[name] = write(std::move(field)); });
    return object;
  }
};

// These throw Json::exception at a value of the wrong type.
struct RecordReader {
  static void read(const Json& json, bool& flag) { json.get_to(flag); }
  static void read(const Json& json, int& number) { json.get_to(number); }
  static void read(const Json& json, std::uint64_t& number) { json.get_to(number); }
  static void read(const Json& json, std::string& bytes) {
    const auto decoded = json.is_object() ? base64_decode(string_of(json.at("base64"))) : std::nullopt;
    bytes = decoded ? *decoded : string_of(json);
  }
  static void read(const Json& json, std::optional<std::string>& bytes) { read(json, bytes.emplace()); }
  static void read(const Json& json, Headers& headers) {
    NamedValues fields;
    read(json, fields);
    for (auto& [name, value] : fields) headers.add(std::move(name), std::move(value));
  }

  template <class Item>
  static void read(const Json& json, std::vector<Item>& items) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, items.emplace_back());
  }

  template <class Record>
  static void read(const Json& json, Record& record) {
    const auto& members = json.get_ref<const Json::object_t&>();
    each_field(record, [&](const char* name, auto& field) {
      const auto found = members.find(name);
      if (found != members.end() && !found->second.is_null()) read(found->second, field);
    });
  }
};

template <class Value>
std::optional<Value> decode_record(std::string_view record) {
  const ParsedJson parsed = parse_json(record);
  if (!parsed.value) return std::nullopt;
  try {
    Value value;
    RecordReader::read(*parsed.value, value);
    return value;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string encode_texts(const std::vector<std::string>& texts) {
  return json_text(RecordWriter::write(texts));
}

std::optional<std::vector<std::string>> decode_texts(std::string_view record) {
  return decode_record<std::vector<std::string>>(record);
}

std::string encode_steps(const std::vector<Step>& steps) {
  return json_text(RecordWriter::write(steps));
}

std::optional<std::vector<Step>> decode_steps(std::string_view record) {
  return decode_record<std::vector<Step>>(record);
}

std::string encode_ledger_entry(const LedgerEntry& entry) {
  return json_text(RecordWriter::write(entry));
}

std::optional<LedgerEntry> decode_ledger_entry(std::string_view record) {
  return decode_record<LedgerEntry>(record);
}

std::string encode_sample(const KeptExchange& sample) {
  return json_text(RecordWriter::write(sample));
}

std::optional<KeptExchange> decode_sample(std::string_view record) {
  return decode_record<KeptExchange>(record);
}

}  // namespace unrest
