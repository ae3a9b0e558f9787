"""Reads 1,002 public documents, and checks the generated requests against Python's jsonschema.

The documents name real services, so only `inspect` and `generate` run, and in a closed network.
"""

import argparse
import fnmatch
import json
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

import yaml

from bench.referee.bodies import Referee, is_json
from bench.referee.schemas import CannotJudgeError
from bench.rig.documents import parse_document
from bench.rig.network import enter_closed_network
from bench.rig.workspace import (
    BenchError,
    add_binary_option,
    fresh_results,
    public_documents,
    unrest_binary,
    write_json_lines,
)

NOWHERE = "http://127.0.0.1:1"
MIN_VALID_SHARE = 0.995
MIN_AGREEMENT = 0.999
KEPT_CHARACTERS = 4000


@dataclass
class Outcome:
    """What one document gave, or the sum of many. Each list of findings becomes a file."""

    counts: Counter[str] = field(default_factory=Counter)
    unjudged: Counter[str] = field(default_factory=Counter)
    findings: dict[str, list[dict[str, Any]]] = field(default_factory=dict)

    def add(self, other: "Outcome") -> None:
        self.counts += other.counts
        self.unjudged += other.unjudged
        for kind, found in other.findings.items():
            self.findings.setdefault(kind, []).extend(found)

    def count(self, kind: str) -> int:
        return len(self.findings.get(kind, []))


class _StoppedError(Exception):
    """Unrest gave no output to go on with."""


@dataclass
class Examination:
    binary: Path
    folder: Path
    name: str
    seed: int
    timeout: int
    outcome: Outcome = field(default_factory=Outcome)

    def run(self) -> Outcome:
        sys.set_int_max_str_digits(0)
        began = time.monotonic()
        with suppress(_StoppedError):
            (inspection,) = self._unrest("inspect", "--json")
            self.outcome.counts["loaded"] += 1
            self.outcome.counts["operations"] += len(inspection["operations"])
            if inspection["operations"]:
                self._count_valid(inspection["operations"], self._generate(3, "positive"))
                self._judge_bodies(self._generate(6, "all"))
        self._note("timings", seconds=round(time.monotonic() - began, 2))
        return self.outcome

    def _note(self, kind: str, **details: object) -> None:
        self.outcome.findings.setdefault(kind, []).append({"document": self.name, **details})

    def _generate(self, count: int, mode: str) -> list[Any]:
        flags = ["--count", str(count), "--mode", mode, "--seed", str(self.seed), "--url", NOWHERE]
        return self._unrest("generate", *flags)

    def _unrest(self, verb: str, *flags: str) -> list[Any]:
        command = " ".join([verb, *flags])
        try:
            done = subprocess.run(
                [self.binary, verb, self.folder / self.name, *flags],
                capture_output=True,
                timeout=self.timeout,
                check=False,
            )
        except subprocess.TimeoutExpired:
            self._note("hangs", command=command)
            raise _StoppedError from None
        message = done.stderr.decode(errors="replace")[-KEPT_CHARACTERS:]
        if done.returncode in (0, 1):
            try:
                texts = done.stdout.splitlines() if verb == "generate" else [done.stdout]
                return [json.loads(text) for text in texts]
            except ValueError as error:
                message = f"the output is not JSON: {error}"
        kind = "refusals" if done.returncode == 2 else "crashes"
        self._note(kind, command=command, status=done.returncode, message=message)
        raise _StoppedError

    def _count_valid(self, operations: list[Any], requests: list[Any]) -> None:
        valid = {request["operation"] for request in requests if request["valid"] is True}
        reasons = {request["operation"]: request.get("reason") for request in requests}
        for operation in operations:
            if operation["operation"] in valid:
                self.outcome.counts["with a valid request"] += 1
            else:
                self._note("no_valid_request", **operation, last_reason=reasons.get(operation["operation"]))

    def _judge_bodies(self, requests: list[Any]) -> None:
        with_json = [r for r in requests if r.get("body") and is_json(_content_type(r))]
        if not with_json:
            return
        try:
            referee = Referee(parse_document((self.folder / self.name).read_bytes(), Decimal))
        except (yaml.YAMLError, TypeError, RecursionError):
            self.outcome.unjudged["a document that Python cannot read"] += len(with_json)
            return
        for request in with_json:
            self._judge(referee, request)

    def _judge(self, referee: Referee, request: Any) -> None:
        try:
            complaint = referee.complaint(request["operation"], _content_type(request), request["body"])
        except CannotJudgeError as reason:
            self.outcome.unjudged[str(reason)] += 1
            return
        if request["body_valid"] == (complaint is None):
            self.outcome.counts["agreed invalid" if complaint else "agreed valid"] += 1
            return
        self._note(
            "uncertain" if request["body_valid"] is None else "disagreements",
            operation=request["operation"],
            body_valid=request["body_valid"],
            reason=request.get("reason"),
            python=complaint or "valid",
            body=request["body"][:KEPT_CHARACTERS],
        )


def _content_type(request: Any) -> str:
    return next((value for name, value in request["headers"].items() if name.lower() == "content-type"), "")


def _choose(folder: Path, only: str, sample: int | None) -> list[str]:
    every = (str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
    names = sorted(fnmatch.filter(every, only))
    if not names:
        raise BenchError(f"no document under {folder} matches {only}")
    return sorted(random.Random(0).sample(names, sample)) if sample and sample < len(names) else names


def _summarise(total: Outcome, documents: int) -> bool:
    counts = total.counts
    crashes, hangs, refusals = (total.count(kind) for kind in ("crashes", "hangs", "refusals"))
    print(
        f"{counts['loaded']} of {documents} documents loaded;"
        f" {refusals} exited with 2, {crashes} crashed, {hangs} hung"
    )

    valid, operations = counts["with a valid request"], counts["operations"]
    share = valid / operations if operations else 1
    print(f"{valid} of {operations} operations got a valid request: {share:.3%} (goal {MIN_VALID_SHARE:.1%})")

    agreed = counts["agreed valid"] + counts["agreed invalid"]
    judged = agreed + total.count("disagreements")
    agreement = agreed / judged if judged else 1
    print(
        f"jsonschema agrees on {agreed} of {judged} JSON bodies ({counts['agreed invalid']} of them invalid):"
        f" {agreement:.3%} (goal {MIN_AGREEMENT:.1%})"
    )
    print(
        f"Not counted: Unrest was uncertain of {total.count('uncertain')}, Python of {total.unjudged.total()}"
    )
    for reason, count in total.unjudged.most_common():
        print(f"  {count:6} {reason}")
    return not crashes and not hangs and share >= MIN_VALID_SHARE and agreement >= MIN_AGREEMENT


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("--only", default="*", metavar="GLOB", help="for example 'vendors/*'")
    parser.add_argument("--sample", type=int, metavar="N", help="N documents, the same ones each time")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", type=int, default=120, metavar="SECONDS", help="for each command")
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    folder = public_documents()
    names = _choose(folder, options.only, options.sample)
    binary = unrest_binary(options.binary)
    enter_closed_network()

    total = Outcome()
    examinations = [Examination(binary, folder, name, options.seed, options.timeout) for name in names]
    with ProcessPoolExecutor() as pool:
        for done, outcome in enumerate(pool.map(Examination.run, examinations), 1):
            total.add(outcome)
            if done % 100 == 0:
                print(f"{done} of {len(names)}", file=sys.stderr)
    results = fresh_results("corpus")
    for kind, found in total.findings.items():
        write_json_lines(results / f"{kind}.jsonl", found)
    passed = _summarise(total, len(names))
    print(f"Each case is in {results}, and the documents are in {folder}")
    return passed
