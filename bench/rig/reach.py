"""What a tool achieved on a server, counted from the proxy's log."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from bench.rig.workspace import read_json, read_json_lines, write_json

SUMMARY = "summary.json"


@dataclass(frozen=True)
class Reach:
    budget_seconds: int
    seed: int
    workers: int
    statuses: dict[str, dict[str, int]]  # How often each operation gave each status within the budget.
    reached_late: list[str]  # First reached after the budget, as in cleaning up. These do not count.

    @classmethod
    def from_log(cls, log: Path, operations: list[str], budget_seconds: int, seed: int, workers: int) -> Self:
        """The budget starts with the first request to an operation, so a slow start costs a tool nothing."""
        statuses: dict[str, Counter[str]] = {operation: Counter() for operation in operations}
        entries = [entry for entry in read_json_lines(log) if entry["operation"] in statuses]
        deadline = min((entry["at"] for entry in entries), default=0) + budget_seconds
        on_time, late = set[str](), set[str]()
        for entry in entries:
            status = str(entry["status"] or "none")
            if entry["at"] <= deadline:
                statuses[entry["operation"]][status] += 1
            if status.startswith("2"):
                (on_time if entry["at"] <= deadline else late).add(entry["operation"])
        counts = {operation: dict(seen.most_common()) for operation, seen in statuses.items()}
        return cls(budget_seconds, seed, workers, counts, sorted(late - on_time))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**read_json(folder / SUMMARY))

    def save(self, folder: Path) -> None:
        write_json(folder / SUMMARY, asdict(self))

    def operations_with(self, prefix: str) -> set[str]:
        return {name for name, seen in self.statuses.items() if any(code.startswith(prefix) for code in seen)}

    def requests(self, prefix: str = "") -> int:
        return sum(
            n for seen in self.statuses.values() for code, n in seen.items() if code.startswith(prefix)
        )

    def answers(self, operation: str) -> str:
        return " ".join(f"{code}x{n}" for code, n in self.statuses[operation].items()) or "never sent"

    def __str__(self) -> str:
        late = f"; {len(self.reached_late)} more reached after the budget" if self.reached_late else ""
        return (
            f"2xx from {len(self.operations_with('2'))} of {len(self.statuses)} operations,"
            f" 5xx from {len(self.operations_with('5'))};"
            f" {self.requests()} requests ({self.requests('401')} got 401) in {self.budget_seconds} s,"
            f" {self.workers} workers, seed {self.seed}{late}"
        )
