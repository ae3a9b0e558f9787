#include "oracle/miner/model/provenance.hpp"

#include "core/http/url.hpp"
#include "core/marker.hpp"
#include "core/random.hpp"
#include "core/text/text.hpp"

namespace unrest::mining {
namespace {

// 1 MB, which takes under one value in a hundred for ours until 400,000 have been written.
constexpr std::size_t filter_bits = 1U << 23;
constexpr std::size_t max_written_names = 4096;
constexpr std::size_t max_hosts = 64;
// One value in this many being ours is more than chance.
constexpr std::size_t chance_share = 5;
// A shorter word is in other texts by chance.
constexpr std::size_t min_traced_length = 3;
constexpr std::string_view piece_ends = "/?&=#@:,;<>\"' {}()";

enum Salt : std::uint8_t { written_salt = 1, name_salt };

// Servers trim, fold case and make slugs, so only letters and digits count.
std::uint64_t essence(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char c : text) {
    if (is_alphanumeric(c)) hash = hash * 131 + static_cast<unsigned char>(c | 0x20);
  }
  return mix(hash, written_salt);
}

std::uint64_t under_name(const Field& field, std::uint64_t hash) {
  return mix(stable_hash(field.words.empty() ? "" : field.words.back()), hash);
}

template <class Test>
bool any_piece(std::string_view text, Test test) {
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(piece_ends), text.size());
    if (end > 0 && test(text.substr(0, end))) return true;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return false;
}

// Two digits in a row are an id, a port, a date or an address.
bool has_figure(std::string_view piece) {
  const auto both_digits = [](char left, char right) { return is_digit(left) && is_digit(right); };
  return std::ranges::adjacent_find(piece, both_digits) != piece.end() ||
         (std::ranges::none_of(piece, is_letter) && std::ranges::any_of(piece, is_digit));
}

bool is_local_host(std::string_view piece) {
  return contains(piece, "localhost") || piece.ends_with(".local") || piece.ends_with(".internal");
}

// A host without a dot, or with a port, is one deployment's.
bool names_local_origin(std::string_view text) {
  const std::string_view rest = cut(text, "://").second;
  const std::string_view authority = rest.substr(0, rest.find_first_of("/\"' "));
  return !authority.empty() && (!has(authority, '.') || has(authority, ':') || has(authority, '@'));
}

}  // namespace

bool has_token(std::string_view text) {
  // Words, even run together, seldom change between digits and letters or to a capital.
  constexpr int max_changes = 4;
  constexpr std::size_t max_word = 24;
  int changes = 0;
  std::size_t length = 0;
  char last = ' ';
  for (const char c : text) {
    length = is_alphanumeric(c) ? length + 1 : 0;
    const bool change = is_digit(c) != is_digit(last) || (is_upper(c) && !is_upper(last));
    changes = length < 2 ? 0 : changes + (change ? 1 : 0);
    if (changes > max_changes || length > max_word) return true;
    last = c;
  }
  return false;
}

Provenance::Provenance() : filter_(filter_bits) {}

void Provenance::remember(std::uint64_t hash) {
  filter_[hash % filter_bits] = true;
  filter_[(hash >> 32) % filter_bits] = true;
}

bool Provenance::recalls(std::uint64_t hash) const {
  return filter_[hash % filter_bits] && filter_[(hash >> 32) % filter_bits];
}

void Provenance::note_server(std::string_view base_url) {
  const Result<Url> url = parse_url(base_url);
  if (url && hosts_.size() < max_hosts) hosts_.insert(url->host);
}

void Provenance::note_written(const Field& input, const Json& value) {
  Cell cell;
  cell.read(value);
  remember(under_name(input, cell.hash));
  if (value.is_string()) remember(essence(cell.text));
  if (choices_.size() >= max_written_names) return;
  const auto [entry, is_new] = choices_.try_emplace(input.words);
  if (!input.shape.choices) {
    entry->second.clear();
  } else if (is_new || !entry->second.empty()) {
    for (const Json& choice : *input.shape.choices) add_once(entry->second, choice);
  }
}

void Provenance::note_name(std::string_view text) {
  remember(mix(essence(text), name_salt));
}

void Provenance::trace(Field& field) const {
  const Cell& cell = field.cell;
  const auto is_ours = [&](std::string_view text) {
    return text.size() >= min_traced_length && recalls(essence(text));
  };
  // What all of a field's values share is the server's, even if we happened to write the same word.
  const auto is_our_piece = [&](std::string_view piece) {
    return is_ours(piece) && !contains(field.first_text, piece);
  };
  const bool is_string = cell.json->is_string();
  const bool copied =
      recalls(under_name(field, cell.hash)) || (is_string && field.values.count() > 1 && is_ours(cell.text));
  if (copied) ++field.copied_values;
  if (copied || (is_string &&
                 (shows_any_marker(cell.text) || (!choices_.empty() && any_piece(cell.text, is_our_piece)))))
    ++field.written_values;
}

bool Provenance::is_copied(const Field& field) const {
  return field.copied_values > 0 &&
         (choices_.contains(field.words) || field.copied_values * chance_share >= field.values.count());
}

bool Provenance::is_written(const Field& field) const {
  return is_copied(field) ||
         (field.written_values > 0 && field.written_values * chance_share >= field.values.count());
}

bool Provenance::is_writable(const Field& field) const {
  return !field.is(role::identity) && choices_.contains(field.words) && choices_for(field).empty();
}

const std::vector<Json>& Provenance::choices_for(const Field& field) const {
  static const std::vector<Json> none;
  const auto found = choices_.find(field.words);
  return found != choices_.end() ? found->second : none;
}

bool Provenance::is_portable_piece(std::string_view piece) const {
  return !has_figure(piece) && !has_token(piece) && !shows_any_marker(piece) && !is_local_host(piece) &&
         !recalls(mix(essence(piece), name_salt)) &&
         std::ranges::none_of(hosts_, [&](const std::string& host) { return piece.ends_with(host); });
}

bool Provenance::is_portable(std::string_view text) const {
  return !names_local_origin(text) &&
         !any_piece(text, [&](std::string_view piece) { return !is_portable_piece(piece); });
}

std::string_view Provenance::portable_start(std::string_view text) const {
  while (!is_portable(text)) {
    const std::size_t end = text.substr(0, text.size() - 1).find_last_of(piece_ends);
    text = text.substr(0, end + 1);
  }
  return text;
}

std::string_view Provenance::portable_end(std::string_view text) const {
  if (is_portable(text)) return text;
  // Neither a scheme nor a host is left standing.
  if (const std::size_t scheme = text.rfind("://"); scheme != std::string_view::npos)
    text.remove_prefix(std::min(text.find('/', scheme + 3), text.size()));
  while (!is_portable(text)) text.remove_prefix(std::min(text.find_first_of(piece_ends, 1), text.size()));
  return text;
}

}  // namespace unrest::mining
