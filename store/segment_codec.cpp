#include "store/segment_codec.hpp"

#include <bit>
#include <stdexcept>

#include <zlib.h>

#include "store/fields.hpp"

namespace unrest {

void each_field(Response& response, auto&& visit) {
  visit("status", response.status);
  visit("headers", response.headers);
  visit("body", response.body);
  visit("trouble", response.trouble);
  visit("detail", response.detail);
  visit("elapsed", response.elapsed);
}

void each_field(Failure& failure, auto&& visit) {
  visit("check", failure.check);
  visit("severity", failure.severity);
  visit("cause", failure.cause);
  visit("message", failure.message);
  visit("operations", failure.operations);
}

void each_field(Note& note, auto&& visit) {
  visit("kind", note.kind);
  visit("operation", note.operation);
  visit("message", note.message);
}

void each_field(ParsedExchange& /*lent*/, auto&& /*visit*/) {}

void each_field(Exchange& exchange, auto&& visit) {
  visit("producer", exchange.producer);
  visit("number", exchange.number);
  visit("time", exchange.time);
  visit("operation", exchange.operation);
  visit("strategy", exchange.strategy);
  visit("validity", exchange.validity);
  visit("request", exchange.request);
  visit("response", exchange.response);
  visit("sound", exchange.sound);
  visit("addendum", exchange.addendum);
  visit("coverage", exchange.gain.coverage);
  visit("faults", exchange.gain.faults);
  visit("novelty", exchange.gain.novelty);
  visit("failures", exchange.failures);
  visit("notes", exchange.notes);
  visit("steps", exchange.steps);
  visit("steps_complete", exchange.steps_complete);
  visit("fuller_steps", exchange.fuller_steps);
}

namespace {

constexpr std::uint8_t segment_format = 1;
constexpr std::uint64_t largest_segment = 1 << 30;  // unpacked

template <class Value>
concept Whole = std::is_integral_v<Value> || std::is_enum_v<Value>;

// Numbers take seven bits a byte, the lowest first.
struct Packer {
  void put(Whole auto whole) {
    auto number = static_cast<std::uint64_t>(whole);
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
  }
  void put(double number) { put(std::bit_cast<std::uint64_t>(number)); }
  void put(Duration duration) { put(duration.count()); }
  void put(Instant moment) { put(moment.time_since_epoch()); }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  void put(const Headers& headers) {
    put(headers.end() - headers.begin());
    for (const NamedValue& field : headers) put(field);
  }
  template <class Item>
  void put(const std::optional<Item>& item) {
    put(item.has_value());
    if (item) put(*item);
  }
  template <class Item>
  void put(const std::vector<Item>& items) {
    put(items.size());
    for (const Item& item : items) put(item);
  }
  template <class Record>
    requires std::is_class_v<Record>
  void put(const Record& record) {
    // The list of members serves reading too, so it cannot be const.
    each_field(const_cast<Record&>(record), [&](const char*, const auto& field) { put(field); });
  }

  std::string bytes;
};

// Throws std::out_of_range where the bytes end too soon.
struct Unpacker {
  std::uint64_t number() {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(bytes.at(0));
      bytes.remove_prefix(1);
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) break;
    }
    return number;
  }

  template <Whole Value>
  void get(Value& whole) {
    whole = static_cast<Value>(number());
  }
  void get(double& value) { value = std::bit_cast<double>(number()); }
  void get(Duration& duration) { duration = Duration(static_cast<std::int64_t>(number())); }
  void get(Instant& moment) { moment = Instant(Duration(static_cast<std::int64_t>(number()))); }
  void get(std::string& text) {
    const std::uint64_t size = number();
    text = bytes.substr(0, size);
    bytes = bytes.substr(size);
  }
  void get(Headers& headers) {
    NamedValues fields;
    get(fields);
    for (auto& [name, value] : fields) headers.add(std::move(name), std::move(value));
  }
  template <class Item>
  void get(std::optional<Item>& item) {
    if (number() != 0) get(item.emplace());
  }
  template <class Item>
  void get(std::vector<Item>& items) {
    for (std::uint64_t left = number(); left > 0; --left) get(items.emplace_back());
  }
  template <class Record>
    requires std::is_class_v<Record>
  void get(Record& record) {
    each_field(record, [&](const char*, auto& field) { get(field); });
  }

  std::string_view bytes;
};

}  // namespace

std::string encode_segment(const std::vector<Exchange>& exchanges) {
  Packer plain;
  plain.put(exchanges);
  Packer packed;
  packed.put(segment_format);
  packed.put(plain.bytes.size());
  const std::size_t head = packed.bytes.size();
  uLongf size = compressBound(plain.bytes.size());
  packed.bytes.resize(head + size);
  if (compress2(reinterpret_cast<Bytef*>(&packed.bytes[head]), &size,
                reinterpret_cast<const Bytef*>(plain.bytes.data()), plain.bytes.size(), Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  packed.bytes.resize(head + size);
  return std::move(packed.bytes);
}

std::optional<std::vector<Exchange>> decode_segment(std::string_view bytes) {
  try {
    Unpacker packed{bytes};
    if (packed.number() != segment_format) return std::nullopt;
    uLongf size = std::min(packed.number(), largest_segment);
    std::string plain(size, '\0');
    if (uncompress(reinterpret_cast<Bytef*>(plain.data()), &size,
                   reinterpret_cast<const Bytef*>(packed.bytes.data()), packed.bytes.size()) != Z_OK)
      return std::nullopt;
    std::vector<Exchange> exchanges;
    Unpacker{plain}.get(exchanges);
    return exchanges;
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
}

}  // namespace unrest
