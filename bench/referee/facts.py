"""Turns AGORA's invariants, Unrest's oracles and a schema into facts of one form.

A term is a path without its list steps ("response.items.id"), "PATH[]" for the items of a list of scalars, or
"size(PATH)". As in AGORA, a fact speaks only of values that are there, and a stand-in for null is none.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

Term = str


class Fact(NamedTuple):
    relation: str
    subject: Term
    detail: Any = None


_STRING = r'"(?:[^"\\]|\\.)*"'
_PATH = r"[A-Za-z_][\w.]*"
_TERM = rf"(?:size\({_PATH}\)|{_PATH})"
_NUMBER = r"-?[\d.]+"
_LABEL_FORMATS = {
    "is Url": "url",
    "is Numeric": "numeric",
    "is a Date. Format: YYYY/MM/DD": "date",
    "is Timestamp": "date-time",
}


def _among(subject: Term, values: list[Any]) -> Fact:
    return Fact("among", subject, frozenset(map(json.dumps, values)))


def _comparison(left: Term, operator: str, right: Term) -> Fact:
    if operator == "==":
        return Fact("equal", left, right)
    if re.fullmatch(_NUMBER, right):
        return Fact("least" if operator == ">=" else "most", left, float(right))
    low, high = (left, right) if operator.startswith("<") else (right, left)
    return Fact("up to" if operator.endswith("=") else "below", low, high)


def _constants(text: str) -> list[Any] | None:
    """Daikon escapes in octal."""
    try:
        text = re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), text)
        values: list[Any] = json.loads(f"[{text}]")
    except json.JSONDecodeError:
        return None
    return [int(value) if isinstance(value, float) and value.is_integer() else value for value in values]


def label_fact(point: str, invariant: str) -> Fact:
    nesting = point.split("(", maxsplit=1)[0].split("&")[2:]
    text = invariant.replace("return.", ".".join(["response", *nesting, ""]))
    text = re.sub(rf"size\(({_PATH})\[\]\)", r"size(\1)", text)
    text = re.sub(rf"All the elements of ({_PATH}\[\]) have LENGTH=", r"LENGTH(\1)==", text)
    text = re.sub(rf"All the elements of ({_PATH}\[\]) are URLs", r"\1 is Url", text)
    text = re.sub(rf"^({_PATH})\[\] == \[\]$", r"size(\1) == 0", text).replace("[] elements ", "[] ")
    for phrase, name in _LABEL_FORMATS.items():
        if found := re.match(rf"(\S+) {re.escape(phrase)}", text):
            return Fact("format", found[1], name)
    if found := re.fullmatch(r"LENGTH\((\S+)\)==(\d+)", text):
        return Fact("length", found[1], int(found[2]))
    if found := re.fullmatch(r"(\S+) is a substring of (\S+)", text):
        return Fact("part", found[1], found[2])
    if found := re.fullmatch(r"(\S+) in (\S+)\[\]", text):
        return Fact("member", found[1], found[2])
    found = re.fullmatch(r"(\S+) (?:== (.*)|one of \{(.*)\})", text)
    if found and (values := _constants(found[2] or found[3])):
        return _among(found[1], values)
    if found := re.fullmatch(rf"({_TERM}) ([<>]=?|==) ({_TERM}|{_NUMBER})", text):
        return _comparison(*found.groups())
    return Fact("other", text)


def _without_lists(expression: str) -> str:
    """Puts each variable's path in its place, and drops the `all` around it."""
    while found := re.fullmatch(rf"({_PATH})\.all\((\w+), (.*)\)", expression):
        path, variable, expression = found.groups()
        pieces = re.split(f"({_STRING})", expression)
        for index in range(0, len(pieces), 2):
            members = re.sub(rf"(?<![\w.]){variable}(?=\.\w+\b(?!\())", path, pieces[index])
            pieces[index] = re.sub(rf"(?<![\w.]){variable}\b(?!\.\w+\b(?!\())", path + "[]", members)
        expression = "".join(pieces)
    return expression


def _without_excuses(condition: str) -> str:
    """Drops the guards that pass over blank, wildcard and to-be-escaped values."""
    subject = rf"{_PATH}(?:\[\])?"
    excuse = (
        rf"(?:{subject} (?:== {_STRING}|in \[(?:{_STRING}(?:, )?)+\]|<= 0)|size\({subject}\) == 0"
        rf"|!{subject}\.matches\({_STRING}\))"
    )
    return re.sub(rf"^(?:{excuse} \|\| )+", "", condition)


def _template_facts(whole: Term, test: str, built: str) -> list[Fact] | None:
    found = re.fullmatch(rf"(?:({_STRING}) \+ )?(?:string\()?({_PATH})\)?(?: \+ ({_STRING}))?", built)
    if not found:
        return None
    before, part, after = json.loads(found[1] or '""'), found[2], json.loads(found[3] or '""')
    facts = [Fact("part", part, whole), Fact("holds", whole, before), Fact("holds", whole, after)]
    if test in ("==", "startsWith"):
        facts.append(Fact("starts", whole, before) if before else Fact("extends", whole, part))
    if test == "==":
        facts.append(Fact("longer", whole, (part, len(before + after))))
    return facts


def _method_facts(subject: Term, method: str, argument: str) -> list[Fact] | None:
    if not re.fullmatch(_STRING, argument):
        return _template_facts(subject, method, argument)
    text = json.loads(argument)
    if method in ("matches", "isFormat"):
        return [Fact("pattern" if method == "matches" else "format", subject, text)]
    return [
        Fact("holds", subject, text),
        *([Fact("starts", subject, text)] if method == "startsWith" else []),
    ]


def oracle_facts(expression: str, kind: str) -> list[Fact]:
    text = _without_excuses(_without_lists(expression))
    subject = rf"({_PATH}(?:\[\])?)"
    facts = None
    if kind == "length" and (found := re.fullmatch(rf"size\({subject}\) == (\d+)", text)):
        facts = [Fact("length", found[1], int(found[2]))]
    elif found := re.fullmatch(rf"{subject}\.(matches|isFormat|contains|startsWith|endsWith)\((.*)\)", text):
        facts = _method_facts(*found.groups())
    elif kind == "template" and (found := re.fullmatch(rf"{subject} == (.*)", text)):
        facts = _template_facts(found[1], "==", found[2])
    elif (found := re.fullmatch(r"(\S+) (?:== (.*)|in \[(.*)\])", text)) and (
        values := _constants(found[2] or found[3] or "")
    ):
        facts = [_among(found[1], values)]
    elif found := re.fullmatch(rf"{subject} in ({_PATH})", text):
        facts = [Fact("member", found[1], found[2])]
    else:
        plain = re.sub(rf"(?:string|double|timestamp)\(({_PATH})\)", r"\1", text)
        if found := re.fullmatch(rf"({_TERM}) ([<>]=|==) ({_TERM}|{_NUMBER})", plain):
            facts = [_comparison(*found.groups())]
    return facts or [Fact("other", text)]


def resolved(document: Any, node: Any) -> Any:
    while isinstance(node, dict) and "$ref" in node:
        steps, node = node["$ref"].split("/")[1:], document
        for step in steps:
            node = node[step]
    return node


def schema_facts(document: Any, schema: Any, term: Term, depth: int = 12) -> Iterator[Fact]:
    schema = resolved(document, schema)
    if not isinstance(schema, dict) or depth == 0:
        return
    path = term.removesuffix("[]")
    if "enum" in schema:
        yield _among(term, [value for value in schema["enum"] if value is not None])
    if "minLength" in schema and schema["minLength"] == schema.get("maxLength"):
        yield Fact("length", term, schema["minLength"])
    for keyword, relation, subject in (
        ("format", "format", term),
        ("pattern", "pattern", term),
        ("minimum", "least", term),
        ("maximum", "most", term),
        ("minItems", "least", f"size({path})"),
        ("maxItems", "most", f"size({path})"),
    ):
        if keyword in schema:
            yield Fact(relation, subject, schema[keyword])
    for part in schema.get("allOf", []):
        yield from schema_facts(document, part, term, depth - 1)
    yield from schema_facts(document, schema.get("items"), path + "[]", depth - 1)
    for name, member in schema.get("properties", {}).items():
        yield from schema_facts(document, member, f"{path}.{name}", depth - 1)
