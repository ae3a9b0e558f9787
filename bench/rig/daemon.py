"""A running `unrest monitor`, and the servers around it."""

import json
import os
import re
import sqlite3
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from bench.rig.workspace import BenchError, write_json

SHOP_HEADERS = {"X-API-Key": "demo-key-of-alice"}


def time_until(condition: Callable[[], object], seconds: float, pause: float = 0.05) -> float | None:
    """How long it took to come true, or None if it did not."""
    start = time.monotonic()
    while not condition():
        if time.monotonic() - start > seconds:
            return None
        time.sleep(pause)
    return time.monotonic() - start


def call(url: str, method: str = "GET") -> bytes:
    with urllib.request.urlopen(urllib.request.Request(url, method=method, headers=SHOP_HEADERS)) as answer:
        body: bytes = answer.read()
        return body


@contextmanager
def shop(binary: Path, faults: str = "none") -> Iterator[str]:
    """The URL of a fresh demo API."""
    command = [str(binary), "demo", "--serve", "--listen", "127.0.0.1:0", "--faults", faults]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline() if server.stdout else "")
            if not url:
                raise BenchError("`unrest demo --serve` did not start with its URL")
            yield url[0]
        finally:
            server.kill()


@contextmanager
def webhook() -> Iterator[tuple[str, list[Any]]]:
    """A URL, and the bodies that have been posted to it."""
    received: list[Any] = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/hook", received
        server.shutdown()


class Monitor:
    def __init__(self, binary: Path, folder: Path, config: dict[str, Any]) -> None:
        self.binary = binary
        self.folder = folder
        self.store = folder / ".unrest/unrest.db"
        write_json(folder / "unrest.yaml", {"dashboard": {"listen": "127.0.0.1:0"}, **config})
        self.process = self._spawn()
        if time_until(lambda: "dashboard is at" in self.log(), 30) is None:
            raise BenchError(f"the monitor did not start; see {folder}/monitor.log")

    def _spawn(self) -> subprocess.Popen[bytes]:
        with (self.folder / "monitor.log").open("ab") as log:
            return subprocess.Popen([self.binary, "monitor"], cwd=self.folder, stdout=log, stderr=log)

    def __enter__(self) -> "Monitor":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def kill_and_restart(self, pause: float) -> None:
        self.process.kill()
        self.process.wait()
        time.sleep(pause)
        self.process = self._spawn()

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(timeout=300)

    def log(self) -> str:
        return (self.folder / "monitor.log").read_text()

    def dashboard(self) -> str:
        return str(re.findall(r'dashboard is at (http://[^"]+)', self.log())[-1])

    def command(self, *arguments: str) -> str:
        return subprocess.check_output([self.binary, *arguments], cwd=self.folder, text=True)

    def status(self) -> Any:
        return json.loads(self.command("status", "--json"))

    def query(self, sql: str) -> list[Any]:
        with closing(sqlite3.connect(f"file:{self.store}?mode=ro", uri=True, timeout=30)) as database:
            return database.execute(sql).fetchall()

    def bot_processes(self) -> list[tuple[str, int]]:
        """Each as "api/name" with its pid, by the kernel's account and not the monitor's."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                words = (process / "cmdline").read_text().split("\0")
                if words[1:3] == ["bot", "work"] and (process / "cwd").resolve() == self.folder:
                    found.append((f"{words[3].removeprefix('--api=')}/{words[4]}", int(process.name)))
        return found


def megabytes_of(pid: int) -> float:
    """Resident, with the pages that it shares."""
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def cpu_seconds_of(pid: int) -> float:
    return (
        sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9
    )
