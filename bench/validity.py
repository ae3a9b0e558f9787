"""Measures how well Unrest learns rules between parameters that a document does not state.

A local server enforces the rules of each of eight industrial operations, answers a bare 400, and counts. The
rules in the report are then compared with the hidden ones, on a fresh sample and by proof.
"""

import argparse
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from http import HTTPStatus
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from bench.referee import idl
from bench.referee.proofs import Prover
from bench.referee.samples import Sampler
from bench.rig.network import enter_closed_network
from bench.rig.ruled_operations import RuledOperation, add_only_option, ruled_operations
from bench.rig.ruled_server import Received, ruled_server
from bench.rig.workspace import (
    BenchError,
    add_binary_option,
    fresh_results,
    print_table,
    read_json,
    run_logged,
    unrest_binary,
    write_json,
    write_json_lines,
)

LEARNERS = ("auto", "learned")  # Only these are held to the goals.
SAMPLE_SIZE = 2000
SAMPLE_SEED = 1
RUN_SECONDS = 600


class Shares(NamedTuple):
    valid: float
    second_half: float
    pairs: float
    distinct: float
    agreement: float
    equivalent: float


GOALS = Shares(valid=0.95, second_half=0.99, pairs=0.95, distinct=0.80, agreement=0.99, equivalent=5 / 8)
HEADINGS = [name.replace("_", " ") for name in Shares._fields]


@dataclass(frozen=True)
class Score:
    seed: int
    shares: Shares
    requests: int
    refusals: int
    faults: int
    rules: list[str]
    difference: str | None  # Why the rules are not equivalent to the hidden ones.
    missed_pairs: list[tuple[str, str]]


def _shown(request: idl.Request) -> str:
    def shown(value: idl.Value) -> str | int | float:
        return value if isinstance(value, str) else int(value) if value.denominator == 1 else float(value)

    return json.dumps({name: shown(value) for name, value in request.items()})


class Judge:
    """Scores runs on one operation. Its sample is drawn without regard to any run."""

    def __init__(self, operation: RuledOperation) -> None:
        self.operation = operation
        self._prover = Prover(operation.parameters)
        self._pairs = self._prover.possible_pairs(operation.rules)
        self._sample = Sampler(operation.parameters, operation.rules, SAMPLE_SEED).balanced(SAMPLE_SIZE)

    def score(self, seed: int, received: Sequence[Received], rules: list[str], faults: int) -> Score:
        accepted = [request.status == HTTPStatus.OK for request in received]
        shapes = {request.present for request in received if request.status == HTTPStatus.OK}
        missed = self._pairs.difference(*(combinations(shape, 2) for shape in shapes))
        agreement, difference = self._compare(rules)
        shares = Shares(
            valid=mean(accepted),
            second_half=mean(accepted[len(accepted) // 2 :]),
            pairs=1 - len(missed) / len(self._pairs),
            distinct=len(set(received)) / len(received),
            agreement=agreement,
            equivalent=float(difference is None),
        )
        return Score(
            seed, shares, len(received), accepted.count(False), faults, rules, difference, sorted(missed)
        )

    def _compare(self, texts: Iterable[str]) -> tuple[float, str | None]:
        agreement = 0.0  # Stands if a rule cannot be read.
        try:
            rules = [rule for text in texts for rule in idl.parse(text)]
            agreement = mean(
                all(idl.holds(rule, request) for rule in rules) == valid for request, valid in self._sample
            )
            request = self._prover.difference(self.operation.rules, rules)
        except idl.IdlError as error:
            return agreement, str(error)
        if request is None:
            return agreement, None
        return (
            agreement,
            f"they {'refuse' if self.operation.accepts(request) else 'accept'} {_shown(request)}",
        )


def _fuzz(judge: Judge, strategy: str, seed: int, options: argparse.Namespace, results: Path) -> Score:
    operation = judge.operation
    stem = f"{operation.name}-{strategy}-seed{seed}"
    report_path, log = results / f"{stem}.json", results / f"{stem}.txt"
    with ruled_server(operation) as (url, received):
        command = [str(options.binary), "fuzz", url, "--mode", "positive", "--strategy", strategy]
        command += ["--max-requests", str(options.requests), "--seed", str(seed), "--store", "none"]
        command += ["--report", f"json={report_path}"]
        command += ["--workers", str(options.workers)] if options.workers else []
        status = run_logged(command, log, RUN_SECONDS)
    if status not in (0, 1):
        raise BenchError(f"a run {'hung' if status is None else f'ended with {status}'}; see {log}")
    if not received:
        raise BenchError(f"a run sent nothing; see {log}")
    if options.keep:
        write_json(results / f"{operation.name}-openapi.json", operation.document)
        write_json_lines(results / f"{stem}-requests.jsonl", map(vars, received))
    report = read_json(report_path)
    rules = [item["rule"] for item in report["dependencies"] if item["operation"] == operation.label]
    return judge.score(seed, received, rules, len(report["faults"]))


def _mean_shares(scores: Iterable[Score]) -> Shares:
    return Shares(*map(mean, zip(*(score.shares for score in scores), strict=True)))


def _row(name: str, scores: Sequence[Score]) -> list[object]:
    *shares, _ = _mean_shares(scores)
    equivalent = f"{sum(score.difference is None for score in scores)} of {len(scores)}"
    requests = round(mean(score.requests for score in scores))
    return [name, requests, *(f"{share:.2%}" for share in shares), equivalent, sum(s.faults for s in scores)]


def _print_differences(name: str, scores: Sequence[Score]) -> None:
    for score in scores:
        if score.difference and score.rules:
            print(f"  {name}, seed {score.seed}: the rules differ: {score.difference}")


def _print_details(name: str, score: Score) -> None:
    print(f"  {name}: {score.refusals} of {score.requests} refused, {len(score.rules)} rules learned")
    for rule in score.rules:
        print(f"    {rule if rule.isprintable() else ascii(rule)}")


def _meets_goals(scores: Sequence[Score], requests: int) -> bool:
    goals = {
        f"{name} {share:.2%}, at least {goal:.1%}": share >= goal
        for name, share, goal in zip(HEADINGS, _mean_shares(scores), GOALS, strict=True)
    }
    goals["no fault reported"] = not any(score.faults for score in scores)
    goals[f"every run sent {requests} requests"] = all(score.requests >= requests for score in scores)
    for goal, met in goals.items():
        print(f"  goal {'met' if met else 'NOT MET'}: {goal}")
    return all(goals.values())


def _measure(judges: Sequence[Judge], strategy: str, options: argparse.Namespace, results: Path) -> bool:
    print(f"{strategy}:")
    seeds = range(1, options.seeds + 1)
    scores = {
        judge.operation.name: [_fuzz(judge, strategy, seed, options, results) for seed in seeds]
        for judge in judges
    }
    saved = {
        name: [{**asdict(score), "shares": score.shares._asdict()} for score in runs]
        for name, runs in scores.items()
    }
    write_json(results / f"scores-{strategy}.json", saved)
    every = [score for runs in scores.values() for score in runs]
    rows = (_row(name, runs) for name, runs in {**scores, "all": every}.items())
    print_table(("operation", "requests", *HEADINGS, "faults"), rows)
    for name, runs in scores.items():
        if options.only and options.seeds == 1:
            _print_details(name, runs[0])
        _print_differences(name, runs)
    return strategy not in LEARNERS or _meets_goals(every, options.requests)


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("--seeds", type=int, default=5, help="with 1 and --only, the rules are shown")
    parser.add_argument("--requests", type=int, default=2000, help="in each run")
    parser.add_argument("--strategy", nargs="+", default=[*LEARNERS, "random"], metavar="NAME")
    parser.add_argument("--workers", type=int, help="requests in flight (default: Unrest's own)")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="write here, with documents and request logs"
    )
    add_only_option(parser)
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    if min(options.seeds, options.requests) < 1:
        parser.error("--seeds and --requests must be at least 1")
    operations = ruled_operations(options.only)
    options.binary = unrest_binary(options.binary)
    enter_closed_network()
    results = options.keep.resolve() if options.keep else fresh_results("validity")
    results.mkdir(parents=True, exist_ok=True)
    judges = [Judge(operation) for operation in operations]
    verdicts = [_measure(judges, strategy, options, results) for strategy in options.strategy]
    print(f"See {results}")
    return all(verdicts)
