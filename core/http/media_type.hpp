#pragma once

#include <string>
#include <string_view>

namespace unrest {

// How a body of some media type is written.
enum class Syntax { json, xml, form, multipart, text, binary };

// "Text/HTML; charset=utf-8" gives "text/html".
std::string media_essence(std::string_view content_type);
// A parameter of a header such as Content-Type or Content-Disposition, without its quotes.
std::string header_parameter(std::string_view header, std::string_view name);
Syntax syntax_of(std::string_view content_type);
// How closely a declared type, which may be "*/*", "text/*" or "application/*+json", fits an actual
// one: 0 not at all, and more for a narrower fit.
int media_fit(std::string_view declared, std::string_view actual);

}  // namespace unrest
