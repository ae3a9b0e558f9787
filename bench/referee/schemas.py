"""Turns the schemas of an OpenAPI document into plain JSON Schema, as they apply to a request."""

from contextlib import suppress
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from bench.referee.patterns import to_python

# Stands for a part of a schema that has no certain meaning. Only a body that gets there goes unjudged.
UNJUDGEABLE = "x-unjudgeable"
MAX_REFERENCE_CHAIN = 50

_NUMBER = (int, Decimal)
_TYPES = ("array", "boolean", "integer", "null", "number", "object", "string")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
# Keywords whose value is data, with the types that it may have. `format` is left out: it asserts nothing.
_DRAFT_4_VALUES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(_COUNTS, (int,)),
    **dict.fromkeys(("minimum", "maximum", "multipleOf"), _NUMBER),
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum", "uniqueItems"), (bool,)),
    "enum": (list,),
}
_DRAFT_2020_VALUES: dict[str, tuple[type, ...]] = {
    **_DRAFT_4_VALUES,
    **dict.fromkeys(("exclusiveMinimum", "exclusiveMaximum", "minContains", "maxContains"), _NUMBER),
    "dependentRequired": (dict,),
    "const": (*_NUMBER, bool, str, list, dict, type(None)),
}
_DRAFT_4_SUBSCHEMAS = ("not", "items", "additionalItems", "additionalProperties")
_DRAFT_2020_SUBSCHEMAS = (
    *_DRAFT_4_SUBSCHEMAS,
    *("prefixItems", "contains", "propertyNames", "unevaluatedItems", "unevaluatedProperties"),
)


class CannotJudgeError(Exception):
    """The document does not settle the verdict, or Python cannot reach it."""


def _lookup(document: Any, reference: object) -> Any:
    if not isinstance(reference, str) or not reference.startswith("#/"):
        raise CannotJudgeError("a reference to another file or an anchor")
    node = document
    try:
        for step in unquote(reference).split("/")[1:]:
            node = node[int(step) if isinstance(node, list) else step.replace("~1", "/").replace("~0", "~")]
    except (LookupError, TypeError, ValueError):
        raise CannotJudgeError("a dangling reference") from None
    return node


def follow(document: Any, node: Any) -> Any:
    for _ in range(MAX_REFERENCE_CHAIN):
        if not (isinstance(node, dict) and "$ref" in node):
            return node
        node = _lookup(document, node["$ref"])
    raise CannotJudgeError("a circle of references")


class Converter:
    def __init__(self, document: Any) -> None:
        self._document = document
        self.is_draft_4 = "swagger" in document or str(document.get("openapi")).startswith("3.0")
        self._values = _DRAFT_4_VALUES if self.is_draft_4 else _DRAFT_2020_VALUES
        self._subschemas = _DRAFT_4_SUBSCHEMAS if self.is_draft_4 else _DRAFT_2020_SUBSCHEMAS
        self._numbers: dict[tuple[int, frozenset[str]], int] = {}
        self._definitions: dict[str, Any] = {}
        self._pending: list[tuple[int, Any, frozenset[str]]] = []

    def standalone(self, schema: Any) -> dict[str, Any]:
        reference = self._define(schema, frozenset())
        while self._pending:
            number, target, read_only = self._pending.pop()
            self._definitions[str(number)] = self._convert(target, read_only)
        return {"$ref": reference, "$defs": self._definitions}

    def _define(self, schema: Any, read_only: frozenset[str]) -> str:
        key = (id(schema), read_only)
        if key not in self._numbers:
            self._numbers[key] = len(self._numbers)
            self._pending.append((self._numbers[key], schema, read_only))
        return f"#/$defs/{self._numbers[key]}"

    def _convert(self, schema: Any, read_only: frozenset[str] = frozenset()) -> Any:
        """`read_only` names the properties that other schemas of the same value mark as such."""
        if isinstance(schema, bool):
            return schema
        try:
            schema = self._effective(schema)
            read_only |= self._read_only_names(schema)
            converted: dict[str, Any] = {}
            for keyword in schema:
                converted |= self._keyword(keyword, schema, read_only)
        except CannotJudgeError as reason:
            return {UNJUDGEABLE: str(reason)}
        except (AttributeError, TypeError, ValueError):
            return {UNJUDGEABLE: "a malformed schema or pattern"}
        return converted

    def _effective(self, schema: Any) -> dict[str, Any]:
        if not isinstance(schema, dict):
            raise TypeError
        return {"$ref": schema["$ref"]} if self.is_draft_4 and "$ref" in schema else schema

    def _keyword(self, keyword: str, schema: dict[str, Any], read_only: frozenset[str]) -> dict[str, Any]:
        value = schema[keyword]
        match keyword:
            case "$ref":
                value = self._define(_lookup(self._document, value), read_only)
            case "type":
                value = self._types(schema)
            case "required" if isinstance(value, list):
                value = [name for name in value if name not in read_only]
            case "pattern":
                value = to_python(value)
            case "properties":
                value = {name: self._convert(member) for name, member in value.items()}
            case "patternProperties":
                value = {to_python(name): self._convert(member) for name, member in value.items()}
            case "allOf" | "anyOf" | "oneOf":
                value = [self._convert(member, read_only) for member in value]
            case "dependencies" if self.is_draft_4:
                value = {
                    k: v if isinstance(v, list) else self._convert(v, read_only) for k, v in value.items()
                }
            case "dependentSchemas" if not self.is_draft_4:
                value = {name: self._convert(member, read_only) for name, member in value.items()}
            case "if" | "then" | "else" if not self.is_draft_4:
                value = self._convert(value, read_only)
            case "$id" | "$dynamicRef" if not self.is_draft_4:
                raise CannotJudgeError("a schema with references of its own")
            case "$schema" if not self.is_draft_4 and "draft-0" in value:
                raise CannotJudgeError("a schema in another dialect")
            case _ if keyword in self._subschemas:
                value = list(map(self._convert, value)) if isinstance(value, list) else self._convert(value)
            case _ if keyword not in (*self._values, "required"):
                return {}
            case _ if type(value) not in self._values.get(keyword, ()):
                raise CannotJudgeError(f"a malformed `{keyword}`")
        return {keyword: value}

    def _types(self, schema: dict[str, Any]) -> list[str]:
        """As OpenAPI 3.0.3 has it, `nullable` widens the `type` beside it and overrides nothing else."""
        types = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        if any(name not in _TYPES for name in types):
            raise CannotJudgeError("an unknown `type`")
        nullable = self.is_draft_4 and True in (schema.get("nullable"), schema.get("x-nullable"))
        return [*types, "null"] if nullable else types

    def _read_only_names(self, schema: dict[str, Any]) -> frozenset[str]:
        return frozenset(
            name
            for part in self._parts(schema)
            for name, member in part.get("properties", {}).items()
            if any(piece.get("readOnly") is True for piece in self._parts(member))
        )

    def _parts(self, schema: Any) -> list[dict[str, Any]]:
        """The schema and all that it takes in through `$ref` and `allOf`."""
        parts, seen, pending = [], set(), [schema]
        while pending:
            node = pending.pop()
            if not isinstance(node, dict) or id(node) in seen:
                continue
            seen.add(id(node))
            part = self._effective(node)
            parts.append(part)
            pending += part.get("allOf", [])
            if "$ref" in part:
                with suppress(CannotJudgeError):  # Reported if a body gets as far as the reference.
                    pending.append(_lookup(self._document, part["$ref"]))
        return parts
