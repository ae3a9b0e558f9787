"""Measures how many of the oracles trusted on one Gitea hold on a second, with other data and another seed.

The first starts empty but for the tester's account; the second also holds other people's work. There every
trusted oracle is enforced as confirmed, so that none hides behind another that blames the same value.
"""

import argparse
from pathlib import Path
from typing import Any

from bench.rig.gitea_data import fill
from bench.rig.network import enter_closed_network
from bench.rig.real_servers import SERVERS, fresh_server
from bench.rig.workspace import (
    BenchError,
    add_binary_option,
    fresh_results,
    read_json,
    run_logged,
    unrest_binary,
)

GOAL = 0.99
RUN_SECONDS = 1800


def _fuzz(
    name: str, options: argparse.Namespace, seed: int, flags: list[str], filled: bool
) -> tuple[Path, Any]:
    results = fresh_results("transfer", name)
    with fresh_server(SERVERS["gitea"], results) as target:
        if filled:
            fill(target)
        command = [str(options.binary), "fuzz", *target.flags(), "--writes", "all", "--store", "none"]
        command += ["--max-requests", str(options.requests), "--seed", str(seed), *flags]
        command += ["--report", "json=report.json", "--report", "oracles=oracles.yaml"]
        if run_logged(command, results / "output.txt", RUN_SECONDS) not in (0, 1):
            raise BenchError(f"the {name} run failed; see {results}")
    return results, read_json(results / "report.json")


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("--requests", type=int, default=12_000, help="to each server")
    parser.add_argument("--seed", type=int, default=1)
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    options.binary = unrest_binary(options.binary)
    SERVERS["gitea"].install()
    enter_closed_network()

    results, first = _fuzz("first", options, options.seed, [], filled=False)
    confirmed = results / "confirmed.yaml"
    confirmed.write_text((results / "oracles.yaml").read_text().replace("- {trusted: ", "- {confirmed: "))
    _, second = _fuzz("second", options, options.seed + 1, ["--oracles", str(confirmed)], filled=True)

    reached = {operation["operation"] for operation in second["operations"] if operation["successes"]}
    trusted = [oracle for oracle in first["invariants"] if oracle["state"] == "trusted"]
    tried = [oracle for oracle in trusted if oracle["operation"] in reached]
    if not tried:
        raise BenchError(f"no oracle was both trusted and tried; see {results}")
    broken = [fault for fault in second["faults"] if fault["check"] in ("invariant", "relation")]
    for fault in broken:
        print(f"  {fault['operations'][0]}: {fault['message']!a}")
    held = 1 - len(broken) / len(tried)
    print(f"{len(trusted)} trusted, {len(tried)} of them at operations that gave the second run a 2xx")
    print(f"{len(broken)} broke, so {held:.2%} held: goal {'met' if held >= GOAL else 'NOT MET'}")
    return held >= GOAL
