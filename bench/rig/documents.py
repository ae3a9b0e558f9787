"""Reads API documents as YAML 1.2 does, with no code in common with Unrest."""

import json
import re
from collections.abc import Callable
from typing import Any

import yaml

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_CORE_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _CoreLoader(yaml.CSafeLoader):
    """PyYAML follows YAML 1.1, where `no` is a boolean, `010` is eight and dates are not strings."""

    yaml_implicit_resolvers = {  # noqa: RUF012 (PyYAML's own class attribute)
        None: [
            (f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{form})\\Z")) for tag, form in _CORE_SCALARS.items()
        ]
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}


def _integer(text: str) -> int:
    return int(text, 0 if text.startswith(("0o", "0x")) else 10)


def _parse_yaml(text: str, fraction: Callable[[str], object]) -> Any:
    class Loader(_CoreLoader):
        pass

    Loader.add_constructor("tag:yaml.org,2002:int", lambda _, node: _integer(node.value))
    Loader.add_constructor("tag:yaml.org,2002:float", lambda _, node: fraction(node.value))
    Loader.add_constructor("tag:yaml.org,2002:merge", lambda _, node: node.value)
    return yaml.load(text, Loader)


def parse_document(data: bytes, fraction: Callable[[str], object] = float) -> Any:
    """Parses JSON or YAML. `fraction` makes the numbers that are written with a point or an exponent."""
    text = data.decode(json.detect_encoding(data), errors="replace")
    try:
        return json.loads(text, parse_float=fraction, strict=False)
    except json.JSONDecodeError:
        return _parse_yaml(_CONTROL_CHARACTERS.sub(" ", text), fraction)
