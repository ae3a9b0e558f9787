"""Compares each tool's latest run of `servers`, and lists the operations and faults that Unrest missed."""

import argparse
from pathlib import Path

from bench.rig.duel import Duel
from bench.rig.real_servers import SERVERS
from bench.rig.scoreboard import MISSED, print_figures, print_misses
from bench.rig.targets import at_most
from bench.rig.testers import TOOLS
from bench.rig.trial import SUMMARY
from bench.rig.workspace import RESULTS, BenchError


def _latest(server: str, tool: str) -> Path | None:
    summaries = RESULTS.glob(f"servers/{server}/{tool}-*/{SUMMARY}")
    newest = max(summaries, key=lambda path: path.stat().st_mtime, default=None)
    return newest.parent if newest else None


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("servers", nargs="*", metavar="SERVER", help=f"any of {', '.join(SERVERS)}")
    duels = []
    for server in parser.parse_args(arguments).servers or SERVERS:
        ours, theirs = (_latest(server, tool) for tool in TOOLS)
        if ours and theirs:
            duel = Duel.load(server, [ours], [theirs])
            duels.append(duel)
            print_misses(duel)
            print_figures(server, [duel])
            if duel.ours[0].settings != duel.theirs[0].settings:
                print(f"  These runs were unequal: {ours.name} and {theirs.name}")
    if not duels:
        raise BenchError("nothing to compare; run `./run bench servers` once with each --tool")
    return at_most(0.5, *MISSED.total(duels)).met
