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

class RequestDecoder {
 public:
  RequestDecoder(const Operation& operation, const Request& request)
      : operation_(operation), request_(request) {}

  DecodedRequest decode(std::string_view target) {
    const auto [path, query] = cut(target, "?");
    decode_path(path);
    decode_query(query);
    NamedValues cookies;
    for (const std::string& cookie : split(request_.headers.get("Cookie"), "; ")) {
      if (!cookie.empty()) cookies.emplace_back(cut(cookie, "="));
    }
    if (has(request_.headers.get("Cookie"), '%'))
      result_.doubts.emplace_back("/cookie", "is escaped, which not all servers undo");
    decode_keyed(Location::cookie, cookies, Escaping::path);
    decode_headers();
    decode_content();
    return std::move(result_);
  }

 private:
  void keep(const Parameter& parameter, Decoded decoded) {
    if (decoded.value) result_.inputs.set(parameter, std::move(*decoded.value));
    if (!decoded.doubt.empty()) result_.doubts.emplace_back(parameter.pointer(), std::move(decoded.doubt));
  }

  void decode_path(std::string_view path) {
    const auto segments = match_path(operation_.path, path);
    if (!segments) {
      result_.may_miss = true;
      result_.doubts.emplace_back("/path", "does not fit the operation's");
      return;
    }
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

  void decode_keyed(Location in, NamedValues& pairs, Escaping escaping) {
    std::vector<std::pair<const Parameter*, Shape>> wanted;
    for (const Parameter& parameter : operation_.parameters) {
      if (parameter.in == in && !pairs.empty()) wanted.emplace_back(&parameter, Shape::of(parameter.schema));
    }
    // An exploded object takes what no other parameter claims, so those come last.
    const auto spreads = [](const auto& entry) {
      const Serialization& form = entry.first->serialization;
      const Types types = entry.second.likely_types();
      return form.style == Style::form && form.explode && form.media_type.empty() && types != type::any &&
             (types & type::object) != 0;
    };
    std::ranges::stable_partition(wanted, std::not_fn(spreads));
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
      if (!is_printable_ascii(*text)) decoded.doubt = "is not plain ASCII";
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
    if (is_read_method(request_.method) || operation_.bodies.empty() || type.empty()) {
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
