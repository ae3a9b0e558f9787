"""Each rule must fire on the faulty forms and stay quiet on the correct ones beside them."""

import unittest

from coroutine_rule import check_coroutines
from cpp_tokens import tokenize
from include_rule import IncludeRule, check_no_std_regex

FAULTY_COROUTINES = {
    "co_await send(Request{.url = url});": "braced",
    "co_await send({});": "braced",
    "Reply reply{co_await send(request)};": "braced",
    "co_return Reply{.body = co_await read()};": "braced",
    "if (co_await send({1, 2})) {}": "braced",
    "while (co_await send({1, 2})) {}": "braced",
    "if (ready) co_await send({1}); else stop();": "braced",
    "switch (kind) { case Kind::one: { co_await send({1}); } }": "braced",
    "try { co_await send({1}); } catch (...) {}": "braced",
    "auto task = []() -> Task<> { co_await send({1}); };": "braced",
    "co_await retry([name] { return name; });": "a lambda in",
    "co_await retry(3, [](int a) mutable -> std::pair<int, int> { return f(a); });": "a lambda in",
    "co_await [] { return make(); }();": "a lambda in",
    "use(ready ? co_await first() : 0);": "?:",
    "co_await send(ready ? a : b);": "?:",
    "use(co_await first(), co_await second());": "more than one",
    "co_await send(co_await make());": "more than one",
    "auto [code, size] = co_await read();": "structured",
    "const auto& [code, size] = co_await read();": "structured",
    "if (auto&& [code, size] = co_await read(); code) stop();": "structured",
    "CHECK(co_await read() == 1);": "macro",
    "auto task = [&]() -> Task<> { co_await send(request); };": "captures",
    "spawn([this]() -> Task<int> { if (ready) { co_return 1; } });": "captures",
    "Job job{.run = [x = 1]<class T>(T) -> Task<> { co_return; }};": "captures",
}

CORRECT_COROUTINES = [
    "Request request{.url = url}; auto reply = co_await send(request);",
    "auto work = [name] { return name; }; co_await retry(work);",
    "if (ready) {} co_await send(request);",
    "if (a ? b : c) co_await send(request); else co_await wait();",
    "if constexpr (ready) { stop(); } else if (co_await poll()) { use({1}); }",
    "for (int i : {1, 2}) co_await send(items[i]);",
    "for (auto& [name, value] : fields) co_await send(name);",
    "do { co_await wait(); } while (a ? b : c);",
    "try { co_await a(); } catch (const Error& error) {} co_await b();",
    "switch (kind) { case 1: {} co_await a(); default: co_await b(); }",
    "{ Guard guard{lock}; } co_await handlers[0](request);",
    "auto pair = co_await read(); auto [code, size] = pair;",
    "spawn([](Request request) -> Task<> { co_await send(request); co_await wait(); }(Request{}));",
    "auto outer = [&] { return []() -> Task<> { co_return; }; };",
    "[[maybe_unused]] auto reply = co_await send(request);",
    """co_await send("{?}", '{', 1'000, R"x(")" ? {)x"); // co_await f({})""",
    "co_await wait(); co_return Reply{.body = ready ? a : b};",
    "struct Wait { auto operator co_await() { return Awaiter{}; } };",
]

CMAKE_LISTS = """
unrest_folder(core PUBLIC fmt::fmt)
unrest_folder(specs USES core PRIVATE yaml-cpp::yaml-cpp)
unrest_folder(net USES core
              PRIVATE Boost::headers)
unrest_folder(bots USES specs net)
"""
HEADERS = {
    "core/a.hpp": "",
    "specs/a.hpp": "",
    "net/a.hpp": "",
    "net/inner.hpp": "#include <boost/asio.hpp>",
    "net/leaky.hpp": '#include "net/inner.hpp"',
    "test/a.hpp": "",
}


def coroutine_faults(body: str) -> list[str]:
    source = f"namespace n {{ void empty() {{}} Task<> C::f(Options options = {{}}) const {{ {body} }} }}"
    return [violation.message for violation in check_coroutines(tokenize(source))]


def may_include(path: str, header: str) -> bool:
    sources = {**HEADERS, path: f"#include {header}"}
    files = {name: list(tokenize(source)) for name, source in sources.items()}
    return not list(IncludeRule(CMAKE_LISTS, "SQLite::SQLite3", files).check(path))


class Rules(unittest.TestCase):
    def test_faulty_coroutines_are_named(self) -> None:
        for body, words in FAULTY_COROUTINES.items():
            with self.subTest(body):
                self.assertEqual([words in fault for fault in coroutine_faults(body)], [True])

    def test_correct_coroutines_pass(self) -> None:
        for body in CORRECT_COROUTINES:
            with self.subTest(body):
                self.assertEqual(coroutine_faults(body), [])

    def test_a_violation_has_its_line(self) -> None:
        (violation,) = check_coroutines(tokenize("/*\n*/ Task<> f() {\n  co_await g({});\n}"))
        self.assertEqual(violation.line, 3)

    def test_folders_use_only_what_they_declare(self) -> None:
        self.assertTrue(may_include("bots/b.cpp", '"core/a.hpp"'))
        self.assertTrue(may_include("test/b.cpp", '"net/a.hpp"'))
        self.assertTrue(may_include("specs/b.cpp", "<net/if.h>"))
        self.assertFalse(may_include("specs/b.cpp", '"net/a.hpp"'))
        self.assertFalse(may_include("specs/b.cpp", '"../net/a.hpp"'))
        self.assertFalse(may_include("core/b.cpp", "<specs/a.hpp>"))
        self.assertFalse(may_include("bots/b.cpp", '"test/a.hpp"'))
        self.assertFalse(may_include("stray/b.cpp", "<string>"))

    def test_heavy_libraries_stay_where_they_are_linked(self) -> None:
        self.assertTrue(may_include("net/b.cpp", "<boost/beast.hpp>"))
        self.assertTrue(may_include("net/b.cpp", '"net/leaky.hpp"'))
        self.assertTrue(may_include("test/b.cpp", "<sqlite3.h>"))
        self.assertFalse(may_include("bots/b.cpp", "<boost/beast.hpp>"))
        self.assertFalse(may_include("bots/b.cpp", '"net/leaky.hpp"'))
        self.assertFalse(may_include("test/b.cpp", "<yaml-cpp/yaml.h>"))

    def test_std_regex_is_refused(self) -> None:
        for source in ("#include <regex>", "std::regex pattern;", "return std::regex_match(a, b);"):
            self.assertTrue(list(check_no_std_regex(list(tokenize(source)))))
        self.assertFalse(list(check_no_std_regex(list(tokenize('Pattern regex("std::regex");')))))
