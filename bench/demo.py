"""Measures Unrest on the bundled API, whose faults are known.

correct: the correct API yields no fault and nothing is left behind. planted: each fault alone is found.
minimal: with all switched on, each is one fault, in its least form.
oracles: those mined from the correct API raise nothing on it, and catch each logic bug alone.
reach: every operation gives a 2xx within 40 requests an operation. strategies: `auto` does as well as any
single strategy. repeat: a seed repeats a run, request for request.
"""

import argparse
import fnmatch
import os
import re
import subprocess
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from bench.rig.documents import parse_document
from bench.rig.least_forms import excess_in
from bench.rig.network import enter_closed_network
from bench.rig.proxy import counting_proxy
from bench.rig.real_servers import PROXY_ORIGIN, PROXY_PORT
from bench.rig.routes import Routes
from bench.rig.workspace import (
    ROOT,
    BenchError,
    add_binary_option,
    fresh_results,
    print_table,
    read_json,
    read_json_lines,
    run_logged,
    unrest_binary,
)

STRATEGIES = (
    "auto",
    "examples",
    "boundary",
    "random",
    "perturb",
    "adaptive",
    "learned",
    "stateful",
    "challenge",
)
ORACLE_CHECKS = ("invariant", "relation")
SEEDS = 20
STRATEGY_SEEDS = 5
ENFORCING_SEED_SHIFT = 1000  # so that oracles never meet the requests that they were mined from
MIN_FOUND_SHARE = 19 / 20
REQUESTS_PER_OPERATION = 40
RUN_SECONDS = 600


class PlantedFault(NamedTuple):
    name: str
    check: str
    operation: str

    def explains(self, fault: Any) -> bool:
        return bool(fault["check"] == self.check and self.operation in fault["operations"])

    def is_in(self, report: Any) -> bool:
        return any(map(self.explains, report["faults"]))

    def is_caught_in(self, report: Any) -> bool:
        """By a mined oracle or a relation at its operation, whichever of the two sees it first."""
        return any(self._replace(check=check).is_in(report) for check in ORACLE_CHECKS)


@dataclass(frozen=True)
class Demo:
    binary: Path
    results: Path
    max_requests: int
    seeds: int | None
    only: str

    def planted_faults(self, logic: bool = False) -> list[PlantedFault]:
        """Those that take mined oracles to find, or else the others."""
        lines = subprocess.check_output([self.binary, "demo", "--list-faults"], text=True).splitlines()
        faults = [PlantedFault(*line.split("\t")[:3]) for line in lines]
        return [fault for fault in faults if (fault.check in ORACLE_CHECKS) == logic]

    @contextmanager
    def serve(self, faults: str | None = None) -> Iterator[str]:
        flags = ["--serve", "--listen", "127.0.0.1:0", *(["--faults", faults] if faults else [])]
        with subprocess.Popen([self.binary, "demo", *flags], stdout=subprocess.PIPE, text=True) as server:
            try:
                url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline() if server.stdout else "")
                if not url:
                    raise BenchError("`unrest demo --serve` did not start with its URL")
                yield url[0]
            finally:
                server.kill()

    def fuzz(self, url: str, name: str, seed: int, flags: Sequence[str], requests: int | None = None) -> Any:
        report, log = self.results / f"{name}.json", self.results / f"{name}.txt"
        command = [str(self.binary), "fuzz", f"{url}/openapi.json", "--url", url, "--store", "none"]
        command += ["--config", str(ROOT / "examples/unrest.yaml"), "--report", f"json={report}"]
        command += ["--max-requests", str(requests or self.max_requests), "--seed", str(seed), *flags]
        status = run_logged(command, log, RUN_SECONDS)
        if status not in (0, 1):
            raise BenchError(f"a run {'hung' if status is None else f'ended with {status}'}; see {log}")
        return read_json(report)

    def reports(
        self,
        name: str,
        *flags: str,
        faults: str | None = None,
        seeds: int = SEEDS,
        requests: int | None = None,
    ) -> list[Any]:
        """One report a seed, each from a fresh server."""

        def one(seed: int) -> Any:
            with self.serve(faults) as url:
                return self.fuzz(url, f"{name}-seed{seed}", seed, flags, requests)

        return self.each_seed(one, seeds)

    def each_seed(self, task: Callable[[int], Any], seeds: int = SEEDS) -> list[Any]:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(task, range(1, (self.seeds or seeds) + 1)))


def _routes(url: str) -> Routes:
    with urllib.request.urlopen(f"{url}/openapi.json") as response:
        return Routes(parse_document(response.read()), "")


def _reached(report: Any) -> set[str]:
    return {operation["operation"] for operation in report["operations"] if operation["successes"]}


def _label(fault: Any) -> str:
    return f"{fault['check']} at {', '.join(fault['operations'])}"


def _print_by_seed(prefix: str, labels_by_seed: Sequence[set[str]]) -> None:
    for label, _ in Counter(label for labels in labels_by_seed for label in labels).most_common():
        seeds = " ".join(str(seed) for seed, labels in enumerate(labels_by_seed, 1) if label in labels)
        print(f"    {prefix} {label} (seeds {seeds})")


def correct(demo: Demo) -> bool:
    passed = True
    for workers in ("4", "8"):
        reports = demo.reports(f"workers{workers}", "--workers", workers)
        clean = sum(not report["faults"] and not report["left_behind"] for report in reports)
        print(f"  {workers} workers: {clean} of {len(reports)} seeds with no fault and nothing left behind")
        _print_by_seed("fault:", [set(map(_label, report["faults"])) for report in reports])
        _print_by_seed("left", [{"something behind"} if r["left_behind"] else set() for r in reports])
        passed &= clean == len(reports)
    return passed


def planted(demo: Demo) -> bool:
    faults = [fault for fault in demo.planted_faults() if fnmatch.fnmatch(fault.name, demo.only)]
    if not faults:
        raise BenchError(f"no planted fault matches {demo.only}")
    passed = True
    for fault in faults:
        reports = demo.reports(fault.name, faults=fault.name)
        found = sum(map(fault.is_in, reports))
        print(f"  {found:2} of {len(reports)}  {fault.name} ({fault.check} at {fault.operation})")
        _print_by_seed("missed", [set() if fault.is_in(report) else {"it"} for report in reports])
        _print_by_seed("also", [{_label(f) for f in r["faults"] if not fault.explains(f)} for r in reports])
        passed &= found / len(reports) >= MIN_FOUND_SHARE
    return passed


def minimal(demo: Demo) -> bool:
    faults = demo.planted_faults()

    def flaws_of(report: Any) -> set[str]:
        found = [fault for fault in report["faults"] if fault["check"] not in ORACLE_CHECKS]
        flaws = {f"unplanted {_label(f)}" for f in found if not any(one.explains(f) for one in faults)}
        for planted in faults:
            its = list(filter(planted.explains, found))
            if flaw := excess_in(planted.name, its[0]) if len(its) == 1 else f"{len(its)} faults":
                flaws.add(f"{planted.name}: {flaw}")
        return flaws

    flaws = [flaws_of(report) for report in demo.reports("minimal", faults="all")]
    print(f"  {flaws.count(set())} of {len(flaws)} seeds give one least fault for each of {len(faults)}")
    _print_by_seed("flaw:", flaws)
    return flaws.count(set()) / len(flaws) >= MIN_FOUND_SHARE


def oracles(demo: Demo) -> bool:
    bugs = [bug for bug in demo.planted_faults(logic=True) if fnmatch.fnmatch(bug.name, demo.only)]
    if not bugs:
        raise BenchError(f"no logic bug matches {demo.only}")

    def mined_file(seed: int) -> Path:
        return demo.results / f"mined-seed{seed}.oracles"

    def mine(seed: int) -> None:
        with demo.serve() as url:
            demo.fuzz(url, f"mined-seed{seed}", seed, ["--report", f"oracles={mined_file(seed)}"])

    def enforce(bug: str | None, seed: int, *more: str) -> Any:
        with demo.serve(bug) as url:
            flags = ["--oracles", str(mined_file(seed)), *more]
            return demo.fuzz(url, f"{bug or 'correct'}-seed{seed}", seed + ENFORCING_SEED_SHIFT, flags)

    def catches(bug: PlantedFault, seed: int) -> bool:
        """Stops at the first fault, to save time. If that is some other one, the whole run decides."""
        report = enforce(bug.name, seed, "--fail-on", "warning", "--max-failures", "1")
        if report["faults"] and not bug.is_caught_in(report):
            report = enforce(bug.name, seed)
        return bug.is_caught_in(report)

    demo.each_seed(mine)
    raised = [set(map(_label, report["faults"])) for report in demo.each_seed(partial(enforce, None))]
    print(f"  {raised.count(set()):2} of {len(raised)}  seeds raise nothing on the correct API")
    _print_by_seed("fault:", raised)
    passed = not any(raised)
    for bug in bugs:
        caught = demo.each_seed(partial(catches, bug))
        print(f"  {sum(caught):2} of {len(caught)}  {bug.name} ({bug.operation})", flush=True)
        _print_by_seed("missed", [set() if hit else {"it"} for hit in caught])
        passed &= mean(caught) >= MIN_FOUND_SHARE
    return passed


def reach(demo: Demo) -> bool:
    with demo.serve() as url:
        operations = set(_routes(url).operations)
    budget = REQUESTS_PER_OPERATION * len(operations)
    missed = [operations - _reached(report) for report in demo.reports("reach", requests=budget)]
    print(f"  {missed.count(set())} of {len(missed)} seeds reach all {len(operations)} in {budget} requests")
    _print_by_seed("missed", missed)
    return not any(missed)


def strategies(demo: Demo) -> bool:
    faults = demo.planted_faults()
    scores = {}
    for name in STRATEGIES:
        reports = demo.reports(name, "--strategy", name, faults="all", seeds=STRATEGY_SEEDS)
        scores[name] = (
            mean(sum(fault.is_in(report) for fault in faults) for report in reports),
            mean(len(report["faults"]) for report in reports),
            mean(len(_reached(report)) for report in reports),
        )
    heading = ("strategy", f"planted faults of {len(faults)}", "faults reported", "operations reached")
    print_table(heading, ([name, *(f"{value:.1f}" for value in score)] for name, score in scores.items()))
    auto_found, _, auto_reached = scores["auto"]
    return all(auto_found >= found and auto_reached >= reached for found, _, reached in scores.values())


def repeat(demo: Demo) -> bool:
    def requests_of(name: str) -> list[Any]:
        log = demo.results / f"{name}.jsonl"
        with demo.serve("all") as url, counting_proxy(PROXY_PORT, int(url.split(":")[-1]), _routes(url), log):
            demo.fuzz(PROXY_ORIGIN, name, 1, ["--workers", "1"])
        return read_json_lines(log)

    first, second = requests_of("first"), requests_of("second")
    for number, (one, other) in enumerate(zip_longest(first, second), 1):
        if not one or not other or one["digest"] != other["digest"]:
            print(f"  the runs part at request {number}:\n    {one}\n    {other}")
            return False
    print(f"  both runs sent the same {len(first)} requests, byte for byte")
    return True


PARTS = {part.__name__: part for part in (correct, planted, minimal, oracles, reach, strategies, repeat)}


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--seeds", type=int, help=f"default {SEEDS}, and {STRATEGY_SEEDS} for strategies")
    parser.add_argument("--max-requests", type=int, default=5000)
    parser.add_argument("--only", default="*", metavar="GLOB", help="the planted faults to try alone")
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}; choose from {', '.join(PARTS)}")
    binary = unrest_binary(options.binary)
    enter_closed_network()
    passed = True
    for name in options.parts or PARTS:
        print(f"{name}:")
        results = fresh_results("demo", name)
        met = PARTS[name](Demo(binary, results, options.max_requests, options.seeds, options.only))
        print(f"  goal {'met' if met else 'NOT MET'}; see {results}")
        passed &= met
    return passed
