"""Compares each tool's latest run of `servers`, and lists the operations that each missed."""

import argparse

from bench.rig.reach import SUMMARY, Reach
from bench.rig.real_servers import SERVERS
from bench.rig.workspace import RESULTS, BenchError, print_table


def _latest(server: str, tool: str) -> Reach | None:
    summaries = RESULTS.glob(f"servers/{server}/{tool}-*/{SUMMARY}")
    newest = max(summaries, key=lambda path: path.stat().st_mtime, default=None)
    return Reach.load(newest.parent) if newest else None


def _list(title: str, operations: set[str], answered: Reach) -> None:
    if operations:
        print(f"  {title} ({len(operations)}):")
        for operation in sorted(operations, key=lambda name: name.split()[::-1]):
            print(f"    {operation}  [{answered.answers(operation)}]")


def _compare(ours: Reach, theirs: Reach, *, list_unreached: bool) -> list[int]:
    print(f"  Unrest:       {ours}\n  Schemathesis: {theirs}")
    if (ours.budget_seconds, ours.workers) != (theirs.budget_seconds, theirs.workers):
        print("  These runs had unequal budgets.")
    we, they = ours.operations_with("2"), theirs.operations_with("2")
    _list("Unrest missed", they - we, ours)
    _list("Schemathesis missed", we - they, theirs)
    _list("Only Schemathesis drew a 5xx", theirs.operations_with("5") - ours.operations_with("5"), theirs)
    if list_unreached:
        _list("Neither reached, with Unrest's answers", set(ours.statuses) - we - they, ours)
    return [len(ours.statuses), len(we), len(they), len(we | they), len(they - we), len(we - they)]


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("servers", nargs="*", metavar="SERVER", help=f"any of {', '.join(SERVERS)}")
    parser.add_argument("--unreached", action="store_true", help="also list what neither tool reached")
    options = parser.parse_args(arguments)
    rows = {}
    for server in options.servers or SERVERS:
        print(server)
        ours, theirs = _latest(server, "unrest"), _latest(server, "schemathesis")
        if ours and theirs:
            rows[server] = _compare(ours, theirs, list_unreached=options.unreached)
        else:
            print(f"  Unrest:       {ours or 'no run'}\n  Schemathesis: {theirs or 'no run'}")
    if not rows:
        raise BenchError("nothing to compare; run `./run bench servers` once with each --tool")

    never_behind = all(we >= they for _, we, they, *_ in rows.values())
    rows["total"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    print()
    print_table(
        ("server", "operations", "Unrest", "Schemathesis", "either", "Unrest missed", "Schemathesis missed"),
        ([server, *row] for server, row in rows.items()),
    )
    *_, we_missed, they_missed = rows["total"]
    return never_behind and 2 * we_missed <= they_missed
