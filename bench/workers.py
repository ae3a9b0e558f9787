"""Three workers on one PostgreSQL watch many APIs. One is killed, one is cut off, and the database crashes.

Shortly before each of these, some of the APIs break. Each must give exactly one alert. It takes root.
"""

import argparse
import os
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from bench.rig.cluster import API_HOST, STORE_URL, Machine, Postgres, lay_networks, machine, postgres
from bench.rig.network import enter_closed_network
from bench.rig.small_apis import DOCUMENT, FIRST_PORT, WEBHOOK_PORT, SmallApis
from bench.rig.workspace import (
    BenchError,
    add_binary_option,
    fresh_results,
    run_checks,
    unrest_binary,
    wait_for,
    write_json,
)

BOTS_AN_API = 5
SECONDS_BETWEEN_REQUESTS = 2
MOST_TAKEOVER_SECONDS = 30
STEADY_SECONDS = 30
WAVES = 4  # Of APIs that break. The last one never does.


def write_configuration(folder: Path, count: int) -> Path:
    write_json(folder / "openapi.json", DOCUMENT)
    rate = f"{60 // SECONDS_BETWEEN_REQUESTS}/m"
    apis = {
        f"api{api}": {
            "spec": "openapi.json",
            "url": f"http://{API_HOST}:{FIRST_PORT + api}",
            "rate_limit": rate,
        }
        for api in range(count)
    }
    alerts = [{"webhook": f"http://{API_HOST}:{WEBHOOK_PORT}/hook"}]
    write_json(folder / "unrest.yaml", {"store": STORE_URL, "apis": apis, "alerts": alerts})
    return folder / "unrest.yaml"


def usage_of(root: int) -> tuple[float, float]:
    """The seconds of CPU and the megabytes of a process and all below it. Shared pages count once."""
    try:
        fields = Path(f"/proc/{root}/stat").read_text().rpartition(")")[2].split()
        memory = Path(f"/proc/{root}/smaps_rollup").read_text().partition("Pss:")[2].split()[0]
        children = Path(f"/proc/{root}/task/{root}/children").read_text().split()
    except (OSError, IndexError):
        return 0, 0  # It has just ended.
    parts = [usage_of(int(child)) for child in children]
    parts.append((sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK"), int(memory) / 1000))
    return sum(part[0] for part in parts), sum(part[1] for part in parts)


@dataclass
class Trial:
    count: int
    apis: SmallApis
    store: Postgres
    command: list[str]
    results: Path
    stack: ExitStack

    def __post_init__(self) -> None:
        self.machines: list[Machine] = []

    def add_machine(self) -> None:
        number = len(self.machines) + 1
        log = self.results / f"worker{number}.log"
        self.machines.append(self.stack.enter_context(machine(number, self.command, log)))

    def holders(self) -> Counter[str]:
        rows = self.store.rows("""
            SELECT host FROM bots JOIN workers ON workers.id = worker
            WHERE state IN ('running', 'waiting') AND expires > extract(epoch FROM now()) * 1000000""")
        return Counter(host for (host,) in rows)

    def all_run(self, without: Machine | None = None) -> bool:
        holders = self.holders()
        return holders.total() == self.count * BOTS_AN_API and (not without or without.name not in holders)

    def settle(self, workers: int) -> None:
        def is_even() -> bool:
            shares = self.holders().values()
            total = self.count * BOTS_AN_API
            return sum(shares) == total and len(shares) == workers and min(shares) >= total / workers / 2

        wait_for(f"{workers} workers to share the bots", is_even, 300, pause=2)

    def break_wave(self, wave: int) -> None:
        """The mishap that follows meets faults at every stage on their way to an alert."""
        apis = range(wave, self.count, WAVES)
        for api in apis:
            self.apis.broken.add(api)
            time.sleep(10 * SECONDS_BETWEEN_REQUESTS / len(apis))

    def await_requests(self, since: float, without: Machine | None = None) -> None:
        def is_watched(api: int) -> bool:
            moment, sender = (self.apis.requests[api] or [(0.0, "")])[-1]
            return moment > since and (not without or sender != without.address)

        wait_for("requests to every API", lambda: all(map(is_watched, range(self.count))), 180)

    def takeover(self, lost: Machine, since: float) -> float:
        wait_for("the bots to run elsewhere", lambda: self.all_run(without=lost), 180, pause=1)
        self.await_requests(since, without=lost)
        seconds = time.monotonic() - since
        if seconds > MOST_TAKEOVER_SECONDS:
            raise BenchError(f"its bots ran elsewhere only after {seconds:.1f} s")
        return seconds

    def start(self) -> str:
        since = time.monotonic()
        for _ in range(3):
            self.add_machine()
        wait_for("the tables", lambda: self.store.rows("SELECT 1 FROM pg_tables WHERE tablename = 'bots'"))
        self.settle(3)
        self.await_requests(since)
        return f"{sorted(self.holders().values())} bots after {time.monotonic() - since:.0f} s"

    def steady(self) -> str:
        server = int((self.store.folder / "data/postmaster.pid").read_text().split()[0])
        groups = {"workers": [each.process.pid for each in self.machines], "PostgreSQL": [server]}
        time.sleep(STEADY_SECONDS / 2)
        before = {pid: usage_of(pid)[0] for pids in groups.values() for pid in pids}
        since = time.monotonic()
        time.sleep(STEADY_SECONDS)
        seconds = time.monotonic() - since
        sent = sum(moment > since for requests in self.apis.requests.values() for moment, _ in requests[:])
        connections = self.store.rows(
            "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'unrest'"
        )
        parts = [f"{sent / seconds:.0f} requests a second", f"{connections[0][0]} connections"]
        for name, pids in groups.items():
            usages = {pid: usage_of(pid) for pid in pids}
            cores = sum(usages[pid][0] - before[pid] for pid in pids) / seconds
            parts.append(f"{name} {cores:.2f} cores and {sum(usage[1] for usage in usages.values()):.0f} MB")
        return "; ".join(parts)

    def kill(self) -> str:
        self.break_wave(0)
        lost = self.machines[0]
        held, since = self.holders()[lost.name], time.monotonic()
        lost.process.kill()
        try:
            return f"its {held} bots ran elsewhere after {self.takeover(lost, since):.1f} s"
        finally:
            self.add_machine()
            self.settle(3)

    def cut_off(self) -> str:
        self.break_wave(1)
        lost = self.machines[1]
        held, since = self.holders()[lost.name], time.monotonic()
        lost.plug("store", False)
        try:
            seconds = self.takeover(lost, since)
            time.sleep(5 * SECONDS_BETWEEN_REQUESTS)
            last = since
            for api, requests in self.apis.requests.items():
                own = [moment for moment, sender in requests[:] if sender == lost.address and moment > since]
                others = [
                    moment for moment, sender in requests[:] if sender != lost.address and moment > since
                ]
                if own and others[0] < own[-1]:
                    raise BenchError(f"it sent to api{api} after another worker had taken that over")
                last = max([last, *own])
        finally:
            lost.plug("store", True)
            self.settle(3)
        return (
            f"it was silent after {last - since:.1f} s; its {held} bots ran elsewhere after {seconds:.1f} s"
        )

    def crash(self) -> str:
        self.break_wave(2)
        committed = """
            SELECT api, number::text, md5(content) FROM segments
            UNION ALL SELECT api, 'fault', md5(id) FROM faults"""
        before = {tuple(row) for row in self.store.rows(committed)}
        since = time.monotonic()
        self.store.control("restart", "--mode=immediate")
        away = time.monotonic() - since
        if lost := before - {tuple(row) for row in self.store.rows(committed)}:
            raise BenchError(f"{len(lost)} rows were lost")
        self.await_requests(since + away)
        wait_for("all bots to run", self.all_run, 180, pause=1)
        back = time.monotonic() - since
        return f"away for {away:.1f} s; all {len(before)} rows kept; every bot worked after {back:.1f} s"

    def alerts(self) -> str:
        expected = Counter((f"api{api}", "fault.opened") for api in self.apis.broken)

        def received() -> Counter[tuple[str, str]]:
            return Counter((alert["api"], alert["event"]) for alert in self.apis.alerts[:])

        try:
            wait_for("an alert from each broken API", lambda: not expected - received(), 180)
            wait_for("empty outboxes", lambda: not self.store.rows("SELECT 1 FROM letters"), pause=2)
            time.sleep(STEADY_SECONDS / 2)
        finally:
            write_json(self.results / "alerts.json", self.apis.alerts)
        if extra := received() - expected:
            raise BenchError(f"these alerts were doubled or false: {dict(extra)}")
        return f"{len(expected)} broken APIs gave one each, and the others none"

    def counts(self) -> str:
        """No request is counted twice. Those that a lost worker had not committed are not counted."""
        rows = self.store.rows("""
            SELECT api, exchanges, (SELECT sum(requests) FROM totals WHERE totals.api = journals.api)
            FROM journals""")
        stored = 0
        for name, exchanges, counted in rows:
            received = len(self.apis.requests[int(name.removeprefix("api"))])
            if not int(counted) <= int(exchanges) or int(counted) > received:
                raise BenchError(f"{name} got {received} requests, and {counted} of {exchanges} were counted")
            stored += int(exchanges)
        size = self.store.rows("SELECT pg_total_relation_size('segments')")[0][0]
        received = sum(map(len, self.apis.requests.values()))
        return f"the journal has {stored} of {received} requests, at {int(size) // stored} bytes each"


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("--apis", type=int, default=100, help="how many (default: 100)")
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    binary, results = unrest_binary(options.binary), fresh_results("workers")
    enter_closed_network()
    with ExitStack() as stack:
        lay_networks()
        # A worker that was lost keeps its connections for a few seconds.
        store = stack.enter_context(
            postgres(options.apis * BOTS_AN_API * 3 // 2 + 30, results / "postgres.log")
        )
        command = [str(binary), "monitor", str(write_configuration(results, options.apis))]
        trial = Trial(options.apis, SmallApis(API_HOST, options.apis), store, command, results, stack)
        stages = ("steady", "kill", "cut_off", "crash", "alerts", "counts")
        return run_checks({"start": trial.start}) and run_checks(
            {name: getattr(trial, name) for name in stages}
        )
