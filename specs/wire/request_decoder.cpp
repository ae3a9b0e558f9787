#include "core/http/media_type.hpp"
#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"
#include "core/text/utf8.hpp"
#include "specs/api/path_template.hpp"
#include "specs/wire/bodies.hpp"
#include "specs/wire/request.hpp"

namespace unrest {
namespace {

bool is_printable_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c < 0x7f; });
}

// Routers and the proxies before them drop, split or refuse such segments, each in its own way.
bool may_derail(const Parameter& parameter, std::string_view segment) {
  const std::string text = percent_decode(segment);
  return !is_printable_ascii(text) || trim(text) != text ||
         text.find_first_not_of('.') == std::string::npos ||
         contains_any(text, {"/", "\\", "%", ";", "?", "#"}) || text.size() > 255 ||
         has(parameter.shadowed_by, text);
}

// In "{name}{extension}" only an enum can tell where the second begins.
bool split_at_choice(std::string& first, std::string& second, const Parameter& of_second) {
  const Shape shape = Shape::of(of_second.schema);
  const std::string both = first + second;
  int ways = 0;
  for (const Json& choice : shape.choices.value_or(std::vector<Json>{})) {
    const std::string text = encode_text({of_second.name, of_second.serialization, Escaping::path}, choice);
    if (text.empty() || !both.ends_with(text)) continue;
    first = both.substr(0, both.size() - text.size());
    second = text;
    ++ways;
  }
  return ways == 1;
}

// Whether it takes the pairs that no other parameter claims, as an exploded object does.
bool spreads(const Parameter& parameter, const Shape& shape) {
  const Serialization& form = parameter.serialization;
  const Types types = shape.likely_types();
  return form.style == Style::form && form.explode && form.media_type.empty() && types != type::any &&
         (types & type::object) != 0;
}

class RequestDecoder {
 public:
  RequestDecoder(const Operation& operation, const Request& request)
      : operation_(operation), request_(request) {}

  DecodedRequest decode(std::string_view target) {
    const auto [path, query] = cut(target, "?");
    if (!operation_.inputs_complete)
      result_.doubts.emplace_back("/request",
                                  "may lack or break an input whose definition could not be found");
    decode_path(path);
    decode_query(query);
    NamedValues cookies;
    for (const std::string& cookie : split(request_.headers.get("Cookie"), ";")) {
      if (!trim(cookie).empty()) cookies.emplace_back(cut(trim(cookie), "="));
    }
    if (has(request_.headers.get("Cookie"), '%'))
      result_.doubts.emplace_back("/cookie", "is escaped, which not all servers undo");
    decode_keyed(Location::cookie, cookies, Escaping::cookie);
    decode_headers();
    decode_content();
    return std::move(result_);
  }

 private:
  using Shaped = std::vector<std::pair<const Parameter*, Shape>>;

  void keep(const Parameter& parameter, Decoded decoded) {
    if (decoded.value) result_.inputs.set(parameter, std::move(*decoded.value));
    if (!decoded.doubt.empty()) result_.doubts.emplace_back(parameter.pointer(), std::move(decoded.doubt));
  }

  void split_shared_segments(std::vector<std::string>& texts) {
    for (std::size_t i = 1; i < texts.size(); ++i) {
      const auto joint = joint_before(operation_.path, i);
      if (!joint) continue;
      const bool clear = joint->empty() ? split_at_choice(texts[i - 1], texts[i], operation_.parameters[i])
                                        : !contains(texts[i], *joint);
      if (clear) continue;
      result_.may_miss = true;
      result_.doubts.emplace_back("/path", "has a segment that can be split in several ways");
    }
  }

  void decode_path(std::string_view path) {
    auto segments = match_path(operation_.path, path);
    if (!segments) {
      result_.may_miss = true;
      result_.doubts.emplace_back("/path", "does not fit the operation's");
      return;
    }
    split_shared_segments(*segments);
    for (std::size_t i = 0; i < segments->size(); ++i) {
      const Parameter& parameter = operation_.parameters[i];
      const std::string& segment = (*segments)[i];
      Decoded decoded = decode_text({parameter.name, parameter.serialization, Escaping::path},
                                    Shape::of(parameter.schema), segment);
      const std::string text = percent_decode(segment);
      if (is_one_of(text, {"", ".", ".."}) || has(parameter.shadowed_by, text))
        decoded.doubt = "makes the path another's";
      const bool plain = parameter.serialization.style == Style::simple;
      result_.may_miss = result_.may_miss || !decoded.doubt.empty() ||
                         may_derail(parameter, plain ? segment : segment.substr(1));
      keep(parameter, std::move(decoded));
    }
  }

  void decode_query(std::string_view query) {
    const auto whole = std::ranges::find(operation_.parameters, Location::querystring, &Parameter::in);
    if (whole != operation_.parameters.end()) {
      const Content content{whole->serialization.media_type, whole->schema};
      const bool form = syntax_of(content.media_type) == Syntax::form;
      if (!query.empty())
        keep(*whole,
             decode_body(content, content.media_type, form ? std::string(query) : percent_decode(query)));
      return;
    }
    NamedValues pairs = split_query(query);
    const NamedValues fixed = split_query(cut(cut(operation_.path, "#").first, "?").second);
    if (pairs.size() >= fixed.size() && std::equal(fixed.begin(), fixed.end(), pairs.begin())) {
      pairs.erase(pairs.begin(), pairs.begin() + static_cast<std::ptrdiff_t>(fixed.size()));
    }
    if (!is_utf8(decode_query_text(query))) result_.doubts.emplace_back("/query", "is not UTF-8");
    decode_keyed(Location::query, pairs, Escaping::query);
  }

  // A pair is contested when several parameters name it, or none does and several would take it.
  void doubt_contested_pairs(const Shaped& wanted, const NamedValues& pairs, Escaping escaping) {
    std::multiset<std::string> named;
    int takers = 0;
    for (const auto& [parameter, shape] : wanted) {
      const bool taker = spreads(*parameter, shape);
      takers += taker ? 1 : 0;
      for (const std::string& name : taker ? shape.property_names() : std::vector{parameter->name})
        named.insert(name);
    }
    for (const auto& [key, text] : pairs) {
      const std::size_t claims =
          named.count(escaping == Escaping::query ? decode_query_text(key) : percent_decode(key));
      if (claims == 1 || (claims == 0 && takers < 2)) continue;
      result_.doubts.emplace_back(
          "/" + std::string(name_of(wanted[0].first->in)),
          "has a pair, " + shorten(key, 40) + ", that several parameters could claim");
      return;
    }
  }

  void decode_keyed(Location in, NamedValues& pairs, Escaping escaping) {
    Shaped wanted;
    for (const Parameter& parameter : operation_.parameters) {
      if (parameter.in == in && !pairs.empty()) wanted.emplace_back(&parameter, Shape::of(parameter.schema));
    }
    std::ranges::stable_partition(wanted,
                                  [](const auto& entry) { return !spreads(*entry.first, entry.second); });
    doubt_contested_pairs(wanted, pairs, escaping);
    for (auto entry = wanted.begin(); entry != wanted.end(); ++entry) {
      std::set<std::string> foreign;
      for (auto later = entry + 1; later != wanted.end() && !is_plain_scalar(entry->second); ++later) {
        foreign.insert(later->first->name);
        for (const std::string& name : later->second.property_names()) foreign.insert(name);
      }
      keep(*entry->first, decode_pairs({entry->first->name, entry->first->serialization, escaping},
                                       entry->second, pairs, foreign));
    }
    if (!pairs.empty())
      result_.doubts.emplace_back("/" + std::string(name_of(in)),
                                  "has an undeclared parameter, " + shorten(pairs.front().first, 40));
  }

  static bool is_plain_scalar(const Shape& shape) { return (shape.likely_types() & type::object) == 0; }

  void decode_headers() {
    for (const Parameter& parameter : operation_.parameters) {
      const std::string* text =
          parameter.in == Location::header ? request_.headers.find(parameter.name) : nullptr;
      if (text == nullptr) {
        // The client adds one of its own.
        if (equal_ignoring_case(parameter.name, "User-Agent") && parameter.in == Location::header)
          keep(parameter, {"unrest"});
        continue;
      }
      Decoded decoded = decode_text({parameter.name, parameter.serialization, Escaping::none},
                                    Shape::of(parameter.schema), trim(*text));
      if (!is_printable_ascii(replace_all(*text, "\t", " "))) decoded.doubt = "is not plain ASCII";
      keep(parameter, std::move(decoded));
    }
  }

  void decode_content() {
    const std::string type = request_.headers.get("Content-Type");
    if (!request_.body || request_.body->empty()) {
      if (!type.empty())
        result_.doubts.emplace_back("/body", "is empty, which servers take for absent or for a value");
      return;
    }
    if (operation_.bodies.empty() || type.empty()) {
      result_.doubts.emplace_back("/body", "is one that a server may ignore or guess at");
    }
    const Content* content = content_for(operation_.bodies, type);
    if (content == nullptr) {
      result_.body_error = "is of an undeclared media type";
      result_.foreign_type = true;
      return;
    }
    result_.inputs.content = static_cast<std::size_t>(content - operation_.bodies.data());
    Decoded decoded = decode_body(*content, type, *request_.body);
    if (!decoded.doubt.empty()) result_.doubts.emplace_back("/body", decoded.doubt);
    if (decoded.value) {
      result_.inputs.values["body"] = std::move(*decoded.value);
    } else {
      result_.body_error = "is not well-formed " + media_essence(type);
    }
  }

  const Operation& operation_;
  const Request& request_;
  DecodedRequest result_;
};

}  // namespace

DecodedRequest decode_request(const Operation& operation, const Request& request,
                              const std::string& base_url) {
  const std::string_view url = request.url;
  return RequestDecoder(operation, request)
      .decode(url.substr(url.starts_with(base_url) ? base_url.size() : 0));
}

}  // namespace unrest
