#include "config/request_parts.hpp"

#include "core/http/url.hpp"
#include "core/text/encoding.hpp"
#include "core/text/text.hpp"

namespace unrest {

std::string checked_header_name(const Setting& setting, std::string name) {
  if (!is_http_token(name)) {
    setting.fail("this is not a valid header name",
                 "use letters, digits and dashes, and put a space after the colon");
  }
  return name;
}

std::string read_header_value(const Setting& setting) {
  if (!setting)
    setting.fail("the value is missing", "give one, in quotes if it starts with #, or \"\" for none");
  std::string value(trim(setting.secret_text()));
  if (!is_header_value(value)) {
    setting.fail("the value holds a line break or another control character, which a header cannot carry",
                 "remove it, from the variable too if one is used");
  }
  return value;
}

Headers read_headers(const Setting& setting) {
  Headers headers;
  for (const Setting& header : setting.members()) {
    std::string name = checked_header_name(header, header.key());
    if (headers.find(name) != nullptr) header.fail("this header is given twice", "remove one");
    headers.add(std::move(name), read_header_value(header));
  }
  return headers;
}

std::string read_http_url(const Setting& setting) {
  if (!setting) return "";
  std::string url(trim(setting.text()));
  if (const Result<Url> parsed = parse_url(url); !parsed)
    setting.fail(parsed.problem().message, parsed.problem().remedy);
  if (has(url, ' ') || !is_header_value(url))
    setting.fail("the URL holds a space or a line break", "write a space as %20");
  return url;
}

std::string read_url_or_path(const Setting& setting) {
  std::string given(trim(setting.text()));
  if (is_http_url(given)) return read_http_url(setting);
  if (!given.starts_with('/') || has(given, ' ') || !is_header_value(given)) {
    setting.fail(setting.key() + " is neither a URL nor a path",
                 "write it like /login or https://auth.example.com/token");
  }
  return given;
}

std::string read_method(const Setting& setting) {
  return setting ? setting.choice({"GET", "POST", "PUT", "PATCH", "DELETE"}) : "POST";
}

std::string read_token_pointer(const Setting& setting) {
  std::string pointer = setting.text();
  if (pointer.empty() || pointer.starts_with('/')) return pointer;
  if (contains_any(pointer, {".", "$", "[", " "})) {
    setting.fail(setting.key() + " is not a JSON Pointer", "write it like /data/access_token");
  }
  return "/" + pointer;
}

std::string read_token_template(const Setting& setting) {
  std::string text = read_header_value(setting);
  if (!contains(text, "{token}"))
    setting.fail("the template has no place for the token", "write it like \"Bearer {token}\"");
  return text;
}

std::string form_text(const NamedValues& fields) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : fields)
    pairs.push_back(percent_encode(name) + "=" + percent_encode(value));
  return join(pairs, "&");
}

}  // namespace unrest
