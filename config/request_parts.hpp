#pragma once

#include <string>

#include "config/setting.hpp"
#include "core/http/message.hpp"

// Settings that become part of a request, checked so that it can be sent.
namespace unrest {

// `name` is the key or the text of `setting`.
std::string checked_header_name(const Setting& setting, std::string name);
// Without surrounding space, such as the line end that a secret read from a file has.
std::string read_header_value(const Setting& setting);
Headers read_headers(const Setting& setting);

std::string read_http_url(const Setting& setting);
std::string read_url_or_path(const Setting& setting);
std::string read_method(const Setting& setting);  // POST unless given

std::string read_token_pointer(const Setting& setting);
std::string read_token_template(const Setting& setting);

std::string form_text(const NamedValues& fields);

}  // namespace unrest
