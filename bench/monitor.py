"""Measures `unrest monitor` on the bundled API.

chaos: bots and controller are killed or frozen at random. soak: many APIs at full speed, and then idle.
alert: a silent bug is switched on and off. rate: three testers share a limit.
channels: promtool reads the metrics, and aiosmtpd receives the mail.
"""

import argparse
import bisect
import email
import email.policy
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import Any

from bench.rig.daemon import (
    SHOP_HEADERS,
    Monitor,
    call,
    cpu_seconds_of,
    megabytes_of,
    shop,
    time_until,
    webhook,
)
from bench.rig.documents import parse_document
from bench.rig.network import enter_closed_network
from bench.rig.packages import from_debian
from bench.rig.proxy import counting_proxy
from bench.rig.real_servers import PROXY_ORIGIN, PROXY_PORT
from bench.rig.routes import Routes
from bench.rig.workspace import (
    BenchError,
    add_binary_option,
    fresh_results,
    output_of,
    read_json_lines,
    unrest_binary,
    write_json,
)

LONGEST_RETURN = 5
MEGABYTES_AN_API = 12  # Mostly its samples. SQLite's log may take four times as much.
LONGEST_SOAK = 15 * 60
MOST_MEGABYTES = 100
MOST_GROWTH = 1.15  # from the second quarter's peak to the last's
JOURNAL_MEGABYTES = 50
IDLE_SECONDS = 30
LONGEST_ALERT = 60
QUIET_SECONDS = 20
SMTP_PORT = 2525
THREE_TESTERS = [{"name": "steady"}, {"name": "rough", "mode": "negative"}, {"name": "both", "mode": "all"}]


def _api(url: str, **settings: object) -> dict[str, object]:
    return {"spec": f"{url}/openapi.json", "headers": SHOP_HEADERS, "writes": "own", **settings}


def _when(seconds: float | None) -> str:
    return "never" if seconds is None else f"after {seconds:.0f} s"


def _contents(url: str) -> dict[str, Any]:
    found = {path: json.loads(call(f"{url}/{path}?limit=99")) for path in ("authors", "books", "orders")}
    return found | {
        f"reviews of {book['id']}": json.loads(call(f"{url}/books/{book['id']}/reviews"))
        for book in found["books"]["items"]
    }


def _running(monitor: Monitor) -> dict[str, int]:
    alive = set(monitor.bot_processes())
    rows = monitor.query("SELECT api || '/' || name, pid FROM bots WHERE state = 'running'")
    return {name: pid for name, pid in rows if (name, pid) in alive}


def _strike(monitor: Monitor, chance: random.Random, bots: dict[str, int]) -> tuple[str, set[int]]:
    """Says what it did, and which processes must now be replaced."""
    (blow,) = chance.choices(
        ["kill a bot", "freeze a bot", "kill the controller", "freeze the controller"], [9, 7, 3, 1]
    )
    if blow == "kill the controller":
        monitor.kill_and_restart(chance.uniform(0, 0.5))
        return blow, set(bots.values())
    if blow == "freeze the controller":
        monitor.process.send_signal(signal.SIGSTOP)
        time.sleep(chance.choice([0.5, 2, 4, 17]))  # The last outlasts its lease.
        monitor.process.send_signal(signal.SIGCONT)
        return blow, set()
    victim = chance.choice(sorted(bots.items()))[1]
    os.kill(victim, signal.SIGKILL if blow == "kill a bot" else signal.SIGSTOP)
    return blow, {victim}


def chaos(options: argparse.Namespace, folder: Path) -> bool:
    chance = random.Random(options.seed)
    with shop(options.binary) as url:
        before = _contents(url)
        # Only a late valid_refused is told twice, so without it each record is one request.
        api = _api(url, rate_limit="200/s", bots=THREE_TESTERS, exclude_checks=["valid_refused"])
        with Monitor(options.binary, folder, {"apis": {"shop": api}}) as monitor:

            def are_back(without: set[int]) -> bool:
                bots = _running(monitor)
                return len(bots) == len(THREE_TESTERS) + 4 and without.isdisjoint(bots.values())

            returns: dict[str, list[float]] = defaultdict(list)
            doubles = 0
            for _ in range(options.blows):
                time.sleep(chance.uniform(0, 0.6))
                if time_until(lambda: are_back(set()), 60) is None:
                    raise BenchError(f"the bots are not running; see {folder}")
                blow, doomed = _strike(monitor, chance, _running(monitor))
                seconds = time_until(lambda doomed=doomed: are_back(doomed), 60)  # type: ignore[misc]
                returns[blow].append(60 if seconds is None else seconds)
                names = [name for name, _ in monitor.bot_processes()]
                doubles += len(names) - len(set(names))
            status = monitor.stop()
            (summary,) = monitor.status()["apis"]
            segments = monitor.query("SELECT producer, first_exchange, exchanges FROM segments ORDER BY 1, 2")
            orphans = len(monitor.bot_processes())
        after = _contents(url)
    write_json(folder / "before.json", before)
    write_json(folder / "after.json", after)
    unchanged = after == before

    stored = sum(size for _, _, size in segments)
    gaps = sum(a[0] == b[0] and a[1] + a[2] != b[1] for a, b in pairwise(segments))
    for blow, times in sorted(returns.items()):
        print(f"{blow}: {len(times)} times, all running again within {max(times):.1f} s")
    print(f"{stored:,} exchanges stored, {summary['requests']:,} counted, {gaps} gaps in the numbers")
    print(
        f"{doubles} doubles, {orphans} orphans, exit status {status}, {summary['ledger_entries']} to delete"
    )
    faults = summary["errors"] + summary["warnings"]
    print(f"the API is {'as it was' if unchanged else 'CHANGED'}; {faults} faults")
    prompt = max(map(max, returns.values())) <= LONGEST_RETURN
    flaws = gaps + doubles + orphans + status + summary["ledger_entries"]
    return bool(prompt and unchanged and stored == summary["requests"] and flaws == 0)


def _store_megabytes(monitor: Monitor) -> float:
    return sum(file.stat().st_size for file in monitor.store.parent.glob("*.db*")) / 1e6


def _idle_share(monitor: Monitor, names: list[str]) -> float:
    monitor.command("bot", "pause", *names)
    time.sleep(IDLE_SECONDS + 15)  # The last samples are saved within so long.
    pids = [monitor.process.pid, *(pid for _, pid in monitor.bot_processes())]
    before = sum(map(cpu_seconds_of, pids))
    time.sleep(IDLE_SECONDS)
    return (sum(map(cpu_seconds_of, pids)) - before) / IDLE_SECONDS


def soak(options: argparse.Namespace, folder: Path) -> bool:
    with ExitStack() as stack:
        hook, alerts = stack.enter_context(webhook())
        apis = {
            f"shop{number}": _api(
                stack.enter_context(shop(options.binary)), rate_limit="none", bots=[{"mode": "all"}]
            )
            for number in range(options.apis)
        }
        config = {
            "apis": apis,
            "retention": {"max_size": f"{JOURNAL_MEGABYTES}MB"},
            "alerts": [{"webhook": hook}],
        }
        start = time.monotonic()
        monitor = stack.enter_context(Monitor(options.binary, folder, config))
        memory: dict[str, list[float]] = defaultdict(list)
        tests, journal, file = 0, 0.0, 0.0
        while tests < options.tests and time.monotonic() - start < 2 * LONGEST_SOAK:
            time.sleep(3)
            for name, pid in monitor.bot_processes():
                memory[name].append(megabytes_of(pid))
            ((tests, kept),) = monitor.query(
                "SELECT total(tests), (SELECT total(bytes) FROM journals) FROM cells"
                " WHERE strategy NOT IN ('cleanup', 'canary', 'login')"
            )
            journal, file = max(journal, kept / 1e6), max(file, _store_megabytes(monitor))
        seconds = time.monotonic() - start
        idle = _idle_share(monitor, list(apis))
        status = monitor.status()
        monitor.stop()

    print(f"{len(apis)} APIs got {tests:,.0f} tests in {seconds:.0f} s, besides cleaning up")
    flat = True
    for kind in ("tester", "miner", "coverage", "reporter", "collector"):
        series = [sizes for name, sizes in memory.items() if name.endswith(kind)]
        early = max(max(sizes[len(sizes) // 4 : len(sizes) // 2 + 1]) for sizes in series)
        late = max(max(sizes[-1 - len(sizes) // 4 :]) for sizes in series)
        print(f"{kind}: at most {early:.0f} MB in the second quarter, {late:.0f} MB in the last")
        flat = flat and late <= early * MOST_GROWTH and max(map(max, series)) < MOST_MEGABYTES
    faults = sum(api["errors"] + api["warnings"] for api in status["apis"])
    restarts = sum(bot["restarts"] for bot in status["bots"])
    print(f"exchanges took {journal:.0f} MB of {JOURNAL_MEGABYTES} at most, and the files {file:.0f} MB")
    print(f"{faults} open faults, {len(alerts)} alerts, {restarts} restarts")
    print(f"idle, its {len(memory) + 1} processes use {idle:.2%} of a core")
    bounded = journal <= JOURNAL_MEGABYTES * 1.25 and file <= journal + MEGABYTES_AN_API * (len(apis) + 4)
    return (
        tests >= options.tests and seconds < LONGEST_SOAK and flat and bounded and idle < 0.01 and not alerts
    )


def alert(options: argparse.Namespace, folder: Path) -> bool:
    with shop(options.binary) as url, webhook() as (hook, alerts):
        config = {"apis": {"shop": _api(url, rate_limit=options.rate)}, "alerts": [{"webhook": hook}]}
        with Monitor(options.binary, folder, config) as monitor:
            time.sleep(options.learn)
            ((trusted,),) = monitor.query("SELECT count(*) FROM oracles WHERE state = 'trusted'")
            print(
                f"after {options.learn} s at {options.rate}: {trusted} oracles trusted, {len(alerts)} alerts"
            )
            good = not alerts
            for bug in options.bugs.split(","):
                alerts.clear()
                call(f"{url}/_demo/faults/{bug}", "PUT")
                opened = time_until(lambda: alerts, 2 * LONGEST_ALERT)
                time.sleep(QUIET_SECONDS if alerts else 0)
                call(f"{url}/_demo/faults/{bug}", "DELETE")
                fixed = (
                    time_until(lambda: alerts[-1]["event"] == "fault.fixed", 3 * LONGEST_ALERT)
                    if alerts
                    else None
                )
                time.sleep(QUIET_SECONDS / 2)
                events = Counter(alert["event"] for alert in alerts)
                print(f"{bug}: alert {_when(opened)}, recovery {_when(fixed)}; {dict(events)}")
                good = (
                    good
                    and events == {"fault.opened": 1, "fault.fixed": 1}
                    and (opened or 0) <= LONGEST_ALERT
                )
            monitor.stop()
    return good


def rate(options: argparse.Namespace, folder: Path) -> bool:
    good = True
    for limit in (5, 20, 100):
        log = folder / f"requests-{limit}.jsonl"
        (folder / str(limit)).mkdir()
        with shop(options.binary) as url:
            routes = Routes(parse_document(call(f"{url}/openapi.json")), "")
            api = _api(PROXY_ORIGIN, rate_limit=f"{limit}/s", bots=THREE_TESTERS)
            with (
                counting_proxy(PROXY_PORT, int(url.rpartition(":")[2]), routes, log),
                Monitor(options.binary, folder / str(limit), {"apis": {"shop": api}}) as monitor,
            ):
                time.sleep(QUIET_SECONDS)
                monitor.stop()
        times = sorted(line["at"] for line in read_json_lines(log))
        peak = max(bisect.bisect_left(times, moment + 1) - index for index, moment in enumerate(times))
        print(f"limit {limit}/s: {len(times) / (times[-1] - times[0]):.1f}/s, and {peak} in one second")
        good = good and peak <= limit * 1.1
    return good


def channels(options: argparse.Namespace, folder: Path) -> bool:
    inbox = folder / "inbox"
    server = [
        sys.executable,
        "-m",
        "aiosmtpd",
        "-n",
        "-l",
        f"127.0.0.1:{SMTP_PORT}",
        "-c",
        "aiosmtpd.handlers.Mailbox",
    ]
    mail = {"to": "team@example.com", "from": "unrest@example.com", "smtp": f"127.0.0.1:{SMTP_PORT}"}
    with ExitStack() as stack:
        stack.callback(stack.enter_context(subprocess.Popen([*server, str(inbox)])).kill)
        url = stack.enter_context(shop(options.binary, "page_overflow"))
        config = {"apis": {"shop": _api(url, rate_limit="100/s")}, "alerts": [{"email": mail}]}
        monitor = stack.enter_context(Monitor(options.binary, folder, config))
        time_until(lambda: list(inbox.glob("new/*")), 2 * LONGEST_ALERT)
        verdict = subprocess.run(
            [options.promtool, "check", "metrics"], input=call(f"{monitor.dashboard()}/metrics"), check=False
        )
        monitor.stop()
    mails = [
        email.message_from_bytes(file.read_bytes(), policy=email.policy.strict)
        for file in inbox.glob("new/*")
    ]
    print(f"promtool exits with {verdict.returncode}; received: {[str(mail['Subject']) for mail in mails]}")
    return verdict.returncode == 0 and len(mails) == 1 and "limit=100" in mails[0].get_content()


def disk(options: argparse.Namespace, folder: Path) -> bool:
    small = folder / ".unrest"
    small.mkdir()
    with ExitStack() as stack:
        output_of("mount", "-t", "tmpfs", "-o", "size=40M", "tmpfs", small)
        stack.callback(output_of, "umount", "--lazy", small)
        config = {"apis": {"shop": _api(stack.enter_context(shop(options.binary)), rate_limit="100/s")}}
        monitor = stack.enter_context(Monitor(options.binary, folder, config))

        def requests() -> int:
            return int(monitor.status()["apis"][0]["requests"])

        time_until(lambda: requests() > 200, 30)
        output_of("dd", "if=/dev/zero", f"of={small / 'filler'}", "bs=4k", statuses=(1,))
        told = time_until(lambda: "the disk is full" in monitor.log(), 30)
        time.sleep(QUIET_SECONDS)
        (small / "filler").unlink()
        before = requests()
        resumed = time_until(lambda: requests() > before + 200, 90)
        status = monitor.stop()
        ((integrity,),) = monitor.query("PRAGMA integrity_check")
    print(f"told {_when(told)}, at work again {_when(resumed)}; SQLite finds the store {integrity}")
    return told is not None and resumed is not None and integrity == "ok" and status == 0


MEASURES: dict[str, Callable[[argparse.Namespace, Path], bool]] = {
    measure.__name__: measure for measure in (chaos, soak, alert, rate, channels, disk)
}


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("measures", nargs="*", metavar="|".join(MEASURES), default=list(MEASURES))
    add_binary_option(parser)
    parser.add_argument("--seed", type=int, default=1, help="chaos: of the blows")
    parser.add_argument("--blows", type=int, default=200, help="chaos")
    parser.add_argument("--apis", type=int, default=13, help="soak")
    parser.add_argument("--tests", type=int, default=1_100_000, help="soak")
    parser.add_argument("--rate", default="200/s", help="alert: the rate limit")
    parser.add_argument("--learn", type=int, default=90, help="alert: seconds before the first bug")
    parser.add_argument("--bugs", default="short_order_total,padded_count,loose_genre", help="alert: in turn")
    options = parser.parse_args(arguments)
    if unknown := set(options.measures) - set(MEASURES):
        parser.error(f"there is no measure named {unknown.pop()}")
    if "channels" in options.measures:
        options.promtool = from_debian("prometheus", "prometheus") / "usr/bin/promtool"
    options.binary = unrest_binary(options.binary)
    enter_closed_network()
    results = []
    for name in options.measures:
        print(f"== {name}")
        results.append(MEASURES[name](options, fresh_results("monitor", name)))
        print("met" if results[-1] else "MISSED")
    return all(results)
