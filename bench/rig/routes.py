"""Tells which operation a request belongs to, from its method and target alone."""

import re
from dataclasses import dataclass
from typing import Any

from bench.rig.documents import METHODS

_PARAMETER = re.compile(r"(\{[^}]*\})")
# Gitea and Jupyter let these parameters span segments, which OpenAPI cannot say.
_SPANNING = ("{path}", "{filepath}", "{ref}")


@dataclass(frozen=True)
class _Route:
    method: str
    path: str
    pattern: re.Pattern[str]

    @property
    def name(self) -> str:
        return f"{self.method} {self.path}"


def _pattern(template: str) -> re.Pattern[str]:
    def piece(text: str) -> str:
        if text in _SPANNING:
            return ".+"
        return "[^/]+" if _PARAMETER.fullmatch(text) else re.escape(text)

    return re.compile("".join(map(piece, _PARAMETER.split(template))))


def _specificity(route: _Route) -> list[int]:
    """From the left, a literal segment beats `{a}.{b}`, which beats `{a}`."""
    return [
        0 if _PARAMETER.fullmatch(segment) else 1 if "{" in segment else 2
        for segment in route.path.split("/")
    ]


class Routes:
    def __init__(self, document: Any, base_path: str) -> None:
        routes = [
            _Route(method.upper(), path, _pattern(base_path + path))
            for path, item in document["paths"].items()
            for method in METHODS
            if method in item
        ]
        self.operations = {route.name: route.path for route in routes}
        self._routes = sorted(routes, key=_specificity, reverse=True)

    def match(self, method: str, target: str) -> str | None:
        path = target.partition("?")[0]
        for route in self._routes:
            if route.method == method and route.pattern.fullmatch(path):
                return route.name
        return None
