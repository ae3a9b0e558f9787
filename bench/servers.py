"""Runs a tester against fresh real servers and counts, at a proxy, the operations that gave a 2xx or a 5xx.

Arguments after `--` go to the tester.
"""

import argparse
import subprocess

from bench.rig.curl_replay import replay_faults
from bench.rig.network import enter_closed_network
from bench.rig.real_servers import SERVERS, Target, fresh_server, install_servers
from bench.rig.testers import TOOLS, Settings, Tester
from bench.rig.trial import run_trial
from bench.rig.workspace import add_binary_option, fresh_results, split_arguments

OVERRUN_SECONDS = 300  # Time to shrink, clean up and report, after which a tool counts as hung.


def _measure(name: str, tester: Tester, options: argparse.Namespace) -> bool:
    settings = Settings(options.max_time, options.seed, options.workers)
    results = fresh_results("servers", name, settings.folder_name(tester.name))
    print(f"{name}, {tester.name}:")
    with fresh_server(SERVERS[name], results) as target:
        passed = run_trial(tester, target, settings, OVERRUN_SECONDS, options.extra)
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


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    options = _parse(parser, arguments)
    tuned_on = [name for name, server in SERVERS.items() if not server.held_out]
    names = install_servers(tuned_on if "all" in options.servers else options.servers)
    tester = Tester.find(options.tool, options.binary) if names and not options.shell else None
    enter_closed_network()
    passed = True
    for name in names:
        if tester:
            passed &= _measure(name, tester, options)
        else:
            with fresh_server(SERVERS[name], fresh_results("servers", name, "shell")) as target:
                passed &= _shell(options.shell, target)
    return passed
