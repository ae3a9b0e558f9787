"""Finds faults on a real server, and has `unrest replay` try them on a fresh one.

Arguments after `--` go to `unrest fuzz`.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from bench.rig.network import enter_closed_network
from bench.rig.real_servers import SERVERS, fresh_server
from bench.rig.workspace import (
    BenchError,
    add_binary_option,
    fresh_results,
    read_json,
    run_logged,
    split_arguments,
    unrest_binary,
)

MIN_SHOWN_SHARE = 0.95
OVERRUN_SECONDS = 300
REPLAY_SECONDS = 1800
SHOWN_CHARACTERS = 400

_RESULT = re.compile(r"^(fixed|failing|flaky|could not be tried) .*  \w+, ([0-9a-f]{8}).*\n(?:  (.*))?", re.M)


def _run(command: list[str], results: Path, seconds: int, highest_status: int) -> None:
    log = results / f"{command[1]}.txt"
    status = run_logged(command, log, seconds)
    if status is None or not 0 <= status <= highest_status:
        raise BenchError(f"{command[1]} {'hung' if status is None else f'ended with {status}'}; see {log}")


def _judge(results: Path) -> bool:
    faults = read_json(results / "report.json")["faults"]
    said = {found[2]: found for found in _RESULT.finditer((results / "replay.txt").read_text())}
    if not faults or set(said) != {fault["id"] for fault in faults}:
        raise BenchError(f"the replay did not answer for the run's {len(faults)} faults; see {results}")
    for fault in faults:
        result, _, why = said[fault["id"]].groups("")
        if result != "failing":
            line = f"{result}: {fault['id']} {fault['check']} {fault['operations'][0]}\n    {why}"
            print(f"  {line[:SHOWN_CHARACTERS]}")
    counts = Counter(found[1] for found in said.values())
    shown = counts["failing"] + counts["flaky"]
    print(f"  {', '.join(f'{count} {result}' for result, count in counts.most_common())}")
    print(f"  {shown} of {len(faults)} faults showed again ({shown / len(faults):.1%}); see {results}")
    return shown / len(faults) >= MIN_SHOWN_SHARE


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("server", nargs="?", choices=SERVERS, default="gitea")
    parser.add_argument("--max-time", type=int, default=120, metavar="SECONDS")
    parser.add_argument("--seed", type=int, default=1)
    add_binary_option(parser)
    own, extra = split_arguments(arguments)
    options = parser.parse_args(own)
    binary, server = str(unrest_binary(options.binary)), SERVERS[options.server]
    server.install()
    enter_closed_network()
    results = fresh_results("replay", options.server)
    store = ["--store", str(results / "unrest.db")]
    with fresh_server(server, fresh_results("replay", options.server, "first")) as target:
        fuzz = [binary, "fuzz", *target.flags(), *store, "--writes", "all", "--report", "json=report.json"]
        fuzz += ["--max-time", str(options.max_time), "--seed", str(options.seed), *extra]
        _run(fuzz, results, options.max_time + OVERRUN_SECONDS, highest_status=1)
    with fresh_server(server, fresh_results("replay", options.server, "second")) as target:
        _run([binary, "replay", *store, *target.header_flags()], results, REPLAY_SECONDS, highest_status=2)
    return _judge(results)
