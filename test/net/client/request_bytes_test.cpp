#include "net/client/request_bytes.hpp"

#include "core/text/text.hpp"
#include "test/support/catch.hpp"

namespace unrest::request_bytes_test {

TEST_CASE("A request for a range asks for no compression") {
  Request request{"GET", "http://api.test/file"};
  const Url url = *parse_url(request.url);
  CHECK(contains(*request_bytes(request, url, nullptr), "\r\nAccept-Encoding: gzip\r\n"));
  request.headers.add("range", "bytes=5-9");
  CHECK(contains(*request_bytes(request, url, nullptr), "\r\nAccept-Encoding: identity\r\n"));
}

}  // namespace unrest::request_bytes_test
