#include "specs/schema/formats.hpp"

#include <initializer_list>
#include <string>

#include "test/support/catch.hpp"

namespace unrest::formats_test {

using Texts = std::initializer_list<std::string_view>;

void check_verdict(std::string_view name, Conformance verdict, Texts texts) {
  const StringFormat* format = find_format(name);
  REQUIRE(format != nullptr);
  for (const std::string_view text : texts) {
    INFO(name << ": " << text.substr(0, 80));
    CHECK(format->check(text) == verdict);
  }
}

void check_format(std::string_view name, Texts right, Texts doubtful, Texts wrong) {
  check_verdict(name, Conformance::yes, right);
  check_verdict(name, Conformance::doubtful, doubtful);
  check_verdict(name, Conformance::no, wrong);
}

TEST_CASE("Formats of time follow RFC 3339 and doubt the rest of ISO 8601") {
  check_format("date", {"2032-02-29"}, {},
               {"2031-02-29", "2031-2-09", "2031-00-10", "2031-04-09T10:00:00Z", ""});
  check_format("time", {"10:20:30.5+02:00", "18:59:60-05:00"}, {"10:20:30", "10:20"},
               {"24:00:00Z", "10:20:60Z", "10:20:30.Z"});
  check_format("date-time", {"2031-04-09T10:20:30Z", "2031-04-09t10:20:30.123456789z"},
               {"2031-04-09 10:20:30Z", "2031-04-09T10:20:30", "2031-04-09T10:20:30+0000"},
               {"2031-04-09", "2031-04-31T10:20:30Z", "2031-04-09T10:20:30+25:00", "1933496430"});
  check_format("duration", {"P1Y2M3DT4H", "P3W", "PT90S"}, {"PT1.5S", "-PT5M", "PT2H5S", "P1W2D"},
               {"P", "P1DT", "P1H", "P1D1M", "90s"});
}

TEST_CASE("Formats of addresses refuse only what no reader takes") {
  check_format("ipv4", {"192.0.2.0"}, {"192.0.2.01"}, {"192.0.2", "192.0.2.256", "192.0.2.0/24"});
  check_format("ipv6", {"::", "2001:db8::1", "::ffff:192.0.2.1", "1:2:3:4:5:6:7:8"}, {"fe80::1%eth0"},
               {"1::2::3", "1:2:3:4:5:6:7", "12345::", "192.0.2.1", ":::"});
  check_format("hostname", {"a-b.example.com", "db1"}, {"example.com.", "_sip.example.com"},
               {"", "-a.test", "a..test", "a b", std::string(64, 'a')});
  check_format("idn-hostname", {"example.com"}, {"bücher.test", "xn--bcher-kva.test"}, {"bü cher.test"});
  check_format("email", {"a.b+c@example.com", "\"a b\"@example.com", "a@[192.0.2.1]"},
               {"user@localhost", "é@example.com"},
               {"a", "@example.com", "a@", "a..b@example.com", "a@b@example.com"});
}

TEST_CASE("Formats of URIs doubt what browsers leave unescaped") {
  check_format("uri", {"https://u:p@[2001:db8::1]:8/a%20b?c=/#d", "urn:a:b"},
               {"https://example.com/é", "https://example.com/?a[]=1"},
               {"/a", "https://example.com/a b", "https://example.com/%2", "https://example.com:x/", "1a:b"});
  check_format("url", {"https://example.com"}, {"/a", "example.com"}, {"not a url"});
  check_format("uri-reference", {"", "../a?b", "//example.com"}, {"é"}, {"a\\b"});
  check_format("uri-template", {"/a{/b,c*}{?d:3}"}, {"/{pet-id}"}, {"/{a", "/a}", "/{}", "{a:0}", "{"});
}

TEST_CASE("Formats of identifiers and encodings know their variants") {
  check_format("uuid", {"0A1b2c3d-0000-4000-8000-0123456789ab"}, {"0a1b2c3d0000400080000123456789ab"},
               {"0a1b2c3d-0000-4000-8000-0123456789a", "0a1b2c3d-0000-4000-8000-0123456789ag", "{"});
  check_format("json-pointer", {"", "/a~1b/0"}, {}, {"a", "/a~", "/~2"});
  check_format("relative-json-pointer", {"0", "2/a", "1#"}, {"0+1/a"}, {"", "/a", "01", "1##"});
  check_format("regex", {"^[(a-z]+(b|c)$"}, {"(?i)a", "\\Aa\\z", "(?x) a"}, {"(a", "[a", "a)", "a\\"});
  check_format("byte", {"", "YQ==", "+/+/"}, {"YQ", "-_-_", "YWJj\nYWJj"},
               {"Y", "YQ=", "Y=Q=", "a b!", "===="});
}

TEST_CASE("An unknown format has no check and a long text is no trouble") {
  CHECK(find_format("password") == nullptr);
  for (const std::string_view name : {"regex", "uri-template", "email", "ipv6", "duration", "byte"}) {
    check_verdict(name, Conformance::no, {std::string(50'000, '(') + std::string(50'000, '{')});
  }
}

}  // namespace unrest::formats_test
