"""Tells a server's faults apart from outside both tools, by one rule.

A fault is a 5xx with its operation and its message. The message is the status and the first eight words of
the body's text, without markup, JSON keys, whatever is quoted or bracketed, words that are not plain letters
(ids, numbers, paths, URLs), and the values that the request sent. In doubt the rule merges.
"""

import html
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, unquote

MESSAGE_WORDS = 8
EXAMPLE_CHARACTERS = 200

_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*)(?:"(\s*:)?|\\?$)', re.DOTALL)
_MARKUP = re.compile(r"<(style|script)\b.*?(?:</\1>|$)|<[^>]*>", re.DOTALL)
# From the first opening to the last closing, since echoed input holds quotes and brackets of its own.
_ENCLOSED = re.compile(
    r"""(?<!\w)(?:(["'`])(?:.*\1|.*)|\[(?:.*\]|.*)|\((?:.*\)|.*)|\{(?:.*\}|.*))""", re.DOTALL
)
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


def _sent_values(exchange: Any) -> set[str]:
    path, _, query = exchange["target"].partition("?")
    values = {unquote(segment) for segment in path.split("/")} - set(exchange["operation"].split("/"))
    values.update(value for _, value in parse_qsl(query))
    values.update(_json_strings(exchange["request"], keys=False))
    return {value.strip() for value in values} - {""}


def message_of(exchange: Any) -> str:
    text = _text(exchange["response"])
    for value in sorted(_sent_values(exchange), key=lambda value: (-len(value), value)):
        # Punctuation alone stays, or it would take the message's own quotes with it.
        if value.lower() in text.lower() and re.search(r"\w", value):
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "0", text, flags=re.IGNORECASE)
    words = [plain[1] for word in _ENCLOSED.sub(" ", text).split() if (plain := _PLAIN_WORD.fullmatch(word))]
    return " ".join([str(exchange["status"]), *words[:MESSAGE_WORDS]])


def _example(exchange: Any) -> str:
    """Escaped, since it goes to a terminal."""
    request = f"{exchange['method']} {exchange['target']} {exchange['media_type']} {exchange['request']}"
    return ascii(request.strip())[1:-1]


def first_crashes(exchanges: Iterable[Any]) -> list[Crash]:
    """One for each fault, with the time of its first showing and its shortest request."""
    faults: dict[tuple[str, str], list[Any]] = {}
    for exchange in exchanges:
        faults.setdefault((exchange["operation"], message_of(exchange)), []).append(exchange)
    return [
        Crash(shown[0]["at"], operation, message, min(map(_example, shown), key=len)[:EXAMPLE_CHARACTERS])
        for (operation, message), shown in faults.items()
    ]
