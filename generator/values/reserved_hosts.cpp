#include <fmt/format.h>

#include "core/text/text.hpp"
#include "generator/values/lexicon.hpp"
#include "generator/values/shapes.hpp"
#include "specs/schema/formats.hpp"

namespace unrest {
namespace lexicon {
namespace {

// Searches ahead stop here, which keeps the whole rewriting linear.
constexpr std::size_t max_authority_bytes = 1024;
constexpr std::size_t max_address_bytes = 64;

constexpr std::string_view reserved_domains[] = {"example.com", "example.net", "example.org",
                                                 "example",     "test",        "invalid"};
constexpr std::string_view documentation_networks[] = {"192.0.2.", "198.51.100.", "203.0.113."};

// Endings that are also common for files or fields, such as md, sh, py, zip and id, are left out.
constexpr std::string_view well_known_endings =
    "com net org edu gov mil int io co dev app cloud biz info xyz tech online site ai me tv us uk de fr nl "
    "es it eu ch "
    "at be se no dk fi ie pt cz ru ua cn jp kr in au nz ca br mx ar za local localhost internal lan";
// Inside a longer text, fewer still are taken for a host's.
constexpr std::string_view unmistakable_endings = "com net org edu gov io";
constexpr std::string_view image_endings = "png jpg jpeg gif svg webp";

bool conforms_to(std::string_view format, std::string_view text) {
  return find_format(format)->check(text) != Conformance::no;
}

// The longest start of `text` that is letters, digits and `others`, less any full stops at its end.
std::string_view run_of(std::string_view text, std::string_view others) {
  const auto belongs = [&](char c) { return is_alphanumeric(c) || others.find(c) != std::string_view::npos; };
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, belongs));
  return run.substr(0, run.find_last_not_of('.') + 1);
}

// As `run_of`, with letters of any script. Curly quotes and dashes, which all begin alike, end it.
std::string_view host_opening(std::string_view text, std::string_view others) {
  std::size_t size = 0;
  for (; size < text.size() && !text.substr(size).starts_with("\xe2\x80"); ++size) {
    const char c = text[size];
    if (!is_alphanumeric(c) && static_cast<unsigned char>(c) < 0x80 &&
        others.find(c) == std::string_view::npos)
      break;
  }
  return text.substr(0, text.substr(0, size).find_last_not_of('.') + 1);
}

std::string last_label(std::string_view host) {
  return lower(host.substr(host.rfind('.') + 1));
}

std::string reserved_ipv4(std::string_view address) {
  const std::string_view network = address.substr(0, address.rfind('.') + 1);
  if (has(documentation_networks, network)) return std::string(address);
  return std::string(documentation_networks[stable_hash(network) % std::size(documentation_networks)]) +
         last_label(address);
}

bool is_documentation_ipv6(std::string_view address) {
  const std::string lowered = lower(address);
  return lowered.starts_with("2001:db8:") || lowered.starts_with("2001:0db8:");
}

std::string reserved_ipv6(std::string_view address, bool is_network) {
  if (is_documentation_ipv6(address)) return std::string(address);
  return is_network ? "2001:db8::" : fmt::format("2001:db8::{:x}", stable_hash(address) % 0xffff + 1);
}

// Different hosts stay different: "api.shop.com" gives "api.shop.example.com".
std::string reserved_host(std::string_view host) {
  if (conforms_to("ipv4", host)) return reserved_ipv4(host);
  const std::string dotted = "." + lower(host);
  for (const std::string_view domain : reserved_domains) {
    if (contains(host, ".") && dotted.ends_with("." + std::string(domain))) return std::string(host);
  }
  if (dotted == ".localhost") return "example.com";
  return std::string(host.substr(0, host.rfind('.'))) + ".example.com";
}

// Copies a text from start to end. Each `move_` takes one kind of host if that comes next.
class HostMover {
 public:
  explicit HostMover(std::string_view text) : rest_(text) {}

  std::string move_all() && {
    move_leading_host();
    while (!rest_.empty()) {
      if (!move_url_host() && !move_mail_domain() && !move_ipv6() && !move_ipv4() && !move_inner_host())
        keep(1);
    }
    return std::move(done_);
  }

 private:
  void keep(std::size_t size) { replace(size, rest_.substr(0, size)); }

  void replace(std::size_t size, std::string_view replacement) {
    done_ += replacement;
    rest_.remove_prefix(size);
  }

  bool keep_if_next(std::string_view text) {
    if (!equal_ignoring_case(rest_.substr(0, text.size()), text)) return false;
    keep(text.size());
    return true;
  }

  bool follows_word() const {
    return !done_.empty() && (is_alphanumeric(done_.back()) || done_.back() == '.');
  }

  void move_host(std::string_view host) {
    if (!host.empty()) replace(host.size(), reserved_host(host));
  }

  // A text that is a host name, perhaps with a port or path. "com.shop.app" is a package.
  void move_leading_host() {
    const bool has_slashes = keep_if_next("//");
    const std::string_view host = host_opening(rest_, "-_.*");
    std::string_view after = rest_.substr(host.size());
    if (after.starts_with('.')) after.remove_prefix(1);
    const bool ends =
        after.empty() || after[0] == '/' || (after[0] == ':' && after.size() > 1 && is_digit(after[1]));
    const bool named =
        contains(host, ".") && (has_slashes || lists_word(well_known_endings, last_label(host)));
    const bool reversed = lists_word("com org", cut(host, ".").first) && last_label(host) == "app";
    if (ends && !reversed && (named || lower(host) == "localhost")) move_host(host);
  }

  bool move_url_host() {
    if (keep_if_next("%3A%2F%2F")) {
      move_host(host_opening(rest_, "-_."));
      return true;
    }
    if (!keep_if_next("://") && !keep_if_next(":\\/\\/")) return false;
    const std::string_view ahead = rest_.substr(0, max_authority_bytes);
    keep(ahead.substr(0, ahead.find_first_of("/?#\\\"<> \t\r\n")).rfind('@') + 1);
    do {
      move_host(host_opening(rest_, "-_.*%{}"));
    } while (keep_port_before_another_host());
    return true;
  }

  // As in "mongodb://one:27017,two:27017".
  bool keep_port_before_another_host() {
    if (!rest_.starts_with(':')) return false;
    const std::size_t end = rest_.find_first_not_of("0123456789", 1);
    if (end == std::string_view::npos || rest_[end] != ',') return false;
    if (rest_.substr(end + 1 + run_of(rest_.substr(end + 1), "-_.").size()).starts_with("://")) return false;
    keep(end + 1);
    return true;
  }

  // "left-pad@1.2.3" and "logo@2x.png" are no addresses.
  bool move_mail_domain() {
    if (!keep_if_next("@") && !keep_if_next("%40")) return false;
    const std::string_view host = host_opening(rest_, "-_.");
    const std::string ending = last_label(host);
    const bool named = contains(host, ".") && ending.size() > 1 && !is_digit(ending[0]) &&
                       !lists_word(image_endings, ending);
    if (named || ending == "localhost") move_host(host);
    return true;
  }

  bool move_inner_host() {
    if (follows_word() || !is_alphanumeric(rest_[0]) || done_.ends_with('-') || done_.ends_with('_'))
      return false;
    const std::string_view host = run_of(rest_, "-_.");
    const bool user_name = rest_.substr(host.size()).starts_with('@');
    if (user_name || !contains(host, ".") ||
        !lists_word(unmistakable_endings, host.substr(host.rfind('.') + 1)))
      return false;
    move_host(host);
    return true;
  }

  // "dead::beef" and "Face::add" are more likely names in a program.
  bool move_ipv6() {
    const bool tagged = done_.ends_with("IPv6:");
    if (follows_word() || (done_.ends_with(':') && !tagged)) return false;
    const std::string_view address = run_of(rest_.substr(0, max_address_bytes), ":.");
    const bool is_network = prefix_after(address).has_value();
    if (!(is_network || std::ranges::any_of(address, is_digit)) || !conforms_to("ipv6", address))
      return false;
    replace_address(address, reserved_ipv6(address, is_network), 32);
    return true;
  }

  // What begins with 255 is a mask.
  bool move_ipv4() {
    if (follows_word() || !is_digit(rest_[0])) return false;
    const std::string_view address = run_of(rest_.substr(0, max_address_bytes), ".");
    if (address.starts_with("255.") || !conforms_to("ipv4", address)) return false;
    replace_address(address, reserved_ipv4(address), 24);
    return true;
  }

  std::optional<std::int64_t> prefix_after(std::string_view address) const {
    const std::string_view after = rest_.substr(address.size(), max_address_bytes);
    return after.starts_with('/') ? parse_integer(run_of(after.substr(1), "")) : std::nullopt;
  }

  // A network is also narrowed, until it lies within the documentation range.
  void replace_address(std::string_view address, const std::string& reserved, int least_prefix) {
    const bool too_wide = prefix_after(address).value_or(least_prefix) < least_prefix;
    replace(address.size(), reserved);
    if (too_wide) replace(1 + run_of(rest_.substr(1), "").size(), "/" + std::to_string(least_prefix));
  }

  std::string_view rest_;
  std::string done_;
};

}  // namespace
}  // namespace lexicon

std::string with_reserved_hosts(std::string_view text) {
  return lexicon::HostMover(text).move_all();
}

}  // namespace unrest
