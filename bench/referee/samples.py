"""Requests that meet an operation's schemas, of which half also meet its rules."""

import math
import random
import re
import string
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from fractions import Fraction
from typing import Any

from bench.referee import idl
from bench.referee.idl import IdlError, Predicate, Request, Value
from bench.referee.parameters import Parameter

MAX_TRIES = 100_000
MAX_REPAIRS = 50
# How often a value is one that the rules name, or near it. Chance alone would never find `type=='video'`.
NAMED_VALUE_SHARE = 0.5
NEARBY_BITS = 7
MAX_WORD_LENGTH = 12
MAX_ITEMS = 3
FIRST_DAY, DAYS = date(1970, 1, 1), 36_500
ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)


def _first(attempt: Callable[[], Any], wanted: str) -> Any:
    for _ in range(MAX_TRIES):
        if (found := attempt()) is not None:
            return found
    raise IdlError(f"found no {wanted} in {MAX_TRIES} tries")


def _named_values(rules: Sequence[Predicate]) -> dict[str, list[Value]]:
    """The constants that each parameter is compared with."""
    found: dict[str, list[Value]] = {}
    for node in (node for rule in rules for node in idl.walk(rule) if isinstance(node, idl.Comparison)):
        constants = [part for part in idl.walk(node) if isinstance(part, Fraction | str)]
        for name in idl.names(node):
            found.setdefault(name, []).extend(constants)
    return found


class Sampler:
    def __init__(self, parameters: Mapping[str, Parameter], rules: Sequence[Predicate], seed: int) -> None:
        self._parameters = parameters
        self._rules = rules
        self._named = _named_values(rules)
        self._random = random.Random(seed)

    def balanced(self, size: int) -> list[tuple[Request, bool]]:
        """Half are valid, a quarter are invalid at random, and a quarter are one change from valid."""
        kinds = ((self._valid, True), (self._invalid, False), (self._valid, True), (self._near_miss, False))
        return [(_first(make, "request"), valid) for _ in range(size // len(kinds)) for make, valid in kinds]

    def _broken(self, request: Request) -> list[Predicate]:
        return [rule for rule in self._rules if not idl.holds(rule, request)]

    def _any(self) -> dict[str, Value]:
        density = self._random.random()
        chosen = [
            item for item in self._parameters.values() if item.required or self._random.random() < density
        ]
        return {parameter.name: self._value(parameter) for parameter in chosen}

    def _valid(self) -> dict[str, Value] | None:
        """By repair, since rejection would leave only the sparse requests."""
        request = self._any()
        for _ in range(MAX_REPAIRS):
            if not (broken := self._broken(request)):
                return request
            self._change(request, self._random.choice(broken))
        return None

    def _invalid(self) -> Request | None:
        request = self._any()
        return request if self._broken(request) else None

    def _near_miss(self) -> Request | None:
        request = _first(self._valid, "valid request")
        for rule in self._random.sample(self._rules, len(self._rules)):
            changed = dict(request)
            self._change(changed, rule)
            if not idl.holds(rule, changed):
                return changed
        return None

    def _change(self, request: dict[str, Value], rule: Predicate) -> None:
        """Adds, drops or redraws one of the rule's parameters."""
        parameter = self._parameters[self._random.choice(idl.names(rule))]
        must_stay = parameter.required or (parameter.name in self._named and self._random.random() < 0.5)
        if parameter.name in request and not must_stay:
            del request[parameter.name]
        else:
            request[parameter.name] = self._value(parameter)

    def _value(self, parameter: Parameter) -> Value:
        named = self._named.get(parameter.name)
        aim = self._random.choice(named) if named and self._random.random() < NAMED_VALUE_SHARE else None
        if parameter.is_number and not parameter.choices:
            return Fraction(_first(lambda: self._number(parameter, idl.as_number(aim)), parameter.name))
        if aim is not None and (not parameter.choices or aim in parameter.choices):
            return aim
        if parameter.type == "array":
            return ",".join(str(self._scalar(parameter)) for _ in range(self._random.randint(1, MAX_ITEMS)))
        return self._scalar(parameter)

    def _scalar(self, parameter: Parameter) -> Value:
        if parameter.choices:
            return self._random.choice(parameter.choices)
        if parameter.scalar_schema.get("format") == "date":
            return str(FIRST_DAY + timedelta(self._random.randrange(DAYS)))
        return str(_first(lambda: self._word(parameter.scalar_schema), parameter.name))

    def _word(self, schema: Any) -> str | None:
        length = self._random.randint(schema.get("minLength", 1), MAX_WORD_LENGTH)
        word = "".join(self._random.choices(self._random.choice(ALPHABETS), k=length))
        fits = length <= schema.get("maxLength", length) and re.search(schema.get("pattern", ""), word)
        return word if fits else None

    def _number(self, parameter: Parameter, aim: Fraction | None) -> Fraction | None:
        """Near the aim; or else at a bound, anywhere between the bounds, or of any order of magnitude."""
        schema = parameter.schema
        bits = 31 if schema.get("format") == "int32" else 63
        least, most = (
            Fraction(schema.get("minimum", -(2**bits))),
            Fraction(schema.get("maximum", 2**bits - 1)),
        )
        anywhere = least + (most - least) * Fraction(self._random.random())
        candidates = [self._random.choice((least, most)), anywhere, self._step(bits), self._step(NEARBY_BITS)]
        if aim is not None and least <= aim <= most:
            candidates = [aim + self._step(NEARBY_BITS)]
        number = self._random.choice(candidates)
        if parameter.type == "integer":
            number = Fraction(math.floor(number))
        excluded = schema.get("exclusiveMinimum" if number == least else "exclusiveMaximum")
        return number if least < number < most or (number in (least, most) and not excluded) else None

    def _step(self, bits: int) -> Fraction:
        return self._random.choice((-1, 1)) * Fraction(2 ** self._random.uniform(0, bits) - 1)
