"""Splits C++ into tokens, well enough for rules that need no types."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?\*/ )
    | (?P<directive> \#(?:\\\n|[^\n])* )
    | (?P<literal> (?:u8|[uUL])?R"(?P<fence>[^(\s]*)\(.*?\)(?P=fence)"
                 | (?:u8|[uUL])?(?: "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' )
                 | \d(?:'?[\w.])* )
    | (?P<word> \w+ )
    | (?P<symbol> :: | -> | && | \S )
    """,
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str
    text: str
    line: int


class Violation(NamedTuple):
    line: int
    message: str


def tokenize(source: str) -> Iterator[Token]:
    line, position = 1, 0
    for match in _TOKEN.finditer(source):
        line += source.count("\n", position, match.start())
        position = match.start()
        if match.lastgroup != "comment":
            yield Token(str(match.lastgroup), match[0], line)
