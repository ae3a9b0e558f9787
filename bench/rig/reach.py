"""What a tool achieved on a server, counted from the proxy's log."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import dropwhile
from typing import Any, Self

from bench.rig.real_servers import PROXY_ORIGIN, Target
from bench.rig.workspace import read_json_lines


def exchanges_within(seconds: int, target: Target) -> list[Any]:
    """Those sent to an operation within the budget, in order, with `at` counted from the first.

    The budget starts with that one, so a slow start costs a tool nothing here. Fetching the document does not
    start it, even where the document lists itself.
    """
    operations = set(target.operations)
    logged = sorted(read_json_lines(target.log), key=lambda entry: entry["at"])
    tests = dropwhile(lambda entry: PROXY_ORIGIN + entry["target"] == target.spec, logged)
    entries = [entry for entry in tests if entry["operation"] in operations]
    shifted = (entry | {"at": round(entry["at"] - entries[0]["at"], 3)} for entry in entries)
    return [entry for entry in shifted if entry["at"] <= seconds]


@dataclass(frozen=True)
class Reach:
    statuses: dict[str, dict[str, int]]  # How often each operation gave each status.
    reached_at: dict[str, float]  # When each operation first gave a 2xx, in order.
    refusals: dict[str, dict[str, str]]  # Of each other operation, the first answer with each status.

    @classmethod
    def count(cls, exchanges: Iterable[Any], operations: list[str]) -> Self:
        statuses = {operation: Counter[str]() for operation in operations}
        answers: dict[str, dict[str, str]] = {operation: {} for operation in operations}
        reached_at: dict[str, float] = {}
        for exchange in exchanges:
            operation, status = exchange["operation"], str(exchange["status"] or "none")
            statuses[operation][status] += 1
            answers[operation].setdefault(status, exchange["response"] or "")
            if status.startswith("2"):
                reached_at.setdefault(operation, exchange["at"])
        return cls(
            {operation: dict(seen.most_common()) for operation, seen in statuses.items()},
            reached_at,
            {operation: said for operation, said in answers.items() if operation not in reached_at},
        )

    def seconds_to(self, operations: int) -> float:
        """Until that many had given a 2xx. Infinite if they never did."""
        moments = [0.0, *self.reached_at.values()]
        return moments[operations] if operations < len(moments) else float("inf")

    def requests(self, *codes: str) -> int:
        counts = (pair for seen in self.statuses.values() for pair in seen.items())
        return sum(n for code, n in counts if not codes or code in codes)

    def __str__(self) -> str:
        crashed = sum(any(code.startswith("5") for code in seen) for seen in self.statuses.values())
        return (
            f"2xx from {len(self.reached_at)} of {len(self.statuses)} operations, 5xx from {crashed};"
            f" {self.requests()} requests ({self.requests('401', '403')} got 401 or 403)"
        )
