#include "oracle/miner/model/roles.hpp"

#include "core/secrets.hpp"
#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "specs/resources/naming.hpp"

namespace unrest::mining {
namespace {

enum class Within { whole, last_word, any_word };

struct Convention {
  Roles roles;
  Within within;
  std::string_view words;
};

constexpr Convention conventions[] = {
    {role::identity, Within::whole, "id uuid guid uid pk"},
    {role::count, Within::any_word, "count returned size length num"},
    {role::total, Within::any_word, "total available matches hits"},
    {role::limit | role::paging, Within::whole,
     "limit perpage pagesize pagelimit maxresults maxitems maxcount resultsperpage itemsperpage top take"},
    {role::paging, Within::any_word, "page offset cursor skip next"},
    {role::ordinal, Within::last_word, "number rank quantity qty"},
    {role::magnitude, Within::any_word,
     "count total size length num number available returned offset limit page quantity qty price duration "
     "width height weight age stock index position rank"},
    {role::score, Within::any_word, "rating score percent percentage probability confidence progress"},
    {role::result, Within::any_word,
     "total subtotal sum amount gross net due balance cost payable remaining"},
    {role::money, Within::any_word, "price amount cents discount fee tax shipping credit surcharge cost"},
    {role::kind, Within::whole, "type kind object typename objecttype resourcetype"},
    {role::choice, Within::last_word,
     "type kind status state mode level tier role source method unit visibility priority severity frequency "
     "stage phase"},
    {role::prose, Within::last_word, "title description text body summary message comment content note"},
    {role::link, Within::any_word, "url uri href link self location"},
    {role::search, Within::whole, "q query search keyword keywords term text filter"},
    {role::sorting, Within::any_word, "sort ordering orderby direction dir"},
    {role::sorting, Within::whole, "order orderby asc desc ascending descending reverse"},
    {role::account, Within::last_word, "login username user handle slug account tenant org owner namespace"},
    {role::local, Within::any_word,
     "version build revision host hostname server instance env environment region port permission "
     "permissions admin can login username email uptime quota"},
    {role::transient, Within::last_word, "year month week day"},
    {role::transient, Within::whole,
     "requestid traceid correlationid spanid took elapsed timestamp time now nonce uptime"},
};

constexpr std::pair<std::string_view, std::string_view> ordered_words[] = {
    {"min", "max"},       {"minimum", "maximum"}, {"low", "high"},         {"lowest", "highest"},
    {"lower", "upper"},   {"start", "end"},       {"starts", "ends"},      {"started", "finished"},
    {"started", "ended"}, {"begin", "end"},       {"first", "last"},       {"from", "to"},
    {"from", "until"},    {"in", "out"},          {"created", "updated"},  {"created", "modified"},
    {"opened", "closed"}, {"issued", "expires"},  {"net", "gross"},        {"returned", "available"},
    {"count", "total"},   {"used", "total"},      {"discount", "subtotal"}};

bool is_listed(std::string_view words, std::string_view word) {
  for (; !words.empty(); words = cut(words, " ").second) {
    if (cut(words, " ").first == word) return true;
  }
  return false;
}

}  // namespace

bool names_a_subject(std::string_view word) {
  return !is_listed(
      "id ids is has at of on by x count num total number size length available returned url uri name type "
      "date "
      "time item items result results record records element elements entries rows matches hits",
      word);
}

Roles roles_of(std::string_view name) {
  const Words words = words_of(name);
  if (words.empty()) return 0;
  Roles roles = (is_id_name(name) ? role::identifier : 0) | (looks_secret(name) ? role::secret : 0);
  for (const Convention& convention : conventions) {
    const auto listed = [&](const std::string& word) { return is_listed(convention.words, word); };
    const bool fits = convention.within == Within::any_word
                          ? std::ranges::any_of(words, listed)
                          : listed(convention.within == Within::whole ? join(words, "") : words.back());
    if (fits) roles |= convention.roles;
  }
  return roles;
}

bool names_in_order(const Words& low, const Words& high) {
  if (low.size() != high.size()) return false;
  const auto [lesser, greater] = std::ranges::mismatch(low, high);
  return lesser != low.end() && std::equal(lesser + 1, low.end(), greater + 1) &&
         has(ordered_words, std::pair<std::string_view, std::string_view>(*lesser, *greater));
}

int bounding_side(const Words& input, const Words& field, bool is_moment) {
  int side = 0;
  Words subject;
  for (const std::string& word : input) {
    if (is_listed("min minimum from since after start gt gte above", word)) {
      side = -1;
    } else if (is_listed("max maximum to until before end lt lte below", word)) {
      side = 1;
    } else {
      subject.push_back(word);
    }
  }
  // A bare "since" may mean any of an item's times.
  const bool open = is_moment && std::ranges::none_of(subject, names_a_subject);
  return open || subject == field || share_a_subject(subject, field) ? side : 0;
}

bool share_a_subject(const Words& left, const Words& right) {
  return std::ranges::any_of(left, [&](const std::string& word) {
    return names_a_subject(word) && std::ranges::any_of(right, [&](const std::string& other) {
             return singular(other) == singular(word);
           });
  });
}

}  // namespace unrest::mining
