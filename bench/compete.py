"""Measures Unrest against Schemathesis from outside both, and judges the figures against the targets.

Every run is saved. With `--tool` or `--resume`, saved runs stand in for those that are not made.
"""

import argparse
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.rig import races
from bench.rig.contrast import LEGEND, Contrast, figure
from bench.rig.daemon import SHOP_HEADERS, shop
from bench.rig.duel import Duel
from bench.rig.network import enter_closed_network
from bench.rig.nginx import install_nginx
from bench.rig.progress_plot import progress_svg
from bench.rig.real_servers import SERVERS, fresh_server, install_servers
from bench.rig.scoreboard import judge, print_figures, print_misses
from bench.rig.targets import Verdict, at_least, at_most, markdown, print_verdicts, share
from bench.rig.testers import PEER, TOOLS, UNREST, Settings, Tester, watched
from bench.rig.trial import SUMMARY, run_trial
from bench.rig.workspace import (
    RESULTS,
    BenchError,
    SkippedError,
    add_binary_option,
    fresh_results,
    print_table,
    public_documents,
    read_json,
    write_json,
)

FOLDER = RESULTS / "compete"
FIGURES = "figures.json"
OVERRUN_SECONDS = 30  # To start, clean up and report. Nothing that is sent after the budget counts.
SHORT_SECONDS = 5  # The longest run against a server that answers at once.
LARGE_DOCUMENT = "vendors/Deployed/stripe.yaml"


@dataclass(frozen=True)
class Contest:
    testers: dict[str, Tester]  # Those that may run.
    servers: list[str]
    seeds: int
    seconds: int
    workers: int
    resume: bool

    def each_seed(self, seconds: int, workers: int | None = None) -> list[Settings]:
        return [Settings(seconds, seed, workers or self.workers) for seed in range(1, self.seeds + 1)]

    def saved(
        self, where: str, tool: str, settings: Settings, file: str, make: Callable[[Path], object]
    ) -> Path:
        """The file of a run, which is made first unless a saved one may stand in."""
        path = FOLDER / where / settings.folder_name(tool) / file
        chosen = (PEER if tool == "wrk" else tool) in self.testers
        if chosen and not (self.resume and path.exists()):
            print(f"{where}, {tool}, seed {settings.seed}")
            make(fresh_results(FOLDER.name, where, path.parent.name))
        if not path.exists():
            raise BenchError(f"{'the run failed' if chosen else 'there is no saved run'} in {path.parent}")
        return path

    def figures(
        self, where: str, tool: str, settings: Settings, measure: Callable[[str, Settings, Path], object]
    ) -> dict[str, float]:
        def make(folder: Path) -> None:
            write_json(folder / FIGURES, measure(tool, settings, folder))

        return dict(read_json(self.saved(where, tool, settings, FIGURES, make)))


def _duel(contest: Contest, server: str) -> Duel:
    def make(tool: str, settings: Settings, folder: Path) -> None:
        with fresh_server(SERVERS[server], folder) as target:
            run_trial(contest.testers[tool], target, settings, OVERRUN_SECONDS)

    folders: dict[str, list[Path]] = {tool: [] for tool in TOOLS}
    for settings in contest.each_seed(contest.seconds):
        for tool in TOOLS:  # In turns, so that a slow spell of the machine falls on both.
            summary = contest.saved(server, tool, settings, SUMMARY, partial(make, tool, settings))
            folders[tool].append(summary.parent)
    return Duel.load(server, folders[UNREST], folders[PEER])


def servers(contest: Contest) -> list[Verdict]:
    duels = [_duel(contest, server) for server in contest.servers]
    if not duels:
        raise SkippedError("no server can run")
    tuned_on = [duel for duel in duels if not SERVERS[duel.server].held_out]
    for duel in duels:
        print_misses(duel)
    print("\n" + "; ".join(sorted({trial.version for duel in duels for trial in duel.ours + duel.theirs})))
    for duel in tuned_on:
        print_figures(duel.server, [duel])
    if len(tuned_on) > 1:
        print_figures("In total", tuned_on)
    for duel in duels:
        if SERVERS[duel.server].held_out:
            print_figures(f"{duel.server}, held out and in no total", [duel])
            print_verdicts(judge([duel]))
            (FOLDER / f"targets-{duel.server}.md").write_text(markdown(judge([duel])))
    (FOLDER / "progress.svg").write_text(progress_svg(duels))
    print(f"Plots: {FOLDER / 'progress.svg'}")
    return judge(tuned_on) if tuned_on else []


def errors(contest: Contest) -> list[Verdict]:
    """On the demo API without its faults: of a real server, nobody knows which errors are false."""

    def measure(tool: str, settings: Settings, folder: Path) -> dict[str, int]:
        command = contest.testers[tool].command
        with shop(Path(command[0])) as url:
            flags = [f"{url}/openapi.json", *(f"-H{name}: {value}" for name, value in SHOP_HEADERS.items())]
            with watched([*command, *flags, *settings.flags()], folder) as run:
                if run.status_within(settings.seconds + OVERRUN_SECONDS) not in (0, 1):
                    raise BenchError(f"the run failed in {folder}")
        report = read_json(folder / "report.json")
        false = sum(fault["severity"] == "error" for fault in report["faults"])
        return {"errors": false, "requests": report["requests"]}

    seeds = contest.each_seed(min(contest.seconds, SHORT_SECONDS))
    runs = [contest.figures("errors", UNREST, settings, measure) for settings in seeds]
    false, requests = (sum(run[name] for run in runs) for name in ("errors", "requests"))
    found = f"{figure(false)} in {figure(requests)} requests"
    return [Verdict("False errors on the correct demo API", "none", [found], false == 0)]


def speed(contest: Contest) -> list[Verdict]:
    """Each program counts with the number of workers that suits it, since threads can slow Python down."""

    def measure(tool: str, settings: Settings, folder: Path) -> dict[str, float]:
        if tool == "wrk":
            return {"rate": races.wrk_rate(settings, folder)}
        return {"rate": races.tester_rate(contest.testers[tool], settings, folder)}

    counts = sorted({1, contest.workers})
    rates: dict[str, dict[int, list[float]]] = {tool: {n: [] for n in counts} for tool in (*TOOLS, "wrk")}
    for workers in counts:
        for settings in contest.each_seed(min(contest.seconds, SHORT_SECONDS), workers):
            for tool, runs in rates.items():
                runs[workers].append(contest.figures("speed", tool, settings, measure)["rate"])
    print_table(
        ("Requests a second, by workers", *map(str, counts)),
        ([tool, *(figure(statistics.median(runs[n])) for n in counts)] for tool, runs in rates.items()),
    )
    ours, theirs, wrk = (max(runs.values(), key=statistics.median) for runs in rates.values())
    return [
        at_least(100, "Judged requests a second", Contrast(ours, theirs)),
        share(0.2, "Judged requests a second, of wrk's", statistics.median(ours), statistics.median(wrk)),
    ]


def start(contest: Contest) -> list[Verdict]:
    document = public_documents() / LARGE_DOCUMENT

    def measure(tool: str, settings: Settings, folder: Path) -> dict[str, float]:
        return races.start_cost(contest.testers[tool], document, settings, folder)

    seeds = contest.each_seed(races.START_SECONDS)
    costs = [[contest.figures("start", tool, settings, measure) for tool in TOOLS] for settings in seeds]

    def contrast(name: str) -> Contrast:
        return Contrast([ours[name] for ours, _ in costs], [theirs[name] for _, theirs in costs])

    return [
        at_most(0.1, "Seconds to the first request on Stripe's document", contrast("seconds")),
        at_most(0.25, f"Peak MB until {races.SETTLE_SECONDS} s after that request", contrast("megabytes")),
    ]


PARTS = {part.__name__: part for part in (servers, errors, speed, start)}


def _parse(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--servers", nargs="+", choices=SERVERS, default=list(SERVERS))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--max-time", type=int, default=30, metavar="SECONDS", help="of a run on a server")
    parser.add_argument("--workers", type=int, default=4)
    parser.add_argument("--tool", choices=TOOLS, help="run only this one; wrk goes with Schemathesis")
    parser.add_argument("--resume", action="store_true", help="make only the runs that are not saved")
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}; choose from {', '.join(PARTS)}")
    if min(options.seeds, options.max_time, options.workers) < 1:
        parser.error("--seeds, --max-time and --workers must be at least 1")
    return options


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    options = _parse(parser, arguments)
    parts = options.parts or list(PARTS)
    testers = {tool: Tester.find(tool, options.binary) for tool in TOOLS if options.tool in (tool, None)}
    ready = install_servers(options.servers if "servers" in parts else [])
    if {"speed", "start"} & set(parts):
        install_nginx()
        races.install_wrk()
    enter_closed_network()
    contest = Contest(testers, ready, options.seeds, options.max_time, options.workers, options.resume)
    verdicts = []
    for name in parts:
        try:
            verdicts += PARTS[name](contest)
        except SkippedError as reason:
            print(f"{name} skipped: {reason}")
    if verdicts:
        (FOLDER / "targets.md").write_text(markdown(verdicts))
        print(f"\n{markdown(verdicts)}\n{LEGEND}\n")
        print_verdicts(verdicts)
    return all(verdict.met for verdict in verdicts)
