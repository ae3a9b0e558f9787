"""Follows pytest_module.py in the file that --report pytest writes, from below its imports on."""

import json
import os
import re
import string
import urllib.error
import urllib.parse
import urllib.request
from typing import Any

import pytest
from pytest_module import BASE_URL, NoRedirects, parsed, with_secrets

# Unrest puts such a word into the names that it makes up.
MARKER = re.compile(r"unr[bcdfghjklmnpqrstvwxz]{4}[a-z]{4}")
PASSING_VALUES = re.compile(
    MARKER.pattern + r"|\d{4}-\d\d-\d\d[T ][\d:.]+|[0-9a-f]{8}-[0-9a-f-]{27}|(?i:id)\": ?\"?\d+"
)


def states_at(value: Any, steps: list[str]) -> set[str]:
    """Whether the field is missing, null or present. Any item of a list stands for an index."""
    if not steps:
        return {"present", "null"} if value is None else {"present"}
    if isinstance(value, list):
        return {state for item in value for state in states_at(item, steps[1:])}
    if isinstance(value, dict) and steps[0] in value:
        return states_at(value[steps[0]], steps[1:])
    return {"missing"} if isinstance(value, dict) and len(steps) == 1 else set()


class Client:
    """Sends one test's requests, with fresh names, and with the ids that its earlier answers gave."""

    def __init__(self) -> None:
        self.ids: dict[str, str] = {}
        self.markers: dict[str, str] = {}
        self.status, self.text, self.location = 0, "", ""

    def fresh_marker(self, old: re.Match[str]) -> str:
        letters = "".join(string.ascii_lowercase[byte % 26] for byte in os.urandom(4))
        return self.markers.setdefault(old[0], old[0][:-4] + letters)

    def filled(self, text: str, escape: Any = str) -> str:
        text = MARKER.sub(self.fresh_marker, text)
        for name, value in self.ids.items():
            text = text.replace("${" + name + "}", escape(value))
        return with_secrets(text, escape)

    def send(
        self, method: str, path: str, headers: dict[str, str], body: str | None = None, base: str = BASE_URL
    ) -> None:
        url = base + self.filled(path, lambda text: urllib.parse.quote(text, safe=""))
        data = None if body is None else self.filled(body).encode(errors="surrogateescape")
        sent = {name: self.filled(value).encode(errors="surrogateescape") for name, value in headers.items()}
        request = urllib.request.Request(url, data, sent, method=method)
        try:
            answer = urllib.request.build_opener(NoRedirects).open(request, timeout=30)
        except urllib.error.HTTPError as refusal:
            answer = refusal
        except Exception as trouble:  # Its traceback would show the credentials.
            pytest.fail(f"{method} {path} got no answer: {type(trouble).__name__}", pytrace=False)
        with answer:
            self.status, self.location = answer.status, answer.headers.get("Location", "")
            self.text = answer.read().decode(errors="replace")

    def keep(self, variable: str, steps: list[str] | None) -> None:
        """From the last answer: the value at those steps into its body, or else the end of its Location."""
        value: Any = urllib.parse.unquote(self.location.rstrip("/").rpartition("/")[2]) or None
        if steps is not None:
            value = parsed(self.text)
            for step in steps:
                if isinstance(value, list):
                    value = {str(index): item for index, item in enumerate(value)}
                value = value.get(step) if isinstance(value, dict) else None
        if self.status >= 300 or value is None:
            pytest.skip(f"a set-up request got a {self.status} with no id")
        self.ids[variable] = value if isinstance(value, str) else json.dumps(value)

    def judge(self, fault: str, status: int, faulty: str | None = None) -> None:
        """For a fault that the status does not settle. `faulty` is the body that showed it, if one did."""
        if self.status != status:
            return
        if faulty is not None:
            now, then = PASSING_VALUES.sub("", self.text), PASSING_VALUES.sub("", faulty)
            same = now.startswith(then[:-1]) if then.endswith("\u2026") else now == then
            assert not same, f"the answer is still the one that showed fault {fault}"
        pytest.xfail(f"it takes Unrest to judge this answer: unrest replay {fault}")

    def field_is_not(self, state: str, steps: list[str]) -> None:
        states = states_at(parsed(self.text), steps)
        assert state not in states, f"/{'/'.join(steps)} is {state}"
        if not states:
            pytest.skip(f"this {self.status} has no place for the field")

    def expect(self, status: int) -> None:
        if self.status == 409:
            pytest.skip("the request conflicts with what the server holds")
        assert self.status == status


ORIGIN = urllib.parse.urljoin(BASE_URL, "/").rstrip("/")
writes = pytest.mark.skipif(os.environ.get("UNREST_WRITES") != "1", reason="it writes; set UNREST_WRITES=1")


@pytest.fixture
def api() -> Client:
    return Client()
