#include "core/http/media_type.hpp"
#include "core/http/url.hpp"
#include "test/support/catch.hpp"

namespace unrest::http_test {

TEST_CASE("A URL keeps its target byte for byte and normalises its origin") {
  const Url url = *parse_url("HTTPS://ada:p%40ss@Shop.Test:443/a/../%zz?q=[1]#top");
  CHECK(url.origin() == "https://shop.test");
  CHECK(url.user_info == "ada:p%40ss");
  CHECK(url.target() == "/a/../%zz?q=[1]");
  CHECK(parse_url("http://[::1]:8080")->authority() == "[::1]:8080");
  for (const char* text : {"shop.test", "ftp://shop.test", "http://", "http://a b/", "http://shop.test:0",
                           "http://shop.test:65536"})
    CHECK_FALSE(parse_url(text));
}

TEST_CASE("Only real loopback addresses and equal origins count as such") {
  for (const char* text : {"http://localhost", "http://127.8.0.1:80", "http://[::1]"})
    CHECK(parse_url(text)->is_loopback());
  for (const char* text :
       {"http://127.0.0.1.shop.test", "http://localhost@shop.test", "http://localhost.test"})
    CHECK_FALSE(parse_url(text)->is_loopback());
  CHECK(same_origin("http://shop.test/a", "http://SHOP.test:80/b"));
  CHECK_FALSE(same_origin("http://shop.test", "https://shop.test"));
  CHECK_FALSE(same_origin("http://shop.test", "http://shop.test:81"));
}

TEST_CASE("References resolve against URLs and file paths") {
  for (const auto& [reference, wanted] : NamedValues{{"g", "http://a.test/b/c/g"},
                                                     {"../g?y", "http://a.test/b/g?y"},
                                                     {"../../../g", "http://a.test/g"},
                                                     {"/g/.", "http://a.test/g/"},
                                                     {"//g.test", "http://g.test"},
                                                     {"#s", "http://a.test/b/c/d?q#s"},
                                                     {"urn:x", "urn:x"}}) {
    CHECK(resolve_reference("http://a.test/b/c/d?q", reference) == wanted);
  }
  CHECK(resolve_reference("http://a.test", "g") == "http://a.test/g");
  CHECK(resolve_reference("specs/api.yaml", "../../common.yaml") == "../common.yaml");
}

TEST_CASE("Setting a query parameter replaces it and leaves the others as they are") {
  CHECK(with_query("/a?k%65y=1&b=%zz&key=2", "key", "x y") == "/a?b=%zz&key=x%20y");
  CHECK(split_query("a=1=2&&b") == NamedValues{{"a", "1=2"}, {"b", ""}});
  CHECK(decode_query_text("a+b%2B") == "a b+");
}

TEST_CASE("Header names ignore case and values cannot hold a line break") {
  Headers headers{{"X-Key", "1"}, {"x-key", "2"}};
  headers.set("X-KEY", "3");
  CHECK(std::distance(headers.begin(), headers.end()) == 1);
  CHECK(headers.get("x-Key") == "3");
  CHECK_FALSE(is_header_value("a\r\nb: c"));
  CHECK_FALSE(is_http_token("a b"));
}

TEST_CASE("The narrowest media type fits best") {
  const char* actual = "Application/Problem+JSON; charset=\"utf-8\"";
  CHECK(syntax_of(actual) == Syntax::json);
  CHECK(header_parameter(actual, "charset") == "utf-8");
  CHECK(media_fit("application/problem+json", actual) > media_fit("application/*", actual));
  CHECK(media_fit("application/*", actual) > media_fit("*/*", actual));
  CHECK(media_fit("text/*", actual) == 0);
}

}  // namespace unrest::http_test
