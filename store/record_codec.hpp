#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/json/json.hpp"
#include "core/text/encoding.hpp"
#include "core/text/utf8.hpp"
#include "store/fields.hpp"
#include "store/store.hpp"

// JSON text for any type that has an `each_field`. A string that is not UTF-8 is written as {"base64": …}, so
// every byte comes back. Decoding gives nothing for damaged text, and takes an absent member for its default.
namespace unrest {

struct RecordWriter {
  template <class Plain>
    requires std::is_arithmetic_v<Plain> || std::is_enum_v<Plain>
  static Json write(Plain plain) {
    return plain;
  }
  static Json write(Instant moment) { return moment.time_since_epoch().count(); }
  static Json write(std::string bytes) {
    return is_utf8(bytes) ? Json(std::move(bytes)) : Json::object({{"base64", base64_encode(bytes)}});
  }
  static Json write(const Headers& headers) { return write(NamedValues(headers.begin(), headers.end())); }

  template <class Item>
  static Json write(std::optional<Item> item) {
    return item ? write(std::move(*item)) : Json();
  }
  template <class Item>
  static Json write(std::vector<Item> items) {
    Json array = Json::array();
    for (Item& item : items) array.push_back(write(std::move(item)));
    return array;
  }
  template <class Item>
  static Json write(const std::map<std::string, Item>& items) {
    Json object = Json::object();
    for (const auto& [name, item] : items) object[name] = write(item);
    return object;
  }
  template <class Record>
    requires std::is_class_v<Record>
  static Json write(Record record) {
    Json object = Json::object();
    each_field(record, [&](const char* name, auto& field) { object[name] = write(std::move(field)); });
    return object;
  }
};

// These throw Json::exception at a value of the wrong type.
struct RecordReader {
  template <class Plain>
    requires std::is_arithmetic_v<Plain> || std::is_enum_v<Plain>
  static void read(const Json& json, Plain& plain) {
    json.get_to(plain);
  }
  static void read(const Json& json, Instant& moment) {
    moment = Instant(Duration(json.get<std::int64_t>()));
  }
  static void read(const Json& json, std::string& bytes) {
    const auto decoded = json.is_object() ? base64_decode(string_of(json.at("base64"))) : std::nullopt;
    bytes = decoded ? *decoded : string_of(json);
  }
  static void read(const Json& json, Headers& headers) {
    NamedValues fields;
    read(json, fields);
    for (auto& [name, value] : fields) headers.add(std::move(name), std::move(value));
  }

  template <class Item>
  static void read(const Json& json, std::optional<Item>& item) {
    read(json, item.emplace());
  }
  template <class Item>
  static void read(const Json& json, std::vector<Item>& items) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, items.emplace_back());
  }
  template <class Item>
  static void read(const Json& json, std::map<std::string, Item>& items) {
    for (const auto& [name, item] : json.get_ref<const Json::object_t&>()) read(item, items[name]);
  }
  template <class Record>
    requires std::is_class_v<Record>
  static void read(const Json& json, Record& record) {
    const auto& members = json.get_ref<const Json::object_t&>();
    each_field(record, [&](const char* name, auto& field) {
      const auto found = members.find(name);
      if (found != members.end() && !found->second.is_null()) read(found->second, field);
    });
  }
};

template <class Value>
std::string encode_record(const Value& value) {
  return json_text(RecordWriter::write(value));
}

template <class Value>
std::optional<Value> decode_record(std::string_view record) {
  const Json parsed = parse_own_json(record);
  if (parsed.is_null()) return std::nullopt;
  try {
    Value value;
    RecordReader::read(parsed, value);
    return value;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

// A snapshot that is absent or damaged gives the default, since its bot will make it again.
template <class Value>
Value load_record(Store& store, const std::string& api, const std::string& name) {
  return decode_record<Value>(store.snapshot(api, name).content).value_or(Value());
}

template <class Value>
void save_record(Store& store, const std::string& api, const std::string& name, const Value& value) {
  store.save_snapshot(api, name, encode_record(value));
}

}  // namespace unrest
