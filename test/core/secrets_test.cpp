#include "core/secrets.hpp"

#include "core/text/encoding.hpp"
#include "test/support/catch.hpp"

namespace unrest::secrets_test {

TEST_CASE("A secret is masked as it is spelt in text and JSON and URLs") {
  Secrets secrets;
  secrets.add("KEY", "a b/\"c");
  for (const std::string spelling : {"a b/\"c", "a b/\\\"c", "a b\\/\\\"c", "a%20b%2F%22c", "a+b%2F%22c"})
    CHECK(secrets.mask("<" + spelling + ">") == "<${KEY}>");
}

TEST_CASE("The longest secret is masked first and a very short one only when it stands alone") {
  Secrets secrets;
  secrets.add("SHORT", "LONG");
  secrets.add("LONG", "LONG-er");
  secrets.add("PIN", "12");
  CHECK(secrets.mask("LONG-er LONG 3124") == "${LONG} ${SHORT} 3124");
  CHECK(secrets.mask("12") == "${PIN}");
}

TEST_CASE("The token or password inside a credential is masked alone too") {
  Secrets secrets;
  secrets.add_credential("Authorization", "Basic " + base64_encode("ada:sesame"));
  secrets.add_credential("Cookie", "a=first; sid=second");
  CHECK(secrets.mask("ada sesame second") == "ada ${UNREST_AUTHORIZATION_PASSWORD} ${UNREST_COOKIE_SID}");
  CHECK(secrets.mask(base64_encode("ada:sesame")) == "${UNREST_AUTHORIZATION_TOKEN}");
}

TEST_CASE("A name looks secret by its words") {
  for (const char* name : {"X-Api-Key", "access_token", "Proxy-Authorization", "X-Session"})
    CHECK(looks_secret(name));
  for (const char* name : {"Accept", "author", "keyword", "X-Tenant"}) CHECK_FALSE(looks_secret(name));
}

}  // namespace unrest::secrets_test
