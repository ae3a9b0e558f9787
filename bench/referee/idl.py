"""Parses and evaluates IDL, the language of `x-dependencies`, with no code in common with Unrest.

It takes a little more than the published grammar: any predicate may be a whole dependency, NOT may stand in
a group, and either side of a comparison may be any expression. AND binds tighter than OR.
"""

import fnmatch
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

# A boolean is the text `true` or `false`. An array is its items joined by commas, as in the published
# reasoner, so `type=='video'` holds only where `video` is the one item.
Value: TypeAlias = Fraction | str
Request: TypeAlias = Mapping[str, Value]


class IdlError(Exception):
    """A rule cannot be read, or has no certain meaning."""


@dataclass(frozen=True)
class Name:
    """In an expression, a parameter's value. As a predicate, that it is present."""

    name: str


@dataclass(frozen=True)
class Arithmetic:
    sign: str
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Comparison:
    """False when one of its parameters is absent."""

    sign: str
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Like:
    name: str
    pattern: str


@dataclass(frozen=True)
class Count:
    """Every connective and group: true when the number of true parts is one of those allowed."""

    parts: tuple["Predicate", ...]
    allowed: frozenset[int]


Expression: TypeAlias = Name | Arithmetic | Value
Predicate: TypeAlias = Name | Comparison | Like | Count

ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_GROUPS: dict[str, Callable[[int], frozenset[int]]] = {
    "Or": lambda size: frozenset(range(1, size + 1)),
    "OnlyOne": lambda _: frozenset({1}),
    "ZeroOrOne": lambda _: frozenset({0, 1}),
    "AllOrNone": lambda size: frozenset({0, size}),
}
_KEYWORDS = {"IF", "THEN", "AND", "OR", "NOT", "LIKE", "true", "false", *_GROUPS}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?", re.ASCII)
_TOKEN = re.compile(
    r"""(?P<space>\s+|//.*|\#.*)
      | (?P<string>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
      | (?P<number>\d+(?:\.\d+)?)
      | (?P<bracketed>\[(?:[^][]|\[[^][]*\])+\])
      | (?P<name>[A-Za-z_.][A-Za-z0-9_.]*)
      | (?P<sign>[<>=!]=|.)""",
    re.VERBOSE | re.ASCII,
)


def _any_of(*parts: Predicate) -> Predicate:
    return parts[0] if len(parts) == 1 else Count(parts, _GROUPS["Or"](len(parts)))


def _all_of(*parts: Predicate) -> Predicate:
    return parts[0] if len(parts) == 1 else Count(parts, frozenset({len(parts)}))


def _negation(part: Predicate) -> Predicate:
    return Count((part,), frozenset({0}))


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    """Pairs of kind and text. A keyword or a sign is its own kind."""
    for match in _TOKEN.finditer(text):
        kind, word = str(match.lastgroup), match[0]
        if kind == "string":
            yield kind, re.sub(r"\\(.)", r"\1", word[1:-1])
        elif kind == "bracketed":
            yield "name", word[1:-1]
        elif kind != "space":
            yield word if kind == "sign" or word in _KEYWORDS else kind, word


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [*_tokens(text), ("end", "the end")]
        self._at = 0

    def dependencies(self) -> list[Predicate]:
        found = []
        while not self._take("end"):
            found.append(self._dependency())
            if self._tokens[self._at][0] != "end":
                self._expect(";")
        return found

    def _take(self, *kinds: str) -> bool:
        found = self._tokens[self._at][0] in kinds
        self._at += found
        return found

    def _taken(self) -> str:
        return self._tokens[self._at - 1][1]

    def _fail(self, wanted: str) -> NoReturn:
        raise IdlError(f"expected {wanted} before {self._tokens[self._at][1]!r} in {self._text!r}")

    def _expect(self, kind: str) -> str:
        return self._taken() if self._take(kind) else self._fail(kind)

    def _several(self, part: Callable[[], Predicate], separator: str) -> list[Predicate]:
        parts = [part()]
        while self._take(separator):
            parts.append(part())
        return parts

    def _dependency(self) -> Predicate:
        if self._take("IF"):
            condition = self._predicate()
            self._expect("THEN")
            return _any_of(_negation(condition), self._predicate())
        rule = self._predicate()
        if isinstance(rule, Comparison):  # On its own, it binds only requests that have all its parameters.
            return _any_of(*(_negation(Name(name)) for name in names(rule)), rule)
        return rule

    def _predicate(self) -> Predicate:
        return _any_of(*self._several(lambda: _all_of(*self._several(self._clause, "AND")), "OR"))

    def _clause(self) -> Predicate:
        if self._take("NOT"):
            return _negation(self._clause())
        if self._take(*_GROUPS):
            allowed = _GROUPS[self._taken()]
            self._expect("(")
            parts = self._several(self._predicate, ",")
            self._expect(")")
            return Count(tuple(parts), allowed(len(parts)))
        start = self._at
        try:
            return self._term()
        except IdlError:  # A parenthesis may open a sum or a predicate.
            if self._tokens[start][0] != "(":
                raise
        self._at = start + 1
        inner = self._predicate()
        self._expect(")")
        return inner

    def _term(self) -> Predicate:
        left = self._sum()
        if self._take(*COMPARISONS):
            sign = self._taken()
            return _any_of(*self._several(lambda: Comparison(sign, left, self._sum()), "|"))
        if not isinstance(left, Name):
            self._fail("a comparison")
        return Like(left.name, self._expect("string")) if self._take("LIKE") else left

    def _sum(self) -> Expression:
        return self._chain(lambda: self._chain(self._factor, "*", "/"), "+", "-")

    def _chain(self, operand: Callable[[], Expression], *signs: str) -> Expression:
        left = operand()
        while self._take(*signs):
            left = Arithmetic(self._taken(), left, operand())
        return left

    def _factor(self) -> Expression:
        if self._take("name"):
            return Name(self._taken())
        if self._take("string", "true", "false"):
            return self._taken()
        if self._take("number"):
            return Fraction(self._taken())
        if self._take("-"):
            return -Fraction(self._expect("number"))
        if not self._take("("):
            self._fail("a name or a value")
        inner = self._sum()
        self._expect(")")
        return inner


def parse(text: str) -> list[Predicate]:
    return _Parser(text).dependencies()


def walk(node: Predicate | Expression) -> Iterator[Predicate | Expression]:
    yield node
    if isinstance(node, Count):
        for part in node.parts:
            yield from walk(part)
    elif isinstance(node, Comparison | Arithmetic):
        yield from walk(node.left)
        yield from walk(node.right)


def names(node: Predicate) -> list[str]:
    return list(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Name | Like)))


def as_number(value: Value | None) -> Fraction | None:
    if isinstance(value, str):
        return Fraction(value) if _NUMBER.fullmatch(value) else None
    return value


def _value(node: Expression, request: Request) -> Value | None:
    if isinstance(node, Name):
        return request.get(node.name)
    if not isinstance(node, Arithmetic):
        return node
    left, right = as_number(_value(node.left, request)), as_number(_value(node.right, request))
    if left is None or right is None or (node.sign == "/" and right == 0):
        return None
    return Fraction(ARITHMETIC[node.sign](left, right))


def holds(rule: Predicate, request: Request) -> bool:
    if isinstance(rule, Name):
        return rule.name in request
    if isinstance(rule, Count):
        return sum(holds(part, request) for part in rule.parts) in rule.allowed
    if isinstance(rule, Like):
        text = request.get(rule.name)
        return text is not None and fnmatch.fnmatchcase(str(text), rule.pattern.replace("[", "[[]"))
    left, right = _value(rule.left, request), _value(rule.right, request)
    if type(left) is not type(right):
        left, right = as_number(left), as_number(right)
    return left is not None and right is not None and bool(COMPARISONS[rule.sign](left, right))
