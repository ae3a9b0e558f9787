"""Measures the dashboard: how soon each view's data comes, its size, its metrics, and its review queue."""

import argparse
import contextlib
import gzip
import http.client
import json
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.referee.facts import Fact, label_fact
from bench.rig.packages import from_debian
from bench.rig.recordings import read_rows
from bench.rig.workspace import (
    BenchError,
    add_binary_option,
    build_driver,
    fresh_results,
    print_table,
    reference_data,
    unrest_binary,
)

DRIVER_TARGET = "unrest_dashboard_bench"
EXCHANGES = 1_000_000
MAX_MILLISECONDS = 200
MAX_KILOBYTES = 150
REPEATS = 9
ANSWERS = 10
RANDOM_ROUNDS = 30
PAGE_FILES = ("/", "/app.js", "/app.css", "/icon.svg")

# What each view asks for, beside the list of APIs that they share. FAULT and ORACLE stand for ids.
VIEWS = {
    "overview": ["traffic?range=7d", "faults?state=active&fold=true&limit=6", "events?limit=8"],
    "faults": ["faults?state=active&fold=true&limit=50&q=null"],
    "a fault": ["faults/FAULT", "events?kind=fault&subject=FAULT&limit=8"],
    "invariants": ["invariants?limit=50&sort=doubt", "operations?limit=500"],
    "an invariant": ["invariants/ORACLE"],
    "review": ["questions", "invariants/ORACLE"],
    "learning": ["traffic", "rules?limit=10", "strategies"],
    "coverage": ["coverage?limit=50"],
    "feature map": ["features?limit=50"],
    "bots": ["bots?limit=50"],
    "steering": ["steering", "operations?limit=500", "operations?limit=50"],
}


@dataclass(frozen=True)
class Tools:
    binary: Path
    driver: Path
    results: Path


class Client:
    def __init__(self, address: str) -> None:
        self._connection = http.client.HTTPConnection(address)

    def fetch(self, target: str, method: str = "GET", body: object = None) -> bytes:
        text = None if body is None else json.dumps(body)
        self._connection.request(method, target, text, {"Content-Type": "application/json"})
        response = self._connection.getresponse()
        answer = response.read()
        if response.status != http.HTTPStatus.OK:
            raise BenchError(f"{method} {target} gave {response.status}: {answer.decode()}")
        return answer

    def call(self, path: str, method: str = "GET", body: object = None) -> Any:
        return json.loads(self.fetch(f"/api/v1/{path}", method, body))


@contextlib.contextmanager
def _dashboard(tools: Tools, store: Path) -> Iterator[Client]:
    command: list[str | Path] = [tools.binary, "dashboard", "--store", store, "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield Client(server.stdout.readline().strip().rpartition("/")[2])
        finally:
            server.terminate()


def _large_store(tools: Tools, exchanges: int) -> Path:
    store = tools.results / f"large_{exchanges}.db"
    stored = int(subprocess.check_output([tools.driver, "traffic", store, str(exchanges)]))
    if stored != exchanges:
        raise BenchError(f"the store took {stored} of {exchanges} exchanges")
    return store


def _milliseconds(client: Client, paths: list[str]) -> float:
    began = time.perf_counter()
    for path in ["apis?limit=500", *paths]:
        client.fetch(f"/api/v1/{path}")
    return (time.perf_counter() - began) * 1000


def _speed(tools: Tools) -> bool:
    """A view's time is that of all its requests, one after another. Its first is from a fresh process."""
    store = _large_store(tools, EXCHANGES)
    with _dashboard(tools, store) as client:
        faults, invariants = client.call("faults?limit=1"), client.call("invariants?limit=1")
    print(f"{EXCHANGES:,} exchanges, {faults['total']:,} faults, {invariants['total']:,} invariants")
    fault, oracle = faults["faults"][0]["id"], invariants["invariants"][0]["id"]
    table = []
    for view, patterns in VIEWS.items():
        paths = [pattern.replace("FAULT", fault).replace("ORACLE", oracle) for pattern in patterns]
        with _dashboard(tools, store) as client:
            first, *later = (_milliseconds(client, paths) for _ in range(1 + REPEATS))
        table.append((view, round(first), round(statistics.median(later))))
    print_table(("view", "first, ms", "median of later, ms"), table)
    return all(max(first, later) <= MAX_MILLISECONDS for _, first, later in table)


def _size(tools: Tools) -> bool:
    with _dashboard(tools, _large_store(tools, 1)) as client:
        files = [client.fetch(path) for path in PAGE_FILES]
    packed = sum(len(gzip.compress(file)) for file in files) / 1000
    print(f"the page is {sum(map(len, files)) / 1000:.0f} kB, and {packed:.0f} kB gzipped")
    return packed < MAX_KILOBYTES


def _metrics(tools: Tools) -> bool:
    promtool = from_debian("prometheus", "prometheus") / "usr/bin/promtool"
    command: list[str | Path] = [tools.binary, "demo", "--monitor", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as monitor:
        try:
            assert monitor.stdout is not None
            address = next(line for line in monitor.stdout if "the dashboard is at" in line)
            client = Client(address.strip().rpartition("/")[2])
            while b"unrest_coverage_ratio{" not in (metrics := client.fetch("/metrics")):
                time.sleep(1)
        finally:
            monitor.terminate()
            monitor.communicate()
    print(f"{sum(not line.startswith(b'#') for line in metrics.splitlines())} samples")
    return subprocess.run([promtool, "check", "metrics"], input=metrics, check=False).returncode == 0


def _as_oracle(fact: Fact) -> dict[str, str]:
    """AGORA's invariant in Unrest's language, with the nearest kind of its catalogue."""
    subject, detail = fact.subject.replace("[]", ""), str(fact.detail).replace("[]", "")
    sized, echoes = "size(" in subject + detail, "input." in subject + detail
    values = sorted(fact.detail) if fact.relation == "among" else []
    among = f"== {values[0]}" if len(values) == 1 else f"in [{', '.join(values)}]"
    kind, expression = {
        "among": ("size" if sized else "values", f"{subject} {among}"),
        "equal": ("count" if sized else "echo" if echoes else "equal", f"{subject} == {detail}"),
        "least": ("bound", f"{subject} >= {detail}"),
        "most": ("bound", f"{subject} <= {detail}"),
        "up to": ("order", f"{subject} <= {detail}"),
        "below": ("order", f"{subject} < {detail}"),
        "format": ("format", f'{subject}.isFormat("{detail}")'),
        "length": ("length", f"size({subject}) == {detail}"),
        "part": ("template", f"{detail}.contains({subject})"),
        "member": ("member", f"{subject} in {detail}"),
    }.get(fact.relation, ("other", subject))
    return {"kind": kind, "expression": expression}


def _auc(likelihoods: dict[str, float], truth: dict[str, bool], rest: set[str]) -> float | None:
    right = [likelihoods[key] for key in rest if truth[key]]
    wrong = [likelihoods[key] for key in rest if not truth[key]]
    wins = [(one > other) + (one == other) / 2 for one in right for other in wrong]
    return statistics.fmean(wins) if wins else None


class Person:
    """Answers one API's questions by the labels."""

    def __init__(self, client: Client, api: str, labels: dict[str, bool]) -> None:
        self._client, self._api = client, api
        self.truth = {one["id"]: labels[one["expression"]] for one in self._invariants()}

    def _invariants(self) -> Any:
        return self._client.call(f"invariants?api={self._api}&limit=500")["invariants"]

    def _next_question(self) -> str:
        return str(self._client.call(f"questions?api={self._api}")["questions"][0]["id"])

    def _set(self, key: str, state: str) -> None:
        self._client.call(f"invariants/{key}?api={self._api}", "PATCH", {"state": state})

    def review(self, keys: list[str] | None) -> tuple[set[str], dict[str, float]]:
        """Answers these, or else what the queue asks. Gives the likelihoods, and takes the answers back."""
        asked = set()
        for turn in range(ANSWERS if keys is None else len(keys)):
            key = keys[turn] if keys else self._next_question()
            self._set(key, "confirmed" if self.truth[key] else "rejected")
            asked.add(key)
        likelihoods = {one["id"]: one["likelihood"] for one in self._invariants()}
        for key in asked:
            self._set(key, "candidate")
        return asked, likelihoods


def _compare(person: Person) -> list[float]:
    """The AUC with no answers, random ones and the queue's, each time on those that neither was asked."""
    _, at_first = person.review([])
    chosen, by_queue = person.review(None)
    rounds = []
    for seed in range(RANDOM_ROUNDS):
        drawn, by_chance = person.review(random.Random(seed).sample(sorted(person.truth), ANSWERS))
        rest = set(person.truth) - chosen - drawn
        scores = [_auc(ranking, person.truth, rest) for ranking in (at_first, by_chance, by_queue)]
        rounds.append([score for score in scores if score is not None])
    return [statistics.fmean(column) for column in zip(*filter(None, rounds), strict=True)]


def _review(tools: Tools) -> bool:
    oracles: dict[str, list[dict[str, str]]] = {}
    labels: dict[str, dict[str, bool]] = {}
    for file in sorted(reference_data("invariants").glob("*/labels_50_final.csv")):
        rows, api = read_rows(file), file.parent.name
        oracles[api] = [_as_oracle(label_fact(row["pptname"], row["invariant"])) for row in rows]
        labels[api] = {
            oracle["expression"]: float(row["tp"] or 0) == 1
            for oracle, row in zip(oracles[api], rows, strict=True)
        }
    store = tools.results / "labelled.db"
    subprocess.run([tools.driver, "candidates", store], input=json.dumps(oracles).encode(), check=True)
    with _dashboard(tools, store) as client:
        scores = {api: _compare(Person(client, api, labels[api])) for api in labels}
    scored = {api: columns for api, columns in scores.items() if columns}
    means = [statistics.fmean(column) for column in zip(*scored.values(), strict=True)]
    table = [
        [api, sum(labels[api].values()), len(labels[api]) - sum(labels[api].values())]
        + [f"{score:.3f}" for score in columns or [float("nan")] * len(means)]
        for api, columns in scores.items()
    ]
    heading = ("operation", "true", "false", "AUC at first", "10 random", "10 by the queue")
    print_table(heading, [*table, ["mean", "", "", *(f"{mean:.3f}" for mean in means)]])
    _, by_chance, by_queue = means
    return by_queue > by_chance


PARTS = {"speed": _speed, "size": _size, "metrics": _metrics, "review": _review}


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--driver", type=Path, help=f"the {DRIVER_TARGET} to use (default: build it)")
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    driver = options.driver or build_driver(DRIVER_TARGET)
    tools = Tools(unrest_binary(options.binary), driver.resolve(), fresh_results("dashboard"))
    outcomes = []
    for name in options.parts or PARTS:
        outcomes.append(PARTS[name](tools))
        print(f"{name}: goal {'met' if outcomes[-1] else 'NOT met'}\n")
    return all(outcomes)
