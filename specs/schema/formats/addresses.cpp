#include <optional>

#include "core/text/utf8.hpp"
#include "specs/schema/formats/checks.hpp"

namespace unrest::format_checks {
namespace {

constexpr std::size_t max_ipv4_length = 15;
constexpr std::size_t max_ipv6_length = 45;
constexpr std::size_t max_label_length = 63;
constexpr std::size_t max_hostname_length = 253;
constexpr std::size_t max_mailbox_length = 64;
constexpr std::size_t max_email_length = 254;

std::optional<std::size_t> count_hex_groups(std::string_view text) {
  if (text.empty()) return 0;
  const std::vector<std::string> groups = split(text, ":");
  const auto is_group = [](const std::string& group) { return group.size() <= 4 && made_of(group, is_hex); };
  return std::ranges::all_of(groups, is_group) ? std::optional(groups.size()) : std::nullopt;
}

Conformance hex_groups(std::string_view text) {
  const auto [left, right] = cut(text, "::");
  const std::optional<std::size_t> before = count_hex_groups(left);
  const std::optional<std::size_t> after = count_hex_groups(right);
  return required(before && after && (contains(text, "::") ? *before + *after < 8 : *before == 8));
}

// Judging an international label takes the tables of IDNA, so it is left in doubt, in its "xn--" form too.
Conformance host_label(std::string_view label) {
  const auto possible = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_' || !is_ascii(c); };
  if (!made_of(label, possible) || label.starts_with('-') || label.ends_with('-')) return no;
  if (count_characters(label) > max_label_length) return no;
  const bool encoded = label.size() > 4 && label.substr(2, 2) == "--";
  return expected(made_of(label, is_ascii) && !contains(label, "_") && !encoded);
}

Conformance quoted_mailbox(std::string_view inside) {
  for (std::size_t at = 0; at < inside.size(); ++at) {
    if (inside[at] == '"') return no;
    if (inside[at] == '\\') ++at;
    if (at == inside.size()) return no;
  }
  return expected(made_of(inside, [](char c) { return c >= ' ' && c <= '~'; }));
}

Conformance mailbox(std::string_view text) {
  if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
    return quoted_mailbox(text.substr(1, text.size() - 2));
  }
  const auto possible = [](char c) {
    return is_alphanumeric(c) || is_among(c, ".!#$%&'*+-/=?^_`{|}~") || !is_ascii(c);
  };
  if (!made_of(text, possible) || text.starts_with('.') || text.ends_with('.') || contains(text, ".."))
    return no;
  return expected(made_of(text, is_ascii));
}

Conformance mail_domain(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']'))
    return worst({hostname(text), expected(contains(text, "."))});
  const std::string_view address = text.substr(1, text.size() - 2);
  const auto [tag, rest] = cut(address, ":");
  return equal_ignoring_case(tag, "IPv6") ? ipv6(rest) : ipv4(address);
}

}  // namespace

// An octet with a leading zero is decimal to some readers and octal to others.
Conformance ipv4(std::string_view text) {
  if (text.size() > max_ipv4_length) return no;
  const std::vector<std::string> octets = split(text, ".");
  Conformance result = required(octets.size() == 4);
  for (const std::string& octet : octets) {
    if (octet.size() > 3 || !made_of(octet, is_digit) || parse_integer(octet) > 255) return no;
    result = worst({result, expected(octet == "0" || !octet.starts_with('0'))});
  }
  return result;
}

Conformance ipv6(std::string_view text) {
  const auto [address, zone] = cut(text, "%");
  if (address.size() > max_ipv6_length) return no;
  const Conformance zoning = address == text ? yes : worst({doubtful, required(!zone.empty())});
  if (!contains(address, ".")) return worst({zoning, hex_groups(address)});
  const std::size_t tail = address.rfind(':') + 1;
  return worst(
      {zoning, ipv4(address.substr(tail)), hex_groups(std::string(address.substr(0, tail)) + "0:0")});
}

Conformance hostname(std::string_view text) {
  if (count_characters(text) > max_hostname_length + 1) return no;
  std::string name(text);
  for (const std::string_view wide_dot : {"\u3002", "\uff0e", "\uff61"})
    name = replace_all(name, wide_dot, ".");
  if (name.ends_with('.')) name.pop_back();
  Conformance result =
      worst({expected(name == text), required(count_characters(name) <= max_hostname_length)});
  for (const std::string& label : split(name, ".")) result = worst({result, host_label(label)});
  return result;
}

Conformance email(std::string_view text) {
  const std::size_t sign = text.rfind('@');
  if (sign == std::string_view::npos) return no;
  return worst({mailbox(text.substr(0, sign)), mail_domain(text.substr(sign + 1)),
                expected(sign <= max_mailbox_length && text.size() <= max_email_length)});
}

}  // namespace unrest::format_checks
