#include "net/wire/message_reader.hpp"

#include "core/random.hpp"
#include "test/support/catch.hpp"

namespace unrest::message_reader_test {

constexpr std::string_view chunked =
    "HTTP/1.1 200\r\nA: b\r\n c\r\nTransfer-Encoding: chunked\r\n\r\n3;x=y\r\nabc\r\n2\r\nde\r\n0\r\nT: "
    "t\r\n\r\n";

// Returns what was left unread.
std::string read_in_pieces(MessageReader& reader, std::string_view bytes, std::size_t size) {
  std::string input;
  for (std::size_t at = 0; at < bytes.size(); at += size) {
    input += bytes.substr(at, size);
    reader.read(input);
  }
  return input;
}

TEST_CASE("A message reads the same wherever it is cut") {
  for (std::size_t size = 1; size <= chunked.size(); ++size) {
    MessageReader reader(MessageReader::Kind::response, 100, 5);
    CHECK(read_in_pieces(reader, std::string(chunked) + "next", size) == "next");
    CHECK(reader.progress() == MessageReader::Progress::done);
    CHECK(reader.message().headers.get("A") == "b c");
    CHECK(reader.message().body == "abcde");
  }
}

TEST_CASE("A damaged message never breaks the reader or its limit") {
  Random random(7);
  for (int round = 0; round < 3000; ++round) {
    std::string bytes(chunked);
    if (round % 2 == 0) bytes.replace(0, 12, "PUT / HTTP/1.1");
    for (int edit = 0; edit < 2; ++edit) {
      bytes.replace(random.below(bytes.size()), random.below(3),
                    random.text(random.below(3), "\r\n :;0f\xff"));
    }
    MessageReader reader(round % 2 == 0 ? MessageReader::Kind::request : MessageReader::Kind::response, 100,
                         5);
    read_in_pieces(reader, bytes, 1 + random.below(40));
    REQUIRE(reader.message().body.size() <= 5);
  }
}

}  // namespace unrest::message_reader_test
