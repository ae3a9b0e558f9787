#pragma once

#include <array>
#include <string_view>

namespace unrest {

using namespace std::string_view_literals;

// Texts that trip up escaping, parsing and storage. None asks a server to do anything: no path that climbs,
// no statement, no host.
constexpr std::array awkward_texts = {
    "é ü ñ 中文"sv,  "O'Brien \"quoted\""sv,
    "😀"sv,          "a\0b"sv,
    " "sv,           "100% & more"sv,
    "a\nb"sv,        "<b>&amp;</b>"sv,
    "back\\slash"sv, "null"sv,
    "-1"sv,          "a/b"sv,
    "%s%n{0}${x}"sv, "[(*+?"sv,
    "İıß"sv,         "a,b;c=d"sv,
    "\u200fאב"sv,    " padded "sv,
    "0"sv,           "_%"sv,
    "#?"sv,
};

}  // namespace unrest
