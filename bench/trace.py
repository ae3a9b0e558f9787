"""Shows what `--writes own` changes or leaves in a Gitea that already holds other people's work.

`finish` lets the run end. `kill` ends it with SIGKILL halfway and then runs `unrest clean`.
Arguments after `--` go to `unrest fuzz`.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.rig.gitea_data import Snapshot, fill, settled_snapshot
from bench.rig.network import enter_closed_network
from bench.rig.real_servers import SERVERS, Target, fresh_server
from bench.rig.workspace import (
    add_binary_option,
    fresh_results,
    read_json_lines,
    run_logged,
    split_arguments,
    unrest_binary,
)

SCENARIOS = ("finish", "kill")
OVERRUN_SECONDS = 300
SHOWN_DIFFERENCES = 40
SHOWN_CHARACTERS = 200

# Gitea's own counters and logs, which no client can take back. They are counted, but do not fail the run.
_BOOKKEEPING = ("table sqlite_sequence", "table notice")

# What Gitea keeps for itself, which no operation shows or removes. It is printed apart, but fails too.
# Whatever is not named here counts as visible. The lists are model-labelled.
_UNSEEN_ROWS = ("table commit_status_index", "table commit_status_summary", "table team_repo")
_UNSEEN_COLUMNS = {("table user", "last_repo_visibility")}


@dataclass(frozen=True)
class Difference:
    change: str
    kind: str
    key: str
    detail: str
    columns: tuple[str, ...] = ()  # those that changed

    def is_unseen(self) -> bool:
        if self.change == "changed":
            return all((self.kind, column) in _UNSEEN_COLUMNS for column in self.columns)
        return self.change == "new" and self.kind in _UNSEEN_ROWS

    def __str__(self) -> str:
        return f"{self.change} in {self.kind}, {self.key}: {self.detail}"


def _differences(before: Snapshot, after: Snapshot) -> Iterator[Difference]:
    for kind in before | after:
        old_records, new_records = before.get(kind, {}), after.get(kind, {})
        for key, record in (new_records | old_records).items():
            if key not in old_records or key not in new_records:
                detail = ", ".join(f"{name}={value!r}" for name, value in record.items() if value)
                yield Difference("missing" if key in old_records else "new", kind, key, detail)
            elif (new := new_records[key]) != record:
                changed = tuple(name for name in record | new if record.get(name) != new.get(name))
                detail = ", ".join(f"{name} {record.get(name)!r} -> {new.get(name)!r}" for name in changed)
                yield Difference("changed", kind, key, detail, changed)


def _unrest(command: list[str], results: Path, seconds: float) -> int | None:
    status = run_logged(command, results / f"{command[1]}.txt", seconds)
    print(f"  {command[1]}: {f'killed after {seconds} s' if status is None else f'exit status {status}'}")
    return status


def _count_writes(target: Target) -> int:
    accepted = Counter(
        entry["method"] for entry in read_json_lines(target.log) if 200 <= (entry["status"] or 0) < 300
    )
    writes = {method: accepted[method] for method in ("POST", "PUT", "PATCH", "DELETE")}
    print(f"  accepted writes: {', '.join(f'{count} {method}' for method, count in writes.items())}")
    return sum(writes.values())


def _print_traces(heading: str, traces: list[Difference]) -> None:
    counts = Counter(trace.change for trace in traces)
    print(f"  {heading}: {counts['changed']} changed, {counts['missing']} missing, {counts['new']} new")
    for trace in traces[:SHOWN_DIFFERENCES]:
        print(f"    {str(trace)[:SHOWN_CHARACTERS]}")


def _report(differences: list[Difference], results: Path) -> bool:
    (results / "differences.txt").write_text("".join(f"{difference}\n" for difference in differences))
    traces = [difference for difference in differences if difference.kind not in _BOOKKEEPING]
    _print_traces("visible through the API", [trace for trace in traces if not trace.is_unseen()])
    _print_traces("only in the database", [trace for trace in traces if trace.is_unseen()])
    print(f"  {len(differences) - len(traces)} in Gitea's own counters and logs; see {results}")
    return not traces


def _scenario(name: str, binary: str, options: argparse.Namespace, extra: list[str]) -> bool:
    print(f"{name}:")
    results = fresh_results("trace", name)
    store = ["--store", str(results / "unrest.db")]
    with fresh_server(SERVERS["gitea"], results) as target:
        fill(target)
        before = settled_snapshot(target)
        fuzz = [binary, "fuzz", *target.flags(), *store, "--writes", "own", "--report", "json=report.json"]
        fuzz += ["--max-time", str(options.max_time), "--seed", str(options.seed), *extra]
        if name == "finish":
            ran = _unrest(fuzz, results, options.max_time + OVERRUN_SECONDS) in (0, 1)
        else:
            ran = _unrest(fuzz, results, options.max_time / 2) is None
            left = sum(each.change == "new" for each in _differences(before, settled_snapshot(target)))
            print(f"  {left} new records before cleaning")
            ran &= _unrest([binary, "clean", *store, *target.header_flags()], results, OVERRUN_SECONDS) in (
                0,
                1,
            )
        wrote = _count_writes(target) > 0  # A run that writes nothing proves nothing.
        return _report(list(_differences(before, settled_snapshot(target))), results) and ran and wrote


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("scenario", nargs="?", choices=SCENARIOS, help="default: both")
    parser.add_argument("--max-time", type=int, default=60, metavar="SECONDS")
    parser.add_argument("--seed", type=int, default=1)
    add_binary_option(parser)
    own, extra = split_arguments(arguments)
    options = parser.parse_args(own)
    binary = str(unrest_binary(options.binary))
    SERVERS["gitea"].install()
    enter_closed_network()
    names = [options.scenario] if options.scenario else SCENARIOS
    verdicts = [_scenario(name, binary, options, extra) for name in names]
    return all(verdicts)
