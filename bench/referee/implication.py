"""Decides whether facts imply another, by fixed rules. What the rules cannot prove is not implied."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from bench.referee.facts import Fact, Term

_FORMAT_LENGTHS = {"date": 10, "uuid": 36}
_FORMAT_PATTERNS = {"url": r"https?://.+", "numeric": r"-?[\d,]*\.?\d+"}
_ONE_CHARACTER = r"(?:\[[^\]]+\]|\\.|[^\\\[\](){}|*+?])"


def _fixed_width(pattern: str) -> int | None:
    """Of an anchored pattern made of single characters, exact counts and choices between words."""
    if not (pattern.startswith("^") and pattern.endswith("$")):
        return None
    width, rest = 0, pattern[1:-1]
    while rest:
        if found := re.match(rf"{_ONE_CHARACTER}(?:\{{(\d+)\}})?", rest):
            width += int(found[1] or 1)
        elif (found := re.match(r"\(([\w|]+)\)", rest)) and len(set(map(len, found[1].split("|")))) == 1:
            width += len(found[1].split("|")[0])
        else:
            return None
        rest = rest[found.end() :]
    return width


def _spells_numbers(pattern: str) -> bool:
    rest = re.sub(r"\[0-9\]|\\d|\[\.\]|\\\.|\{[\d,]+\}|-\?|[(),|*+?]", "", pattern)
    return rest == "^$"


class Knowledge:
    """Facts, in which equal terms are one."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        facts = list(facts)
        self._leaders: dict[Term, Term] = {}
        for fact in facts:
            if fact.relation == "equal" and self._leader(fact.subject) != self._leader(fact.detail):
                self._leaders[self._leader(fact.subject)] = self._leader(fact.detail)
        self._details: dict[tuple[str, Term], list[Any]] = defaultdict(list)
        for relation, subject, detail in facts:
            self._details[relation, self._leader(subject)].append(detail)
            if relation == "part":
                self._details["has part", self._leader(detail)].append(subject)

    def _leader(self, term: Term) -> Term:
        while term in self._leaders:
            term = self._leaders[term]
        return term

    def _of(self, relation: str, term: Term) -> list[Any]:
        return self._details.get((relation, self._leader(term)), [])

    def _reach(self, relation: str, term: Term) -> set[Term]:
        """The term, and all that the relation leads to from it."""
        found, open_terms = set(), [self._leader(term)]
        while open_terms:
            if (term := open_terms.pop()) not in found:
                found.add(term)
                open_terms += map(self._leader, self._of(relation, term))
        return found

    def _values(self, term: Term) -> list[Any]:
        sets = self._of("among", term)
        return [json.loads(text) for text in frozenset.intersection(*sets)] if sets else []

    def _length(self, term: Term) -> int | None:
        lengths = [
            *self._of("length", term),
            *map(_fixed_width, self._of("pattern", term)),
            *map(_FORMAT_LENGTHS.get, self._of("format", term)),
            *(length + more for part, more in self._of("longer", term) if (length := self._length(part))),
        ]
        if len(widths := {len(str(value)) for value in self._values(term)}) == 1:
            lengths += widths
        return next((length for length in lengths if length is not None), None)

    def _range(self, term: Term) -> tuple[float, float]:
        numbers = [value for value in self._values(term) if isinstance(value, int | float)]
        floor = 0 if term.startswith("size(") else -math.inf
        return (
            max([min(numbers, default=floor), *self._of("least", term)]),
            min([max(numbers, default=math.inf), *self._of("most", term)]),
        )

    def _bounds(self, term: Term) -> tuple[float, float]:
        return self._range(term)[0], min(self._range(above)[1] for above in self._reach("up to", term))

    def _has_format(self, term: Term, name: str) -> bool:
        values, patterns = self._values(term), self._of("pattern", term)
        if name in self._of("format", term):
            return True
        if values and all(re.fullmatch(_FORMAT_PATTERNS.get(name, "(?!)"), str(value)) for value in values):
            return True
        if name != "url":
            return name == "numeric" and any(map(_spells_numbers, patterns))
        return any(
            "uri" in self._of("format", start)
            or "url" in self._of("format", start)
            or any(re.match(r"\^https\??://", pattern) for pattern in self._of("pattern", start))
            or any(re.match(r"https?://.", text) for text in self._of("starts", start))
            for start in self._reach("extends", term)
        )

    def _is_part(self, part: Term, whole: Term) -> bool:
        inside = self._reach("has part", whole)
        texts = [text for term in inside for text in self._of("holds", term)]
        texts += [str(values[0]) for term in inside if len(values := self._values(term)) == 1]
        constant = self._values(part)
        return self._leader(part) in inside or (
            len(constant) == 1 and any(str(constant[0]) in text for text in texts)
        )

    def _is_equal(self, left: Term, right: Term) -> bool:
        values = self._values(left)
        return self._leader(left) == self._leader(right) or (
            len(values) == 1 and values == self._values(right)
        )

    def implies(self, fact: Fact) -> bool:
        relation, subject, detail = fact
        rules: dict[str, Callable[[], bool]] = {
            "among": lambda: (
                bool(self._values(subject)) and set(map(json.dumps, self._values(subject))) <= detail
            ),
            "equal": lambda: self._is_equal(subject, detail),
            "length": lambda: self._length(subject) == detail,
            "format": lambda: self._has_format(subject, detail),
            "part": lambda: self._is_part(subject, detail),
            "member": lambda: self._leader(detail) in map(self._leader, self._of("member", subject)),
            "least": lambda: self._bounds(subject)[0] >= detail,
            "most": lambda: self._bounds(subject)[1] <= detail,
            "below": lambda: self._bounds(subject)[1] < self._bounds(detail)[0],
            "up to": lambda: (
                self._leader(detail) in self._reach("up to", subject)
                or self._bounds(subject)[1] <= self._bounds(detail)[0]
            ),
        }
        return rules[relation]() if relation in rules else False
