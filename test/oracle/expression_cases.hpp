#pragma once

#include <string_view>

#include "oracle/expression/predicate.hpp"

// The meaning of the language, by example. The evaluator and each export are held to the same rows.
namespace unrest::test {

constexpr std::string_view answer_for_cases = R"({
  "items": [{"id": 1, "price": 2.5, "tags": ["a", "b"]}, {"id": 2, "price": 0.1, "tags": ["c"], "note": "x"},
            {"id": 3, "price": -5}],
  "none": null, "empty": [], "mixed": [1, "a"], "holes": [1, null, 2], "name": " Zoë😀 ", "ok": true, "in": 1,
  "a b": {"x": 1, "y": null}, "at": "2031-04-09T12:30:00.5+02:00", "line": "ab\n", "constructor": {}})";

struct ExpressionCase {
  std::string_view text;
  Truth truth = Truth::holds;
};

// The request is GET /pets/7?limit=2&tags=a&tags=b&deep=true, and the answer has the header ETag: abc.
constexpr ExpressionCase expression_cases[] = {
    {R"(status == 200 && headers.ETag == "abc" && request.query.limit == input.limit && input.id == 7)"},
    {R"(input.tags == ["a", "b"] && input.deep)"},
    {"size(response.items) <= input.limit", Truth::broken},
    {"size(response.items) <= input.absent", Truth::unknown},
    {"1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 7 / 2 == 3.5 && -7 % 2 == -1 && 1 - 2 - 3 == -4 && 1 == 1.0"},
    {"0.1 + 0.2 != 0.3 && near(0.1 + 0.2, 0.3) && !near(1, 1.02) && near(1, 2, 1) && .5 == 5e-1 && 0x10 == "
     "16"},
    {"1 / 0 > 0 || 1 % 0 > 0 || 1e308 * 10 > 0", Truth::unknown},
    {"response.none > 0 && false", Truth::broken},
    {"response.none > 0 || true"},
    {"response.none > 0 && true", Truth::unknown},
    {"!(response.none > 0) || false", Truth::unknown},
    {"response.none > 0 ? true : false", Truth::unknown},
    {"response.ok ? response.in == 2 : true", Truth::broken},
    {"response.none == null && null == response.absent.deeper && response.ok != null"},
    {"response.none == response.absent", Truth::unknown},
    {R"(has(response["a b"].x) && !has(response["a b"].y) && !has(response.none.x) && !has(response.toString))"},
    {R"(1 != "1" && response.ok != 1 && [1] != [true] && response.constructor != [] && [1, [2]] == [1, [2]])"},
    {R"(1 < "2" || response.name + 1 == 2 || size(1) == 1 || !response.name)", Truth::unknown},
    {"response.name", Truth::unknown},
    {R"("a" < "b" && "\uffff" < "😀" && false < true && "a" + "b" == "ab" && [1] + [2] == [1, 2])"},
    {"response.items[3].id > 0 || response.items[-1].id > 0 || response.items[0.5].id > 0", Truth::unknown},
    {R"(2 in response.holes && "x" in response["a b"] && !("y" in response["a b"]) && !(1 in [true, null]))"},
    {"3 in response.holes", Truth::unknown},
    {"response.items.all(x, x.price >= 0)", Truth::broken},
    {R"(response.items.all(x, x.note == "x") && response.empty.all(x, false))"},
    {"response.items.all(x, x.absent > 0)", Truth::unknown},
    {"response.items.exists(x, x.id == 2) && !response.empty.exists(x, true) && response.items.exists_one(x, "
     "x.id > 2)"},
    {R"(response.items.exists(x, x.note == "y") || response.items.exists_one(x, x.note == "x"))",
     Truth::unknown},
    {"response.items.exists_one(x, x.id > 1)", Truth::broken},
    {"response.items.all(x, response.items.exists(y, y.id == x.id) && [x.id].all(x, x > 0))"},
    {R"(response["a b"].map(k, k) == ["x", "y"] && size(response["a b"].values()) == 2)"},
    {R"(response.items.filter(x, x.note == "x").map(x, x.id) == [2])"},
    {"response.items.map(x, x.id).sum() == 6 && response.empty.sum() == 0 && [2, 1, 3].min() == 1 && [2, "
     "3].max() == 3"},
    {"response.holes.sum() > 0 || response.holes.max() > 0 || response.empty.min() > 0 || "
     "response.mixed.isSorted()",
     Truth::unknown},
    {"response.holes.isSorted() && response.holes.reverse().isSortedDescending() && [1, null, null, "
     "true].isUnique()"},
    {"[1, 1.0].isUnique() || [[1], [1]].isUnique() || [2, 1].isSorted()", Truth::broken},
    {R"(response.items.map(x, x.tags).flatten() == ["a", "b", "c", null])"},
    {R"(size(response.name) == 6 && response.name.trim().upperAscii() == "ZOë\ud83d\ude00" && "ÉA".lowerAscii() == "Éa")"},
    {R"("a,b,".split(",") == ["a", "b", ""] && "a😀".split("") == ['a', '😀'] && "".split(",") == [""])"},
    {R"("a.a".replace(".", "$&") == "a$&a" && "a".replace("", "b") == "a")"},
    {R"("abc".contains("b") && "abc".startsWith("ab") && "abc".endsWith("bc") && !"abc".contains("d"))"},
    {R"("tt12".matches(r"^tt\d+$") && "xay".matches("a") && !"٣".matches("\\d") && "😀".matches("^.$") && "$".matches("[$]"))"},
    {R"(response.line.matches("^ab$"))", Truth::broken},
    {R"(string(12) == "12" && string(2.0) == "2" && string(0.5) == "0.5" && string(1e-5) == "1e-05" && string(true) == "true")"},
    {R"(double("1.5") == 1.5 && int("-12") == -12 && int(-1.9) == -1 && round(-2.5) == -3 && round(2.5) == 3 && abs(-1) == 1)"},
    {R"(double("N/A") > 0 || double("") > 0 || int(" 1") > 0 || double("inf") > 0 || int(true) > 0)",
     Truth::unknown},
    {R"(timestamp("1970-01-02") == 86400 && timestamp(response.at) - timestamp("2031-04-09 10:30") == 0.5)"},
    {R"(timestamp("1970-01-01T00:00:00-0130") == 5400 && timestamp("1969-12-31T23:59:59Z") == -1)"},
    {R"(timestamp("2031-02-30") > 0 || timestamp("soon") > 0)", Truth::unknown},
    {R"([1, "", true, [], response].map(x, type(x)) == ["number", "string", "bool", "list", "map"])"},
    {R"(response.at.isFormat("date-time") && "a@b.test".isFormat("email") && "http://a.test/b".isFormat("uri"))"},
    {R"("2031-02-30".isFormat("date") || "a".isFormat("uuid") || "a".isFormat("email") || "a".isFormat("uri"))",
     Truth::broken},
    {R"x(size("\"\"\"'''`${a}{{b}}</script>\\\n\u2028\x00*/#") == 32)x"},
};

}  // namespace unrest::test
