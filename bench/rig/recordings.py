"""AGORA's recorded traffic, and Unrest's `mine` and `check` on it."""

import csv
import gzip
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.rig.documents import parse_document
from bench.rig.workspace import BenchError, read_json

Row = dict[str, str]


def read_rows(path: Path) -> list[Row]:
    csv.field_size_limit(1 << 30)
    with gzip.open(path, "rt", newline="") if path.suffix == ".gz" else path.open(newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, columns: Iterable[str], rows: Iterable[Row]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(columns), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


class Recorded:
    """One operation's folder of the reference data, with a folder to work in."""

    def __init__(self, folder: Path, binary: Path, results: Path) -> None:
        self.name, self.folder, self._binary = folder.name, folder, binary
        self.work = results / folder.name
        self.work.mkdir()
        source = next(folder.glob("openapi.yaml*"))
        self.document = self.work / "openapi.yaml"
        self.document.write_bytes(
            gzip.decompress(source.read_bytes()) if source.suffix == ".gz" else source.read_bytes()
        )

    def traffic(self, calls: int) -> Path:
        return self.folder / f"traffic_{calls}.csv.gz"

    def _run(self, *arguments: str | Path) -> Cost:
        # Through GNU time, because a direct child would inherit this process's own peak.
        command: list[str | Path] = ["time", "--format=%U %S %M", self._binary, *arguments]
        began = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.work, check=False)
        seconds = time.perf_counter() - began
        if done.returncode not in (0, 1):
            raise BenchError(f"{arguments[0]} failed on {self.name}: {done.stderr}")
        user, system, kilobytes = map(float, done.stderr.split()[-3:])
        return Cost(seconds, user + system, kilobytes * 1024 / 1e6)

    def mine(self, traffic: Path, name: str) -> tuple[Path, Cost]:
        oracles = self.work / f"{name}.yaml"
        oracles.unlink(missing_ok=True)
        return oracles, self._run("mine", self.document, traffic, "-o", oracles)

    def flagged(self, oracles: Path, rows: list[Row], name: str) -> set[int]:
        """The places of the rows that break an oracle. No other check runs."""
        traffic, report = write_rows(self.work / "checked.csv", rows[0], rows), self.work / f"{name}.json"
        self._run(
            "check",
            self.document,
            traffic,
            "--oracles",
            oracles,
            "--checks",
            "invariant",
            "--report",
            f"json={report}",
        )
        traffic.unlink()
        return set(read_json(report)["failed_records"])


def trusted_oracles(path: Path) -> list[Any]:
    operations = parse_document(path.read_bytes())["oracles"] or {}
    entries = (entry for statuses in operations.values() for group in statuses.values() for entry in group)
    return [entry for entry in entries if "trusted" in entry]
