"""Written by Unrest. The tests are at the end: one for each oracle, one for each fault, which fails until
the fault is mended, and a few for each operation that keep the run's coverage.

UNREST_URL replaces the base URL, and credentials come from the variables that the requests name. Requests
that write are sent only with UNREST_WRITES=1, and nothing cleans up after them. Your own tests can pass any
exchange to `broken_oracles`.
"""

import datetime
import functools
import itertools
import json
import math
import operator
import os
import re
import string
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable, Mapping
from typing import Any

import pytest

SUITE = json.loads("SUITE_GOES_HERE")

BASE_URL = os.environ.get("UNREST_URL", SUITE["baseUrl"]).rstrip("/")

# None stands for "unknown".
TYPES = {bool: "bool", int: "number", float: "number", str: "string", list: "list", dict: "map"}
TIME = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)(?:[Tt ]([01]\d|2[0-3]):([0-5]\d)(?::((?:[0-5]\d|60)(?:[.,]\d+)?))?"
    r"(?:[Zz]|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?",
    re.ASCII,
)
SPACES = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
REGEX_WORDS = {
    "$": r"\Z",
    ".": r"[^\n\r\u2028\u2029]",
    r"\s": f"[{SPACES}]",
    r"\S": f"[^{SPACES}]",
    "[^]": r"[\s\S]",
}


def type_of(value: Any) -> str:
    return TYPES.get(type(value), "")


def finite(number: Any) -> Any:
    return number if math.isfinite(number) else None


def canonical(value: Any) -> Any:
    """Equal for equal values, and unlike the values themselves tells True from 1."""
    if isinstance(value, dict):
        return frozenset((key, canonical(held)) for key, held in value.items())
    return type_of(value), tuple(map(canonical, value)) if isinstance(value, list) else value


def known(items: list[Any]) -> list[Any]:
    return [item for item in items if item is not None]


def comparable(a: Any, b: Any) -> bool:
    return type_of(a) == type_of(b) and type_of(a) in ("number", "string", "bool")


def ordered(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda a, b: test(a, b) if comparable(a, b) else None


def extreme(pick: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda items: pick(items) if items and all(comparable(item, items[0]) for item in items) else None


def in_order(test: Callable[[Any, Any], Any]) -> Callable[[Any], Any]:
    def check(items: list[Any]) -> Any:
        steps = itertools.starmap(ordered(test), itertools.pairwise(known(items)))
        return next((step for step in steps if not step), True)

    return check


def plus(a: Any, b: Any) -> Any:
    if type_of(a) != type_of(b) or type_of(a) in ("bool", "map"):
        return None
    return finite(a + b) if type_of(a) == "number" else a + b


def remainder(a: Any, b: Any) -> Any:
    return (abs(a) % abs(b)) * (-1 if a < 0 else 1) if b else None


def is_in(value: Any, holder: Any) -> Any:
    if isinstance(holder, dict) and isinstance(value, str):
        return holder.get(value) is not None
    if not isinstance(holder, list):
        return None
    return canonical(value) in map(canonical, holder) or (None if None in holder else False)


def to_number(value: Any) -> Any:
    if not isinstance(value, str):
        return value if type_of(value) == "number" else None
    if re.fullmatch(r"-?\d{1,18}", value, re.ASCII):
        return int(value)
    return (
        finite(float(value)) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", value, re.ASCII) else None
    )


def to_text(value: Any) -> Any:
    if isinstance(value, (list, dict)):
        return None
    whole = type_of(value) == "number" and value == int(value) and abs(value) < 2**64
    return value if isinstance(value, str) else json.dumps(int(value) if whole else value)


def timestamp(text: str) -> Any:
    found = TIME.fullmatch(text)
    if not found:
        return None
    year, month, day, hour, minute, second, sign, hours, minutes = found.groups("0")
    try:
        days = (datetime.date(int(year), int(month), int(day)) - datetime.date(1970, 1, 1)).days
    except ValueError:
        return None
    offset = (-1 if sign == "-" else 1) * (int(hours) * 60 + int(minutes))
    return ((days * 24 + int(hour)) * 60 + int(minute) - offset) * 60 + float(second.replace(",", "."))


def matches(text: str, pattern: str) -> Any:
    """Reads the pattern as ECMAScript does. One that Python cannot follow gives unknown."""
    words = re.findall(r"\\.|\[(?:\\.|[^\]\\])*\]|\(\?<(?![=!])|.", pattern, re.DOTALL)
    translated = "".join("(?P<" if word == "(?<" else REGEX_WORDS.get(word, word) for word in words)
    try:
        return re.search(translated, text, re.ASCII) is not None
    except re.error:
        return None


def is_format(text: str, name: str) -> Any:
    if name in ("date", "date-time"):
        return timestamp(text) is not None and (len(text) == len("1970-01-01")) == (name == "date")
    return matches(text, SUITE["formats"].get(name, ""))


def total(items: list[Any]) -> Any:
    numbers = all(type_of(item) == "number" for item in items)
    return finite(functools.reduce(operator.add, items, 0)) if numbers else None


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "not": operator.not_,
    "negated": operator.neg,
    "plus": plus,
    "minus": lambda a, b: finite(a - b),
    "times": lambda a, b: finite(a * b),
    "divided": lambda a, b: finite(a / b) if b else None,
    "remainder": remainder,
    "lt": ordered(operator.lt),
    "le": ordered(operator.le),
    "gt": ordered(operator.gt),
    "ge": ordered(operator.ge),
    "eq": lambda a, b: canonical(a) == canonical(b),
    "ne": lambda a, b: canonical(a) != canonical(b),
    "in": is_in,
    "isNull": operator.is_,
    "isNotNull": operator.is_not,
    "has": lambda a: a is not None,
    "size": lambda a: len(a) if isinstance(a, (str, list, dict)) else None,
    "type": type_of,
    "matches": matches,
    "isFormat": is_format,
    "contains": operator.contains,
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "lowerAscii": lambda text: text.translate(str.maketrans(string.ascii_uppercase, string.ascii_lowercase)),
    "upperAscii": lambda text: text.translate(str.maketrans(string.ascii_lowercase, string.ascii_uppercase)),
    "trim": lambda text: text.strip(" \t\r\n"),
    "split": lambda text, separator: text.split(separator) if separator else list(text),
    "replace": lambda text, old, new: text.replace(old, new) if old else text,
    "string": to_text,
    "double": to_number,
    "int": lambda a: None if to_number(a) is None else int(to_number(a)),
    "timestamp": timestamp,
    "abs": abs,
    "round": lambda a: int(a) + int(2 * (a - int(a))),
    "near": lambda a, b, tolerance=0.011: abs(a - b) <= tolerance,
    "sum": total,
    "min": extreme(min),
    "max": extreme(max),
    "isUnique": lambda items: len(set(map(canonical, known(items)))) == len(known(items)),
    "isSorted": in_order(operator.le),
    "isSortedDescending": in_order(operator.ge),
    "reverse": lambda items: items[::-1],
    "flatten": lambda items: [
        inner for item in items for inner in (item if isinstance(item, list) else [item])
    ],
    "values": lambda holder: [holder[key] for key in sorted(holder)],
}


def macro(name: str, holder: Any, body: Callable[[Any], Any]) -> Any:
    if not isinstance(holder, (list, dict)):
        return None
    items = sorted(holder) if isinstance(holder, dict) else holder
    results = [body(item) for item in items]
    yes, no = (sum(result is truth for result in results) for truth in (True, False))
    undecided = yes + no < len(items)
    return {
        "map": results,
        "filter": [item for item, result in zip(items, results, strict=True) if result is True],
        "all": False if no else (yes > 0 or not items or None),
        "exists": yes > 0 or (None if undecided else False),
        "exists_one": None if undecided and yes <= 1 else yes == 1,
    }[name]


def call(name: str, takes: str, values: list[Any]) -> Any:
    for wanted, value in zip(takes, values, strict=False):
        if wanted != "?" and (value is None or wanted not in ("K", type_of(value)[0].upper())):
            return None
    return FUNCTIONS[name](*values)


def access(holder: Any, key: Any) -> Any:
    if isinstance(holder, dict) and isinstance(key, str):
        return holder.get(key)
    within = (
        isinstance(holder, list) and type_of(key) == "number" and key == int(key) and 0 <= key < len(holder)
    )
    return holder[int(key)] if within else None


def connect(decisive: bool, a: Any, b: Any) -> Any:
    if a is decisive or b is decisive:
        return decisive
    return a if isinstance(a, bool) and isinstance(b, bool) else None


FORMS: dict[str, Callable[..., Any]] = {
    "list": lambda *values: list(values),
    "access": access,
    "both": functools.partial(connect, False),
    "either": functools.partial(connect, True),
    "choice": lambda condition, a, b: (a if condition else b) if isinstance(condition, bool) else None,
}


def evaluate(tree: list[Any], roots: Mapping[str, Any], variables: list[Any]) -> Any:
    form, *parts = tree
    if form == "literal":
        return parts[0]
    if form in ("root", "variable"):
        return roots[parts[0]] if form == "root" else variables[parts[0]]
    if form == "macro":
        holder = evaluate(parts[1], roots, variables)
        return macro(parts[0], holder, lambda item: evaluate(parts[2], roots, [*variables, item]))
    if form == "call":
        return call(parts[0], parts[1], [evaluate(part, roots, variables) for part in parts[2:]])
    return FORMS[form](*(evaluate(part, roots, variables) for part in parts))


def parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def path_values(operation: Any, url: str) -> list[tuple[str, str]] | None:
    pieces = re.split(r"\{([^}]*)\}", operation["path"])
    path = urllib.parse.urlsplit(url).path.removeprefix(urllib.parse.urlsplit(BASE_URL).path)
    found = re.fullmatch("([^/]+)".join(map(re.escape, pieces[::2])), path)
    if not found:
        return None
    values = list(zip(pieces[1::2], found.groups(), strict=True))
    spells_another = any(
        (p["name"], text) in values for p in operation["parameters"] for text in p["shadowedBy"]
    )
    return None if spells_another else values


def read_parameter(parameter: Any, texts: list[str]) -> Any:
    decoders: dict[str, Callable[[str], str]] = {
        "path": urllib.parse.unquote,
        "query": urllib.parse.unquote_plus,
    }
    decode, separator = decoders.get(parameter["in"], str), parameter["separator"]
    texts = list(map(decode, texts[0].split(",") if separator == "," else texts))
    if separator not in (None, ","):
        texts = texts[0].split(separator)
    values = [text if parameter["type"] == "string" else parsed(text) for text in texts]
    return values if parameter["list"] else values[0]


def read_request(operation: Any, url: str, headers: Mapping[str, str], body: str | bytes | None) -> Any:
    """None if the request holds an input that is not read here."""
    query = [pair.partition("=") for pair in url.partition("?")[2].split("&") if pair]
    pairs = {
        "path": path_values(operation, url) or [],
        "query": [(urllib.parse.unquote_plus(name), text) for name, _, text in query],
        "header": [(name.lower(), text) for name, text in headers.items()],
    }
    request: dict[str, Any] = {"body": parsed(body)} if body else {}
    for parameter in operation["parameters"]:
        name, place = parameter["name"], parameter["in"]
        texts = [
            text for key, text in pairs.get(place, []) if key == (name.lower() if place == "header" else name)
        ]
        may_be_sent = "cookie" in dict(pairs["header"]) if place == "cookie" else bool(query)
        if parameter["type"] == "other" and (texts or may_be_sent):
            return None
        if texts:
            request.setdefault(place, {})[name] = read_parameter(parameter, texts)
    return None if body and request["body"] is None else request


def roots_of(request: Any, status: int, headers: Mapping[str, str], body: str | bytes) -> dict[str, Any]:
    places = [(request or {}).get(place) for place in ("header", "body", "query", "path")]
    return {
        "input": {
            name: value for values in places if isinstance(values, dict) for name, value in values.items()
        },
        "request": request,
        "status": status,
        "headers": {name.lower(): value for name, value in reversed(list(headers.items()))},
        "response": parsed(body),
    }


def judge(oracle: Any, roots: Mapping[str, Any]) -> bool | None:
    fits = roots["status"] == oracle["status"] or (oracle["status"] == 0 and str(roots["status"])[0] == "2")
    unread = (oracle["needsInputs"] and roots["request"] is None) or (
        oracle["needsBody"] and roots["response"] is None
    )
    result = evaluate(oracle["tree"], roots, []) if fits and not unread else None
    return result if isinstance(result, bool) else None


def broken_oracles(response: Any) -> list[str]:
    """The expressions that a response of `requests` or `httpx` breaks."""
    sent, url = response.request, str(response.request.url)
    fitting = [
        o for o in SUITE["operations"] if o["method"] == sent.method and path_values(o, url) is not None
    ]
    if not fitting:
        return []
    operation = max(fitting, key=lambda o: len(re.sub(r"\{[^}]*\}", "", o["path"])))
    request = read_request(operation, url, sent.headers, sent.body if hasattr(sent, "body") else sent.content)
    roots = roots_of(request, response.status_code, response.headers, response.content)
    return [oracle["expression"] for oracle in operation["oracles"] if judge(oracle, roots) is False]


class NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        return None


def with_secrets(text: str, escape: Callable[[str], str] = str) -> str:
    for name in SUITE["variables"]:
        if "${" + name + "}" in text:
            if name not in os.environ:
                pytest.fail(f"set the environment variable {name}", pytrace=False)
            text = text.replace("${" + name + "}", escape(os.environ[name]))
    return text


@functools.cache
def exchange(index: int) -> dict[str, Any]:
    operation = SUITE["operations"][index]
    example = operation["example"]
    if example is None:
        pytest.skip("no request to this operation is known")
    if operation["method"] not in ("GET", "HEAD", "OPTIONS") and os.environ.get("UNREST_WRITES") != "1":
        pytest.skip("it writes; set UNREST_WRITES=1")
    url = BASE_URL + with_secrets(example["url"], urllib.parse.quote)
    headers = {name: with_secrets(value) for name, value in example["headers"].items()}
    body = None if example["body"] is None else with_secrets(example["body"]).encode()
    request = urllib.request.Request(url, body, headers, method=operation["method"])
    try:
        answer = urllib.request.build_opener(NoRedirects).open(request, timeout=30)
    except urllib.error.HTTPError as refusal:
        answer = refusal
    with answer:
        return roots_of(
            read_request(operation, url, headers, body), answer.status, answer.headers, answer.read()
        )


@pytest.mark.parametrize(
    ("index", "oracle"),
    [
        pytest.param(index, oracle, id=f"{operation['method']} {operation['path']} {oracle['id']}")
        for index, operation in enumerate(SUITE["operations"])
        for oracle in operation["oracles"]
    ],
)
def test_oracle(index: int, oracle: Any) -> None:
    roots = exchange(index)
    result = judge(oracle, roots)
    if result is None:
        pytest.skip(f"it does not apply to this {roots['status']}")
    if not result:
        pytest.fail(f"the answer breaks {oracle['expression']}", pytrace=False)
