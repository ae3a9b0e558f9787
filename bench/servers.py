"""Runs a tester against fresh real servers and counts, at a proxy, the operations that gave a 2xx or a 5xx.

Arguments after `--` go to the tester.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from bench.rig.curl_replay import replay_faults
from bench.rig.network import enter_closed_network
from bench.rig.reach import Reach
from bench.rig.real_servers import SERVERS, Target, fresh_server
from bench.rig.workspace import (
    SkippedError,
    add_binary_option,
    fresh_results,
    run_logged,
    split_arguments,
    unrest_binary,
)

TOOLS = ("unrest", "schemathesis")
OVERRUN_SECONDS = 300  # Time to shrink, clean up and report, after which a tool counts as hung.


def _tool_command(options: argparse.Namespace) -> list[str]:
    if options.tool == "unrest":
        binary = str(unrest_binary(options.binary))
        return [binary, "fuzz", "--writes", "all", "--store", "none", "--report", "json=report.json"]
    # The settings of its maintainer's guide to benchmarking.
    return [
        str(Path(sys.executable).with_name("schemathesis")),
        *("run", "--continue-on-failure", "--no-shrink", "--suppress-health-check", "all"),
        *("--report-wfc-path", "report.json"),
    ]


def _run_tool(command: list[str], results: Path, budget_seconds: int) -> bool:
    """Both tools exit with 1 when they have found faults, and higher when they could not test."""
    began = time.monotonic()
    status = run_logged(command, results / "output.txt", budget_seconds + OVERRUN_SECONDS)
    ending = "killed" if status is None else f"exit status {status}"
    print(f"  {ending} after {time.monotonic() - began:.0f} s; see {results}")
    return status in (0, 1)


def _measure(name: str, tool: list[str], options: argparse.Namespace) -> bool:
    seconds, seed, workers = options.max_time, options.seed, options.workers
    results = fresh_results("servers", name, f"{options.tool}-{seconds}s-seed{seed}")
    budget = ["--max-time", str(seconds), "--seed", str(seed), "--workers", str(workers)]
    print(f"{name}, {options.tool}:")
    with fresh_server(SERVERS[name], results) as target:
        passed = _run_tool([*tool, *target.flags(), *budget, *options.extra], results, seconds)
        reach = Reach.from_log(target.log, target.operations, seconds, seed, workers)
        reach.save(results)
        print(f"  {reach}")
        if options.replay and passed:
            passed = replay_faults(results / "report.json", target.environment())
    return passed


def _shell(command: str, target: Target) -> bool:
    environment = target.environment() | {"LOG": str(target.log), "DATA": str(target.data)}
    return subprocess.call(["bash", "-c", command], env=environment) == 0


def _parse(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    parser.add_argument("servers", nargs="+", choices=[*SERVERS, "all"])
    parser.add_argument("--tool", choices=TOOLS, default="unrest")
    parser.add_argument("--max-time", type=int, default=120, metavar="SECONDS")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=4)
    parser.add_argument("--replay", action="store_true", help="paste each fault's curl line afterwards")
    parser.add_argument(
        "--shell",
        metavar="COMMAND",
        help="run this, and no tester, with $URL, $SPEC, $AUTH (a whole header line), the UNREST_ secret"
        " of the curl lines, $LOG (the proxy's) and $DATA (the server's folder)",
    )
    add_binary_option(parser)
    own, extra = split_arguments(arguments)
    options = parser.parse_args(own, argparse.Namespace(extra=extra))
    if options.replay and (options.tool != "unrest" or options.shell):
        parser.error("--replay needs a run of Unrest")
    return options


def _install(names: list[str]) -> list[str]:
    ready = []
    for name in names:
        try:
            SERVERS[name].document_file()
        except SkippedError as reason:
            print(f"{name} skipped: {reason}")
        else:
            SERVERS[name].install()
            ready.append(name)
    return ready


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    options = _parse(parser, arguments)
    names = _install(list(SERVERS) if "all" in options.servers else options.servers)
    tool = _tool_command(options) if names and not options.shell else []
    enter_closed_network()
    passed = True
    for name in names:
        if options.shell:
            with fresh_server(SERVERS[name], fresh_results("servers", name, "shell")) as target:
                passed &= _shell(options.shell, target)
        else:
            passed &= _measure(name, tool, options)
    return passed
