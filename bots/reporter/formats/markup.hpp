#pragma once

#include <string>
#include <string_view>

namespace unrest {

// For the text or a quoted attribute of XML or HTML. Line ends and tabs stay; other control characters and
// broken UTF-8, which XML cannot hold in any form, become escapes such as \u001b.
std::string markup_text(std::string_view text);

}  // namespace unrest
