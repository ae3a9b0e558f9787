"""Judges a JSON request body by the schema of its operation."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any, NoReturn

import regex
from jsonschema import Draft4Validator, Draft202012Validator, ValidationError, validators

from bench.referee.schemas import UNJUDGEABLE, CannotJudgeError, Converter, follow

PATTERN_SECONDS = 2
MAX_EXPONENT = 10_000  # Exact arithmetic on 1e999999999 would fill the memory.
MAX_COMPLAINT_CHARACTERS = 300


def _pattern(_validator: Any, pattern: str, value: object, _schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not regex.search(pattern, value, timeout=PATTERN_SECONDS):
        yield ValidationError(f"does not match {pattern}")


def _multiple_of(validator: Any, step: Any, value: Any, _schema: Any) -> Iterator[ValidationError]:
    if validator.is_type(value, "number") and Fraction(value) % Fraction(step):
        yield ValidationError(f"{value} is not a multiple of {step}")


def _unjudgeable(_validator: Any, reason: str, _value: object, _schema: Any) -> NoReturn:
    raise CannotJudgeError(reason)


def _is_whole(_checker: Any, value: object) -> bool:
    return type(value) is int or (isinstance(value, Decimal) and value == value.to_integral_value())


def _exact(text: str) -> Decimal:
    number = Decimal(text)
    if abs(number.adjusted()) > MAX_EXPONENT:
        raise CannotJudgeError("a number too large for exact arithmetic")
    return number


def _refuse_constant(name: str) -> NoReturn:
    raise json.JSONDecodeError(f"{name} is not JSON", name, 0)


_KEYWORDS = {"pattern": _pattern, "multipleOf": _multiple_of, UNJUDGEABLE: _unjudgeable}
_extend: Any = validators.extend
_Draft4 = _extend(Draft4Validator, _KEYWORDS)
_Draft2020 = _extend(
    Draft202012Validator,
    _KEYWORDS,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", _is_whole),
)


def _essence(media_type: str) -> str:
    return media_type.partition(";")[0].strip().lower()


def is_json(media_type: str) -> bool:
    return _essence(media_type).endswith(("/json", "+json"))


def _best_match(sent: str, declared: list[str]) -> str:
    if sent in declared:
        return sent
    for wanted in (_essence(sent), _essence(sent).partition("/")[0] + "/*", "*/*"):
        for media_type in declared:
            if _essence(media_type) == wanted:
                return media_type
    raise CannotJudgeError("an undeclared media type")


class Referee:
    def __init__(self, document: Any) -> None:
        """The document's fractions must have been read as Decimal."""
        self._document = document
        self._converter = Converter(document)

    def complaint(self, operation: str, media_type: str, body: str) -> str | None:
        """What is wrong with the body, or None. Raises CannotJudgeError."""
        try:
            schema = self._converter.standalone(self._schema(operation, media_type))
            value = json.loads(body, parse_float=_exact, parse_constant=_refuse_constant)
            validator = (_Draft4 if self._converter.is_draft_4 else _Draft2020)(schema)
            error = next(validator.iter_errors(value), None)
        except json.JSONDecodeError as malformed:
            return f"not JSON: {malformed}"
        except (RecursionError, TimeoutError):
            raise CannotJudgeError("too deep or too slow for Python") from None
        except (re.error, regex.error):
            raise CannotJudgeError("a pattern that Python refuses") from None
        except (ArithmeticError, AttributeError, LookupError, TypeError):
            raise CannotJudgeError("a malformed operation or schema") from None
        if error is None:
            return None
        return f"{error.json_path} {error.validator}: {error.message}"[:MAX_COMPLAINT_CHARACTERS]

    def _schema(self, name: str, media_type: str) -> Any:
        method, _, path = name.partition(" ")
        item = follow(self._document, self._document["paths"][path])
        operation = item.get(method.lower()) or item["additionalOperations"][method]
        if "swagger" in self._document:
            return self._swagger_schema(item, operation, media_type)
        if "requestBody" not in operation:
            raise CannotJudgeError("no body is declared")
        content = follow(self._document, operation["requestBody"])["content"]
        media = follow(self._document, content[_best_match(media_type, list(content))])
        return (media or {}).get("schema", True)

    def _swagger_schema(self, item: Any, operation: Any, media_type: str) -> Any:
        _best_match(media_type, operation.get("consumes") or self._document.get("consumes") or ["*/*"])
        for parameter in [*operation.get("parameters", []), *item.get("parameters", [])]:
            resolved = follow(self._document, parameter)
            if resolved.get("in") == "body":
                return resolved.get("schema", True)
        raise CannotJudgeError("no body is declared")
