#include "bots/reporter/formats/markup.hpp"

#include "core/text/text.hpp"

namespace unrest {

std::string markup_text(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> escapes[] = {
      {"&", "&amp;"}, {"<", "&lt;"},  {">", "&gt;"},         {"\"", "&quot;"},
      {"'", "&#39;"}, {"\t", "&#9;"}, {"\uFFFE", "\\ufffe"}, {"\uFFFF", "\\uffff"}};
  std::vector<std::string> lines = split(replace_all(text, "\r\n", "\n"), "\n");
  for (std::string& line : lines) {
    for (const auto& [character, escape] : escapes) line = replace_all(line, character, escape);
    line = printable(line);
  }
  return join(lines, "\n");
}

}  // namespace unrest
