#include "generator/values/lexicon.hpp"

#include "core/text/text.hpp"
#include "specs/pattern/pattern.hpp"
#include "specs/schema/formats.hpp"
#include "test/support/catch.hpp"

namespace unrest::lexicon_test {

using Pairs = std::initializer_list<std::pair<std::string_view, std::string_view>>;
using Values = std::vector<std::string>;

constexpr Day today = std::chrono::year(2031) / 4 / 9;

bool fits(std::string_view pattern, std::string_view text) {
  return Pattern::compile("^(" + std::string(pattern) + ")$")->matches(text).value();
}

TEST_CASE("Text in a format passes the check of that format and names no real host") {
  Random random(1);
  for (const std::string& format :
       split("date date-time time duration email idn-email hostname idn-hostname ipv4 ipv6 uri url "
             "uri-reference iri "
             "iri-reference uri-template uuid json-pointer relative-json-pointer regex byte",
             " ")) {
    for (int i = 0; i < 10; ++i) {
      const std::string text = text_in_format(format, random, today).value();
      INFO(format << ": " << text);
      CHECK(find_format(format)->check(text) == Conformance::yes);
      CHECK(with_reserved_hosts(text) == text);
    }
  }
}

TEST_CASE("Formats outside the standard have text too") {
  Random random(2);
  for (const auto& [format, pattern] : Pairs{
           {"password", R"((?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*\W).{12,20})"},
           {"date-time-rfc1123", R"((Sun, 06|Mon, 07|Tue, 08) Apr 2031 \d\d:\d\d:00 GMT)"},
           {"dateTime", "2031-04-0.T.*Z"},
           {"int64", R"([1-9]\d*)"},
           {"google-duration", R"(\d+s)"},
       }) {
    INFO(format);
    CHECK(fits(pattern, text_in_format(format, random, today).value()));
  }
  CHECK(!text_in_format("", random, today));
  CHECK(!text_in_format("title", random, today));
}

TEST_CASE("The last telling word of a name chooses its text") {
  Random random(3);
  for (const auto& [name, pattern] : Pairs{
           {"contactEmails", R"(\w+@example\.com)"},
           {"email_address", R"(\w+@example\.com)"},
           {"email_callback_url", R"(https://example\.com/\w+)"},
           {"address_line_2", R"(\d+ \w+ Street)"},
           {"address1", R"(\d+ \w+ Street)"},
           {"mobile_number", R"(\+1\d{3}55501\d\d)"},
           {"billing_country_code", "[A-Z]{2}"},
           {"backgroundColour", "#[0-9a-f]{6}"},
           {"date_of_birth", R"((19|20[01])\d+-\d\d-\d\d)"},
           {"created_at", "2031-04-0.T.*Z"},
           {"sha256", "[0-9a-f]{64}"},
           {"ssh_public_key", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI[A-Za-z0-9+/]{43}"},
       }) {
    INFO(name);
    CHECK(fits(pattern, text_for_name(name, random, today).value()));
  }
  for (const std::string_view name :
       {"name", "id", "key", "type", "username", "login", "email_type", "format", "to", ""}) {
    INFO(name);
    CHECK(!text_for_name(name, random, today));
  }
}

TEST_CASE("A start lies before today and an end after it") {
  Random random(4);
  for (const auto& [start, end] : Pairs{{"start_date", "end_date"},
                                        {"dateFrom", "dateTo"},
                                        {"since", "until"},
                                        {"created_after", "created_before"},
                                        {"issued_at", "expires_at"}}) {
    INFO(start);
    CHECK(text_for_name(start, random, today).value() < "2031-04-09");
    CHECK(text_for_name(end, random, today).value() > "2031-04-10");
    for (const std::string_view format : {"date", "date-time", "time"}) {
      CHECK(text_in_format(format, random, today, start).value() <
            text_in_format(format, random, today, end).value());
    }
  }
}

TEST_CASE("A number suits its name") {
  Random random(5);
  const auto number = [&](std::string_view name) { return number_for_name(name, random, today).value(); };
  const double now = in_seconds(today.time_since_epoch());
  CHECK(number("page") == 1);
  CHECK(number("per_page") >= 5);
  CHECK(number("offset") == 0);
  CHECK(std::abs(number("pickup_lat")) <= 90);
  CHECK(number("year") == 2031);
  CHECK(number("start_time") < now);
  CHECK(number("expires_at") > now);
  CHECK(number("timestamp_ms") > now * 900);
  CHECK(!number_for_name("response_time", random, today));
  CHECK(!number_for_name("page_id", random, today));
}

TEST_CASE("Values are found in prose without the words around them") {
  CHECK(values_in_prose("Is `open`, \"on hold\", 'done' or “example.com.”") ==
        Values{"open", "on hold", "done", "example.com."});
  CHECK(values_in_prose("Must be one of a, b or c. Other text, here.") == Values{"a", "b", "c"});
  CHECK(values_in_prose("Possible values: asc (default) | desc") == Values{"asc", "desc"});
  CHECK(values_in_prose("One of the following: red, green, etc.") == Values{"red", "green"});
  CHECK(values_in_prose("A locale (e.g. en_US) or a zone, e.g. Europe/Paris for France") ==
        Values{"en_US", "Europe/Paris"});
  CHECK(values_in_prose("Kinds:\n* `a` - unlike `x`\n* **b**: second\n- Send it first") == Values{"a", "b"});
  CHECK(values_in_prose("The user's name, as one of the admins' tools shows it, e.g. when it's new").empty());

  std::string many;
  for (int i = 0; i < 50; ++i) many += "`v" + std::to_string(i) + "` ";
  CHECK(values_in_prose(many).size() == 20);
}

TEST_CASE("Hosts and addresses in a text move to reserved ones") {
  for (const auto& [text, moved] : Pairs{
           {"see https://u:p@api.shop.com:8443/a?b=c.", "see https://u:p@api.shop.example.com:8443/a?b=c."},
           {"redis://localhost:6379", "redis://example.com:6379"},
           {"mongodb://one:1,two:2/db", "mongodb://one.example.com:1,two.example.com:2/db"},
           {"?next=https%3A%2F%2Fshop.com%2Fa", "?next=https%3A%2F%2Fshop.example.com%2Fa"},
           {"Ann <ann@mail.org>", "Ann <ann@mail.example.com>"},
           {"http://example.com.shop.io", "http://example.com.shop.example.com"},
           {"ns1.shop.net.", "ns1.shop.example.com."},
           {"shop.io:443", "shop.example.com:443"},
           {"::/0", "2001:db8::/32"},
       }) {
    CHECK(with_reserved_hosts(text) == moved);
    CHECK(with_reserved_hosts(moved) == moved);
  }
  const std::string network = R"((192\.0\.2|198\.51\.100|203\.0\.113))";
  CHECK(fits("http://" + network + R"(\.1:80/)", with_reserved_hosts("http://127.0.0.1:80/")));
  CHECK(fits("from " + network + R"(\.0/24\.)", with_reserved_hosts("from 10.0.0.0/8.")));
  CHECK(fits(R"(http://\[2001:db8::\w+\]/ 2001:db8::\w+)", with_reserved_hosts("http://[::1]/ fe80::1")));
}

TEST_CASE("What only resembles a host stays as it is") {
  for (const std::string_view text :
       {"report.pdf", "1.2.3", "v1.2.3.4", "1.3.6.1.4.1", "left-pad@1.2.3", "logo@2x.png", "10:20:30",
        "00:00:5e:00:53:01", "arn:aws:iam::123:role/a", "com.shop.app", "file:///tmp/a",
        "https://api.shop.test/", "255.255.255.0", ""}) {
    CHECK(with_reserved_hosts(text) == text);
  }
}

TEST_CASE("A sample file follows the media type and then the name") {
  CHECK(sample_file("image/*", "file").bytes.starts_with("\x89PNG"));
  CHECK(sample_file("", "userAvatar").media_type == "image/png");
  CHECK(sample_file("image/*", "logo_svg").media_type == "image/svg+xml");
  CHECK(sample_file("application/pdf", "avatar").bytes.starts_with("%PDF"));
  CHECK(sample_file("image/heic, image/gif", "").bytes.starts_with("GIF89a"));
  CHECK(sample_file("image/jpg", "").bytes.starts_with("\xff\xd8"));
  CHECK(sample_file("application/octet-stream", "archive").bytes.starts_with("PK"));
  CHECK(sample_file("application/ld+json", "").bytes.starts_with("{"));
  CHECK(sample_file("text/*", "").media_type == "text/plain");
  CHECK(sample_file("*/*", "file").media_type == "application/octet-stream");
}

}  // namespace unrest::lexicon_test
