"""What Z3 can prove about IDL rules over an operation's schemas.

A string's pattern, format and length are left out. That only widens the domains, so a proof of equivalence
stands, but a counterexample may hold a string that the schema forbids.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

import z3

from bench.referee import idl
from bench.referee.idl import Expression, IdlError, Predicate, Request, Value
from bench.referee.parameters import Parameter

SOLVER_MILLISECONDS = 120_000


def _constant(value: Value) -> Any:
    if isinstance(value, str):
        return z3.StringVal(value)
    return z3.IntVal(value.numerator) if value.denominator == 1 else z3.RealVal(value)


def _variable(parameter: Parameter) -> Any:
    if parameter.type == "integer":
        return z3.Int(parameter.name)
    return z3.Real(parameter.name) if parameter.is_number else z3.String(parameter.name)


def _domain(parameter: Parameter, value: Any) -> Iterator[Any]:
    if parameter.choices and parameter.type == "array":
        item = z3.Union([z3.Re(choice) for choice in parameter.choices])
        yield z3.InRe(value, z3.Concat(item, z3.Star(z3.Concat(z3.Re(","), item))))
    elif parameter.choices:
        yield z3.Or([value == _constant(choice) for choice in parameter.choices])
    if "minimum" in parameter.schema:
        least = _constant(Fraction(str(parameter.schema["minimum"])))
        yield value > least if parameter.schema.get("exclusiveMinimum") else value >= least
    if "maximum" in parameter.schema:
        most = _constant(Fraction(str(parameter.schema["maximum"])))
        yield value < most if parameter.schema.get("exclusiveMaximum") else value <= most


def _like(pattern: str) -> Any:
    one = z3.AllChar(z3.ReSort(z3.StringSort()))
    wildcards = {"*": z3.Star(one), "?": one}
    parts = re.split(r"([*?])", pattern)
    return z3.Concat(z3.Re(""), *(wildcards[part] if part in wildcards else z3.Re(part) for part in parts))


def _exactly(parts: Sequence[Any]) -> list[Any]:
    """Item n says that n of the parts are true. Z3's own PbEq stalls on operations with many rules."""
    false, counts = z3.BoolVal(False), [z3.BoolVal(True)]
    for part in parts:
        counts = [z3.If(part, *cases) for cases in zip([false, *counts], [*counts, false], strict=True)]
    return counts


class Prover:
    """Its methods raise IdlError where a rule does not fit the parameters, or Z3 gives up."""

    def __init__(self, parameters: Mapping[str, Parameter]) -> None:
        self._parameters = parameters
        self._present = {name: z3.Bool(f"has {name}") for name in parameters}
        self._values = {name: _variable(parameter) for name, parameter in parameters.items()}

    def possible_pairs(self, rules: Sequence[Predicate]) -> set[tuple[str, str]]:
        """The pairs of parameters, each in order of name, that some valid request holds."""
        solver = self._solver(self._all(rules), rules)
        ruled = {name for rule in rules for name in idl.names(rule)}

        @cache
        def can_hold(*names: str) -> bool:
            return self._is_possible(solver, *(self._present[name] for name in names))

        pairs = combinations(sorted(self._parameters), 2)
        return {pair for pair in pairs if can_hold(*filter(ruled.__contains__, pair))}

    def difference(self, one: Sequence[Predicate], other: Sequence[Predicate]) -> Request | None:
        """A request that only one set of rules accepts, with no parameter to spare. None if there is none."""
        solver = self._solver(self._all(one) != self._all(other), [*one, *other])
        if not self._is_possible(solver):
            return None
        for present in self._present.values():
            if self._is_possible(solver, z3.Not(present)):
                solver.add(z3.Not(present))
        solver.check()
        return self._request(solver.model())

    def _solver(self, claim: Any, rules: Sequence[Predicate]) -> Any:
        solver = z3.Solver()
        solver.set(timeout=SOLVER_MILLISECONDS)
        solver.add(claim, *(self._present[name] for name, item in self._parameters.items() if item.required))
        for name in dict.fromkeys(name for rule in rules for name in idl.names(rule)):
            solver.add(*_domain(self._parameters[name], self._values[name]))
        return solver

    @staticmethod
    def _is_possible(solver: Any, *assumptions: Any) -> bool:
        answer = solver.check(*assumptions)
        if answer == z3.unknown:
            raise IdlError(f"Z3 gave up: {solver.reason_unknown()}")
        return bool(answer == z3.sat)

    def _request(self, model: Any) -> Request:
        request: dict[str, Value] = {}
        for name, present in self._present.items():
            if z3.is_true(model.eval(present, model_completion=True)):
                value = model.eval(self._values[name], model_completion=True)
                if z3.is_algebraic_value(value):
                    value = value.approx()
                request[name] = value.as_string() if z3.is_string(value) else Fraction(value.as_string())
        return request

    def _all(self, rules: Sequence[Predicate]) -> Any:
        if unknown := {name for rule in rules for name in idl.names(rule)} - set(self._parameters):
            raise IdlError(f"{min(unknown)!r} is not a parameter")
        return z3.And([self._truth(rule) for rule in rules])

    def _truth(self, rule: Predicate) -> Any:
        if isinstance(rule, idl.Name):
            return self._present[rule.name]
        if isinstance(rule, idl.Count):
            exactly = _exactly([self._truth(part) for part in rule.parts])
            return z3.Or([exactly[count] for count in sorted(rule.allowed)])
        conditions = [self._present[name] for name in idl.names(rule)]
        if isinstance(rule, idl.Like):
            if self._parameters[rule.name].is_number:
                raise IdlError(f"LIKE is applied to the number {rule.name!r}")
            return z3.And(*conditions, z3.InRe(self._values[rule.name], _like(rule.pattern)))
        for node in idl.walk(rule):
            if isinstance(node, idl.Arithmetic) and node.sign == "/":
                conditions.append(self._number(node.right) != 0)
        left, right = self._term(rule.left), self._term(rule.right)
        if z3.is_string(left) != z3.is_string(right):
            left, right = self._number(rule.left), self._number(rule.right)
        return z3.And(*conditions, idl.COMPARISONS[rule.sign](left, right))

    def _term(self, node: Expression) -> Any:
        if isinstance(node, idl.Name):
            return self._values[node.name]
        if isinstance(node, idl.Arithmetic):
            left, right = self._number(node.left), self._number(node.right)
            if node.sign == "/" and left.is_int():  # Z3 would round the quotient.
                left = z3.ToReal(left)
            return idl.ARITHMETIC[node.sign](left, right)
        return _constant(node)

    def _number(self, node: Expression) -> Any:
        number = idl.as_number(node) if isinstance(node, str) else None
        term = self._term(node if number is None else number)
        if z3.is_string(term):
            raise IdlError(f"the text {term} is used as a number")
        return term
