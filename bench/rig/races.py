"""Times a program against nginx: its rate of requests, and how soon it sends the first."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.rig.documents import parse_document
from bench.rig.nginx import fixed_answer
from bench.rig.packages import from_debian
from bench.rig.real_servers import SERVER_ORIGIN
from bench.rig.testers import Settings, Tester, Watched, watched
from bench.rig.workspace import BenchError, wait_for

CATALOGUE = Path(__file__).with_name("catalogue.yaml")
WARM_UP_SECONDS = 1
START_SECONDS = 120
# Each program is killed once it is measured. Its own budget is longer, so that it is never winding down.
SPARE_SECONDS = 30
SETTLE_SECONDS = 2


def install_wrk() -> Path:
    return from_debian("wrk", "wrk")


def _wait_while_running(run: Watched, sent: Callable[[], object], folder: Path) -> None:
    wait_for("a first request", lambda: sent() or run.process.poll() is not None, START_SECONDS, pause=0.02)
    if not sent():
        raise BenchError(f"no request came; see {folder}")


def _rate(command: Sequence[str], seconds: int, folder: Path) -> float:
    book = parse_document(CATALOGUE.read_bytes())["components"]["schemas"]["Book"]["example"]
    with fixed_answer(book, folder, logged=False) as server, watched(command, folder) as run:
        _wait_while_running(run, server.requests, folder)
        time.sleep(WARM_UP_SECONDS)
        before, began = server.requests(), time.monotonic()
        if run.status_within(seconds) is not None:
            raise BenchError(f"it ended before its time; see {folder}")
        return (server.requests() - before) / (time.monotonic() - began)


def tester_rate(tester: Tester, settings: Settings, folder: Path) -> float:
    """With all checks on. Only valid requests are sent, since the server would wrongly accept the others."""
    longer = Settings(settings.seconds + SPARE_SECONDS, settings.seed, settings.workers)
    flags = [str(CATALOGUE), "--url", SERVER_ORIGIN, "--mode", "positive", *longer.flags()]
    return _rate([*tester.command_in(folder), *flags], settings.seconds, folder)


def wrk_rate(settings: Settings, folder: Path) -> float:
    """With a connection for each worker."""
    prefix = install_wrk()
    libraries = ":".join(map(str, prefix.glob("usr/lib/*-linux-gnu")))
    command = ["env", f"LD_LIBRARY_PATH={libraries}", str(prefix / "usr/bin/wrk"), "--threads", "1"]
    command += ["--connections", str(settings.workers), "--duration", str(settings.seconds + SPARE_SECONDS)]
    return _rate([*command, f"{SERVER_ORIGIN}/books/17?language=en"], settings.seconds, folder)


def start_cost(tester: Tester, document: Path, settings: Settings, folder: Path) -> dict[str, float]:
    """Seconds from the launch to any request, a probe too, and the peak memory until a little after it."""
    command = [*tester.command_in(folder), str(document), "--url", SERVER_ORIGIN, *settings.flags()]
    with fixed_answer({}, folder, logged=True) as server, watched(command, folder) as run:
        _wait_while_running(run, server.first_request_time, folder)
        run.status_within(SETTLE_SECONDS)
    return {"seconds": (server.first_request_time() or 0) - run.launched, "megabytes": run.peak_megabytes}
