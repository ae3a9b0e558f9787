"""Tells a server's faults apart from outside both tools, by one rule.

A fault is a 5xx with its operation and its message. The message is the status and the first eight words of
the body's text. Left out are markup, JSON keys, whatever is quoted or bracketed, words that are not plain
letters (ids, numbers, paths, URLs), and every word that some 5xx has echoed from its request. In doubt the
rule merges.
"""

import html
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

MESSAGE_WORDS = 8
EXAMPLE_CHARACTERS = 200

_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*)(?:"(\s*:)?|\\?$)', re.DOTALL)
_MARKUP = re.compile(r"<(style|script)\b.*?(?:</\1>|$)|<[^>]*>", re.DOTALL)
_ENCLOSED = re.compile(r"""(?<!\w)(["'`]).*?(?:\1(?!\w)|$)|[\[({].*?(?:[\])}]|$)""", re.DOTALL)
_PLAIN_WORD = re.compile(r"([A-Za-z][A-Za-z']{1,39})[.,:;!?]*")


@dataclass(frozen=True)
class Crash:
    at: float
    operation: str
    message: str
    example: str


def _json_strings(text: str, *, keys: bool) -> Iterator[str]:
    """Also of JSON that is broken or cut short."""
    for found in _JSON_STRING.finditer(text):
        if keys or not found[2]:
            value = found[1]
            with suppress(ValueError):
                value = json.loads(f'"{value}"', strict=False)
            yield value


def _text(body: str) -> str:
    if body.lstrip().startswith(("{", "[")):
        return " ".join(_json_strings(body, keys=False))
    return html.unescape(_MARKUP.sub(" ", body)) if body.lstrip().startswith("<") else body


def _words(exchange: Any) -> list[str]:
    text = _ENCLOSED.sub(" ", _text(exchange["response"]))
    return [plain[1] for word in text.split() if (plain := _PLAIN_WORD.fullmatch(word))]


def _sent_words(exchange: Any) -> set[str]:
    body = exchange["request"]
    segments = set(exchange["target"].replace("?", "/").split("/")) - set(exchange["operation"].split("/"))
    sent = " ".join([*map(unquote, [*segments, body]), *_json_strings(body, keys=True)]).lower()
    return {*re.findall(r"[a-z]+", sent), *re.findall(r"[a-z']+", sent)}


def echoed_words(exchanges: Iterable[Any]) -> set[str]:
    """Take them from all runs that are compared: a request may hold a word of the message by chance."""
    return {word for one in exchanges for word in _sent_words(one) & set(map(str.lower, _words(one)))}


def _message(exchange: Any, echoed: set[str]) -> str:
    words = [word for word in _words(exchange) if word.lower() not in echoed]
    return " ".join([str(exchange["status"]), *words[:MESSAGE_WORDS]])


def printable(text: str) -> str:
    """One line that is safe for a terminal."""
    return re.sub(r"[^ -~]", lambda other: ascii(other[0])[1:-1], text.strip())


def _example(exchange: Any) -> str:
    return printable(" ".join(exchange[part] for part in ("method", "target", "media_type", "request")))


def first_crashes(exchanges: Iterable[Any], echoed: set[str]) -> list[Crash]:
    """One for each fault, with the time of its first showing and its shortest request."""
    faults: dict[tuple[str, str], list[Any]] = {}
    for exchange in exchanges:
        faults.setdefault((exchange["operation"], _message(exchange, echoed)), []).append(exchange)
    return [
        Crash(shown[0]["at"], operation, message, min(map(_example, shown), key=len)[:EXAMPLE_CHARACTERS])
        for (operation, message), shown in faults.items()
    ]
