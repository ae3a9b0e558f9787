#include "generator/values/lexicon.hpp"

#include <span>

#include "core/text/names.hpp"
#include "core/text/text.hpp"
#include "generator/values/shapes.hpp"

namespace unrest {
namespace lexicon {
namespace {

// Of a longer name only the end is read.
constexpr std::size_t max_name_length = 200;
constexpr std::size_t max_term_words = 3;

// Terms are written as `plain_name` gives them. See `fill_shape` for the shapes.
struct Entry {
  std::string_view terms;
  std::string_view shape;
};

// Terms that mean the same as a format and as a name.
constexpr Entry shared_entries[] = {
    {"date birthday birthdate dob", "{date}"},
    {"datetime timestamp", "{date-time}"},
    {"httpdate datetimerfc1123 rfc1123 ifmodifiedsince ifunmodifiedsince", "{http-date}"},
    {"epoch unixtime unixtimestamp", "{epoch}"},
    {"timezone tz timezoneid timezonename", "UTC|Europe/London|America/New_York|Asia/Tokyo"},
    {"cron crontab cronexpression cronschedule", "{n} 3 1 1 *"},

    {"email emailaddress mail mailaddress", "{word}{####}@example.com"},
    {"url uri link href website homepage callback webhook endpoint referer referrer",
     "https://example.com/{word}{###}"},
    {"hostname host domain domainname fqdn", "{word}{####}.example.com"},
    {"ip ipv4 ipaddress ipv4address ipaddr", "192.0.2.{n}|198.51.100.{n}|203.0.113.{n}"},
    {"ipv6 ipv6address", "2001:db8::1{xxx}"},
    {"cidr cidrblock ipv4cidr iprange", "192.0.2.0/24|198.51.100.0/24|203.0.113.0/24"},
    {"ipv6cidr ipv6cidrblock", "2001:db8:1{xxx}::/48"},
    {"mac macaddress", "00:00:5e:00:53:{xx}"},
    {"phone phonenumber telephone tel mobile fax msisdn e164",
     "+120255501{##}|+131255501{##}|+141555501{##}"},

    {"country countrycode iso3166 iso3166alpha2 iso31661alpha2 nationality", "US|GB|DE|FR|CA"},
    {"currency currencycode iso4217", "USD|EUR|GBP"},
    {"language languagecode lang iso639 iso6391", "en|de|fr|es"},
    {"locale languagetag bcp47 culture", "en-US|en-GB|de-DE|fr-FR"},
    {"zipcode postcode postalcode", "100{#}1"},
    {"latitude lat", "{n}.{####}"},
    {"longitude lon lng", "{n}.{####}|-{n}.{####}"},

    {"uuid guid uuid4 uuidv4", "{uuid}"},
    {"password passwd pwd passphrase", "{Word}!{##}Zq{xxxx}#7"},
    {"color colour hexcolor", "#{xxxxxx}"},
    {"semver version", "1.{#}.{n}"},
    {"mime mimetype mediatype contenttype", "text/plain|application/json|image/png"},
    {"slug", "{word}-{word}-{###}"},
    {"regex regexp", "^{word}[0-9]*$"},
    {"base64", "{base64}"},
    {"md5", "{xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}"},
    {"sha sha1", "{xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}"},
    {"sha256 hash checksum", "{xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}"},
    {"isbn isbn13", "{isbn}"},
    // The numbers that banks and card networks publish for testing.
    {"iban", "GB82WEST12345698765432|DE89370400440532013000"},
    {"creditcard cardnumber", "4111111111111111|4242424242424242|5555555555554444"},
};

constexpr Entry format_entries[] = {
    {"time", "{clock}Z"},
    {"partialtime localtime timelocal", "{clock}"},
    {"fulldate localdate isodate yyyymmdd", "{date}"},
    {"googledatetime rfc3339 datetimerfc3339 iso8601 isodatetime offsetdatetime instant", "{date-time}"},
    {"datetimelocal localdatetime", "{date}T{clock}"},
    {"duration", "PT{n}M|PT{n}H|P{n}D"},
    {"googleduration", "{n}s"},
    {"idnemail", "{word}{####}@example.com"},
    {"idnhostname", "{word}{####}.example.com"},
    {"iri urireference irireference uriref uritemplate", "https://example.com/{word}{###}"},
    {"jsonpointer", "/{word}|/{word}/{#}"},
    {"relativejsonpointer", "{#}/{word}"},
    {"byte bytes base64url", "{base64}"},
    {"int integer long int8 int16 int32 int64 uint8 uint16 uint32 uint64", "{n}"},
    {"decimal double float number money", "{n}.{##}"},
    {"objectid", "{xxxxxxxxxxxxxxxxxxxxxxxx}"},
};

constexpr Entry name_entries[] = {
    {"at time since until created updated modified expires expiry expiration deadline validfrom validto "
     "notbefore notafter",
     "{date-time}"},
    {"createdon updatedon modifiedon dueon expireson startson endson", "{date}"},
    {"countryname", "United States|Germany|France|Canada"},
    {"city cityname town locality", "London|Berlin|Paris|Toronto|Chicago"},
    {"street streetname address addressline", "{n} {Word} Street"},
    {"zip", "100{#}1"},
    {"firstname givenname middlename forename", "Alice|Bruno|Chloe|Daniel|Elena|Farid|Grace|Hugo"},
    {"lastname surname familyname", "Archer|Brooks|Castillo|Dubois|Evans|Fischer|Garcia|Hayes"},
    {"fullname contactname holdername", "Alice {Word}|Bruno {Word}|Chloe {Word}|Daniel {Word}"},
    {"company companyname employer", "{Word} {Word} Ltd"},
    {"filename", "{word}{###}.txt"},
    {"filepath", "{word}/{word}{###}.txt"},
    {"path", "/{word}/{word}{###}"},
    {"cvv cvc", "{###}"},
    {"sshkey publickey pubkey authorizedkey", "{ssh-key}"},
    {"title subject headline caption", "{Word} {word} {###}"},
    {"description comment summary note message remark bio", "{Word} and {word} by the {word}."},
};

struct NumberEntry {
  std::string_view terms;
  int low;
  int high;
  int steps_per_unit = 1;
};

constexpr NumberEntry number_entries[] = {
    {"latitude lat", -60, 60, 10'000},
    {"longitude lon lng", -170, 170, 10'000},
    {"page pageno pagenum pageindex", 1, 1},
    {"limit perpage pagesize size maxresults maxitems top take", 5, 20},
    {"offset skip startindex startat", 0, 0},
    {"month", 1, 12},
    {"day", 1, 28},
    {"hour", 0, 23},
    {"minute", 0, 59},
    {"port", 1024, 49'151},
    {"age", 21, 65},
    {"price cost", 1, 200, 4},
    {"amount", 1, 200},
    {"quantity qty count", 1, 5},
    {"percent percentage pct", 1, 99},
    {"ttl expiresin", 300, 3600},
    {"timeout", 10, 60},
};

// Words at the end of a name that leave its meaning to those before them: "country_code", "date_from".
constexpr std::string_view qualifiers =
    "code number value string str list iso utc hex from to start end min max before after gt gte lt lte "
    "confirm confirmation ms millis milliseconds seconds";

// The terms that a name may stand for, likeliest first. A name's last word says what it is, so
// "contact_email" is an address and "email_type" is not.
std::vector<std::string> terms_in(std::string_view name) {
  std::vector<std::string> words =
      words_of(name.substr(name.size() - std::min(name.size(), max_name_length)));
  std::vector<std::string> terms;
  while (!words.empty()) {
    for (std::size_t count = std::min(words.size(), max_term_words); count > 0; --count) {
      const std::string term = join({words.end() - static_cast<std::ptrdiff_t>(count), words.end()}, "");
      terms.insert(terms.end(),
                   {term, singular(term), term.substr(0, term.find_last_not_of("0123456789") + 1)});
    }
    const auto preposition =
        std::ranges::find_if(words, [](const std::string& word) { return lists_word("of for in", word); });
    if (lists_word(qualifiers, words.back()) || parse_integer(words.back())) {
      words.pop_back();
    } else {
      // "date_of_birth" is a date.
      words.erase(preposition == words.end() ? words.begin() : preposition, words.end());
    }
  }
  return terms;
}

std::optional<std::string> text_for_term(std::string_view term, std::span<const Entry> own,
                                         const Occasion& occasion) {
  for (const std::span<const Entry> entries : {own, std::span<const Entry>(shared_entries)}) {
    for (const Entry& entry : entries) {
      if (lists_word(entry.terms, term)) return fill_shape(entry.shape, occasion);
    }
  }
  return std::nullopt;
}

double epoch_for(const Occasion& occasion) {
  const auto in_milliseconds = [](const std::string& word) {
    return lists_word("ms millis milliseconds", word);
  };
  const double seconds = in_seconds(moment_for(occasion).time_since_epoch());
  return std::ranges::any_of(words_of(occasion.name), in_milliseconds) ? seconds * 1000 : seconds;
}

std::optional<double> number_for_term(std::string_view term, const Occasion& occasion) {
  for (const NumberEntry& entry : number_entries) {
    if (!lists_word(entry.terms, term)) continue;
    const std::int64_t steps = entry.steps_per_unit;
    return static_cast<double>(occasion.random.between(entry.low * steps, entry.high * steps)) /
           entry.steps_per_unit;
  }
  if (term == "year") {
    const std::chrono::year_month_day date(std::chrono::floor<std::chrono::days>(moment_for(occasion)));
    return static_cast<int>(date.year());
  }
  const bool is_moment = lists_word("timestamp epoch unixtime at date until created updated", term) ||
                         (term == "time" && names_a_period(occasion.name));
  return is_moment ? std::optional(epoch_for(occasion)) : std::nullopt;
}

}  // namespace
}  // namespace lexicon

std::optional<std::string> text_in_format(std::string_view format, Random& random, Day today,
                                          std::string_view name) {
  return lexicon::text_for_term(plain_name(format), lexicon::format_entries, {random, today, name});
}

std::optional<std::string> text_for_name(std::string_view name, Random& random, Day today) {
  for (const std::string& term : lexicon::terms_in(name)) {
    if (auto text = lexicon::text_for_term(term, lexicon::name_entries, {random, today, name})) return text;
  }
  return std::nullopt;
}

std::optional<double> number_for_name(std::string_view name, Random& random, Day today) {
  for (const std::string& term : lexicon::terms_in(name)) {
    if (const auto number = lexicon::number_for_term(term, {random, today, name})) return number;
  }
  return std::nullopt;
}

}  // namespace unrest
