#include "specs/document/yaml_errors.hpp"

#include "core/text/text.hpp"
#include "specs/document/source_builder.hpp"

namespace unrest {
namespace {

struct YamlAdvice {
  std::string_view reason, message, remedy;
};

constexpr std::string_view quote_or_indent =
    "line it up with its neighbours, and put a value in quotes if it holds \": \" or starts with a symbol";

constexpr YamlAdvice yaml_advice[] = {
    {"illegal map value", "a colon stands where no key can",
     "put a value that holds \": \" in quotes; otherwise check the indentation here, and the \": \" of the "
     "line above"},
    {"end of map flow", "a { is not closed, or a comma is missing in it",
     "close it, or put a value that holds brackets or braces in quotes"},
    {"end of sequence flow", "a [ is not closed, or a comma is missing in it",
     "close it, or put a value that holds brackets or braces in quotes"},
    {"illegal flow end", "this bracket closes nothing", "remove it, or put the value in quotes"},
    {"end of map", "this does not fit into the object above it",
     "line it up with its neighbours, check that the key above has its colon, and quote a value that holds "
     "symbols"},
    {"end of sequence", "this does not fit into the list above it", quote_or_indent},
    {"illegal block entry", "a list cannot start here",
     "start it on a line of its own, or put the value in quotes"},
    {"illegal tab", "a tab is used as indentation", "indent with spaces"},
    {"unknown escape", "a backslash in double quotes starts no escape",
     "write it twice, or use single quotes"},
    {"hex number", "a backslash in double quotes starts a broken escape",
     "write it twice, or use single quotes"},
    {"anchor is not defined", "no anchor has this name",
     "define it above, or put a value that starts with * in quotes"},
    {"alias", "this is not a valid alias", "put a value that starts with * in quotes"},
    {"in block scalar", "text follows | or > on the same line",
     "start it on the next line, or put it in quotes"},
    {"in scalar", "a quote above this is never closed", "add the missing quote"},
    {"unknown token", "a value cannot start with this character", "put the value in quotes"},
};

bool opens_quote(std::string_view text, std::size_t offset) {
  return offset < text.size() && (text[offset] == '"' || text[offset] == '\'');
}

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  const char quote = text[opening];
  for (std::size_t at = opening + 1; at < text.size(); ++at) {
    if (quote == '"' ? text[at] == '\\' : text.substr(at, 2) == "''") {
      ++at;
    } else if (text[at] == quote) {
      return at;
    }
  }
  return std::string_view::npos;
}

// A quote that lacks its partner runs on to the next value's opening quote, and the error follows that.
bool quote_ran_on(std::string_view text, const YamlError& error) {
  if (!opens_quote(text, error.last_value_offset)) return false;
  const std::size_t end = closing_quote(text, error.last_value_offset);
  return end < error.offset && text.find('\n', error.last_value_offset) < end &&
         text.find('\n', end) >= error.offset;
}

}  // namespace

Problem explain_yaml_error(const std::string& name, std::string_view text, const YamlError& error) {
  if (const std::size_t at = text.find("\n<<<<<<< "); at != std::string_view::npos) {
    return {place_in_text(name, text, at + 1), "the file holds a merge conflict", "resolve it"};
  }
  if (quote_ran_on(text, error)) {
    return {place_in_text(name, text, error.last_value_offset),
            "invalid YAML: this quote seems not to be closed",
            "add the missing quote, or escape the one inside the text"};
  }
  const std::string where = place_in_text(name, text, error.offset);
  for (const YamlAdvice& advice : yaml_advice) {
    if (contains(error.reason, advice.reason)) {
      return {where, "invalid YAML: " + std::string(advice.message), std::string(advice.remedy)};
    }
  }
  return {where, "invalid YAML: " + printable(cut(error.reason, ": ").first), std::string(quote_or_indent)};
}

std::optional<Problem> find_unclosed_quote(const std::string& name, std::string_view text,
                                           std::size_t offset) {
  if (!opens_quote(text, offset) || closing_quote(text, offset) != std::string_view::npos)
    return std::nullopt;
  return Problem{place_in_text(name, text, offset), "invalid YAML: this quote is never closed",
                 "add the missing quote, and check that the file is complete"};
}

}  // namespace unrest
