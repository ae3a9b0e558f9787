#include "config/csv.hpp"

#include "core/text/text.hpp"
#include "test/support/catch.hpp"

namespace unrest::csv_test {

using namespace std::string_literals;

std::string column(std::string_view bytes, const std::string& name, bool required = false) {
  const auto cells = read_csv_column("f.csv", bytes, {name, required});
  return cells ? join(*cells, "|") : cells.problem().text();
}

TEST_CASE("A CSV column reads the same however a spreadsheet saves it") {
  for (const char* bytes : {
           "id,city\n1,Köln\n2,Oslo\n",
           "\xef\xbb\xbfid;City\r\n1,5;Köln\r\n2,5;Oslo",
           "id\tcity\r1\tK\xf6ln\r2\tOslo\r",
           "sep=|\nid|city\n1|Köln\n2|Oslo\n",
           "\"id\", \"city\"\n\"1,\n\"\"\", \"Köln\"\n2 ,  Oslo\u00a0\n",
           "City,,\nExported, today\n,,\nid,city,note\n1,Köln,a\n\n3,,b\n2,Oslo,c\n,,\n",
           "\"city\";;\nKöln;;\ncity;;\nOslo;;\n",
           "Our cities\n\ncity\nKöln\nOslo\n",
           ",city,id\n0,Köln,1\n,city,id\n1,Oslo,2\n",
       }) {
    INFO(bytes);
    CHECK(column(bytes, "city") == "Köln|Oslo");
  }
  CHECK(column("\xff\xfei\0d\0\r\0\n\0x\0\r\0\n\0"s, "id") == "x");
}

TEST_CASE("CSV cells stay text") {
  CHECK(column("zip\n007\n=\"0080\"\n1e3\n\"a \"\"b\"\"\"\n", "zip") == "007|0080|1e3|a \"b\"");
  CHECK(column("price\n1,5\n2,5\n", "price") == "1,5|2,5");
}

TEST_CASE("A closing row of totals is left out of a CSV column") {
  CHECK(column("id,price\na,1\nb,2\nTotal:,3\n", "id") == "a|b");
  CHECK(column("sort\nname\ntotal\n", "sort") == "name|total");
}

TEST_CASE("The first CSV column stands in unless one is required") {
  CHECK(column("Report\n,code,city\n,a,b\n,c,d\n", "other") == "a|c");
  CHECK(column("code\na\n", "") == "a");
  CHECK(column("17\n18\n17\n", "id") == "17|18|17");
  CHECK(column("code,city\na,b\n", "citty", true) ==
        "f.csv: there is no column \"citty\"; did you mean city?");
}

TEST_CASE("A CSV file without values is refused") {
  CHECK(contains(column("\n,,\n", "id"), "empty"));
  CHECK(contains(column("id,b\n,1\n", "id"), "no values"));
  CHECK(column("id\n1\n\"2\n3\n", "id").starts_with("f.csv:3:1: this quote is never closed"));
  CHECK(contains(column("PK\x03\x04", "id"), "Office file"));
}

}  // namespace unrest::csv_test
