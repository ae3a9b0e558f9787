"""An operation's query parameters and form fields, and how a server reads them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bench.referee.idl import Request, Value, as_number

FORM = "application/x-www-form-urlencoded"


@dataclass(frozen=True)
class Parameter:
    name: str
    location: str  # query or body
    required: bool
    schema: Any

    @property
    def type(self) -> str:
        return str(self.schema.get("type", "object"))

    @property
    def is_number(self) -> bool:
        return self.type in ("integer", "number")

    @property
    def scalar_schema(self) -> Any:
        """That of an array's items, or else its own."""
        return self.schema.get("items", self.schema)

    @cached_property
    def choices(self) -> list[Value]:
        """All that the value, or an array's item, may be. Empty where the schema does not list it."""
        listed = [True, False] if self.type == "boolean" else self.scalar_schema.get("enum", [])
        return [self.read(str(item).lower() if isinstance(item, bool) else str(item)) for item in listed]

    def read(self, text: str) -> Value:
        number = as_number(text) if self.is_number else None
        return text if number is None else number


def parameters_of(operation: Any) -> dict[str, Parameter]:
    """By name. The operation must hold no references."""
    found = [
        Parameter(item["name"], item["in"], item.get("required", False), item.get("schema", item))
        for item in operation.get("parameters", [])
    ]
    form = operation.get("requestBody", {}).get("content", {}).get(FORM, {}).get("schema", {})
    for name, schema in form.get("properties", {}).items():
        found.append(Parameter(name, "body", name in form.get("required", []), schema))
    return {parameter.name: parameter for parameter in found}


def read_fields(
    parameters: Mapping[str, Parameter], location: str, fields: Iterable[tuple[str, str]]
) -> Request:
    """Unless it is declared itself, `a[b]` is a part of `a`. Undeclared fields are ignored."""
    texts: dict[str, list[str]] = {}
    for key, text in fields:
        parameter = parameters.get(key) or parameters.get(key.partition("[")[0])
        if parameter and parameter.location == location:
            texts.setdefault(parameter.name, []).append(text)
    return {name: parameters[name].read(",".join(parts)) for name, parts in texts.items()}
