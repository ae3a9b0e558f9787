"""The industrial operations of the reference data, each with its rules taken out of its document."""

import argparse
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bench.referee import idl
from bench.referee.parameters import Parameter, parameters_of
from bench.referee.schemas import follow
from bench.rig.documents import parse_document
from bench.rig.workspace import BenchError, reference_data

_LABELLED = "dependencies/validity/labelled"
_KEPT_AT_THE_TOP = ("openapi", "swagger", "info", "consumes", "produces")
_DROPPED_FROM_THE_OPERATION = ("x-dependencies", "responses", "security", "servers")
_BARE_RESPONSES = {"200": {"description": "Accepted"}, "400": {"description": "Refused"}}


@dataclass(frozen=True)
class RuledOperation:
    name: str
    method: str
    path: str
    document: Any  # This operation alone, without its rules.
    parameters: Mapping[str, Parameter]
    rules: Sequence[idl.Predicate]

    @property
    def label(self) -> str:
        return f"{self.method} {self.path}"

    def accepts(self, request: idl.Request) -> bool:
        complete = all(name in request for name, parameter in self.parameters.items() if parameter.required)
        return complete and all(idl.holds(rule, request) for rule in self.rules)

    def labelled_requests(self) -> list[tuple[dict[str, str], bool]]:
        """The published requests, as text by parameter, and whether each is valid."""
        lines = reference_data(f"{_LABELLED}/{self.name}.tsv").read_bytes().splitlines()[1:]
        return [
            (json.loads(fields), valid == b"1") for valid, fields in (line.split(b"\t") for line in lines)
        ]


def _inlined(document: Any, node: Any) -> Any:
    node = follow(document, node)
    if isinstance(node, dict):
        return {key: _inlined(document, value) for key, value in node.items()}
    return [_inlined(document, item) for item in node] if isinstance(node, list) else node


def _load(name: str) -> RuledOperation:
    folder = reference_data(f"dependencies/apis/{name}")
    whole = parse_document(min(folder.glob("openapi.*")).read_bytes())
    tested = parse_document((folder / "testConf.yaml").read_bytes())["testConfiguration"]["operations"][0]
    method, path = tested["method"].lower(), tested["testPath"]
    item = whole["paths"][path]
    kept = {key: value for key, value in item[method].items() if key not in _DROPPED_FROM_THE_OPERATION}
    kept["parameters"] = [*item.get("parameters", []), *kept.get("parameters", [])]
    operation = {**_inlined(whole, kept), "responses": _BARE_RESPONSES}
    document = {key: whole[key] for key in _KEPT_AT_THE_TOP if key in whole}
    document["paths"] = {path: {method: operation}}
    rules = idl.parse("\n".join(item[method]["x-dependencies"]))
    return RuledOperation(name, method.upper(), path, document, parameters_of(operation), rules)


def add_only_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", metavar="NAME", help="some of the operations, such as yelp")


def ruled_operations(only: Sequence[str] | None) -> list[RuledOperation]:
    known = sorted(path.stem for path in reference_data(_LABELLED).glob("*.tsv"))
    if unknown := set(only or ()) - set(known):
        raise BenchError(f"there is no operation named {min(unknown)}; choose from {', '.join(known)}")
    return [_load(name) for name in known if not only or name in only]
