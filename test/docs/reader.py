"""Runs one page's commands as a reader would: in order, in an empty folder.

The demo API plays the reader's own: it is at the manual's port 8080, `openapi.yaml` is its document, and the
tokens are its own. Every server takes a free port, and commands are rewritten to match.
"""

import json
import os
import re
import shlex
import subprocess
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path

from pages import Page, lines_not_printed
from usage import OWN_TASKS, as_unrest, binary

# What is not run, and why. An `unrest` line among these still has its command and flags checked. Any other
# line must be one of `unrest` or `curl`, so that no example escapes unnoticed.
NOT_RUN = {
    r"^sudo ": "it changes the system; `./run bench install` and `deploy` cover installing",
    rf"^(\./run ({'|'.join(OWN_TASKS)})|cmake|ctest)\b": "it builds, or starts other tests",
    r"-m unittest": "it is this test",
    r"^st ": "it is Schemathesis's",
    r"postgresql://": "it needs the reader's database; test/store covers PostgreSQL",
}
PAGES_NOT_RUN = {"docs/tutorial.md": "it needs PowerDNS and takes minutes; tutorial.py runs it"}

PATIENCE_SECONDS = 600  # Only a failure waits this long.
# For a `fuzz` that counts no requests itself. Of a repeated flag, the last counts.
BRIEF = " --max-requests 300 --max-time 10m --rate-limit none"
API_ADDRESSES = ("127.0.0.1:8080", "127.0.0.1:8380")
DASHBOARD_ADDRESS = "127.0.0.1:8377"
FREE_ADDRESS = "127.0.0.1:0"
STORE = ".unrest/unrest.db"


class ExampleError(AssertionError):
    pass


def is_run(line: str) -> bool:
    return not any(re.search(pattern, line) for pattern in NOT_RUN)


class Reader:
    """Its servers run until `stack` closes."""

    def __init__(self, page: Page, folder: Path, stack: ExitStack) -> None:
        self._page = page
        self._folder = folder
        self._stack = stack
        self._addresses: dict[str, str] = {}
        (folder / "bin").mkdir()
        (folder / "bin/unrest").symlink_to(binary())
        self._variables = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
        self._variables |= {"PATH": f"{folder}/bin:{os.environ['PATH']}", "TMPDIR": str(folder)}

    def follow(self) -> int:
        """Returns how many commands it ran."""
        count = 0
        for block, shown in self._page.examples():
            lines = [as_unrest(line) for line in block.commands() if is_run(line)]
            printed = "".join(self._enter(line) for line in lines)
            if lines and (missing := lines_not_printed(shown, printed)):
                raise ExampleError(f"{lines} did not print {missing}, but:\n{printed}")
            count += len(lines)
        return count

    def _enter(self, line: str) -> str:
        if line.startswith("curl "):
            return self._run(f"{line} --silent --show-error --fail-with-body")
        if not line.startswith("unrest "):
            raise ExampleError(f"`{line}` can neither be run nor is it in NOT_RUN")
        command = line.split()[1]
        self._prepare(command, line)
        if "--serve" in line:
            return self._serve_api(line)
        if command in ("monitor", "dashboard") or "--monitor" in line:
            return self._serve_dashboard(command, line)
        if command == "fuzz" and "--max-requests" not in line:
            line += BRIEF
        return self._run(line, may_find_faults=command in ("fuzz", "check", "replay"))

    def _prepare(self, command: str, line: str) -> None:
        """Makes what the page takes for granted: an API, its configuration, an earlier run."""
        if command != "demo" and API_ADDRESSES[0] not in self._addresses:
            self._serve_api("unrest demo --serve --faults page_overflow")
        configuration = self._folder / "unrest.yaml"
        if configuration.name in line and not configuration.exists():
            shown = next(block.text for block in self._page.blocks if block.text.startswith("apis:"))
            configuration.write_text(self._localised(shown))
        if (command in ("replay", "clean") or STORE in line) and not (self._folder / STORE).exists():
            flags = "-H 'X-API-Key: demo-key-of-alice' --include-name 'GET /authors'"
            self._enter(f"unrest fuzz http://{API_ADDRESSES[1]}/openapi.json {flags}")

    def _localised(self, text: str) -> str:
        for shown, real in self._addresses.items():
            text = text.replace(shown, real)
        if strangers := set(re.findall(r"://([^/\s'\"]+)", text)) - set(self._addresses.values()):
            raise ExampleError(f"`{text}` names {strangers}, which this test did not start")
        return text

    def _run(self, line: str, may_find_faults: bool = False) -> str:
        ended = subprocess.run(
            ["bash", "-uc", self._localised(line)],
            cwd=self._folder,
            env=self._variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        # A sanitizer exits with 1 too.
        complained = re.search(r"^(error|warning):|Sanitizer", ended.stderr, re.MULTILINE)
        if complained or ended.returncode not in ((0, 1) if may_find_faults else (0,)):
            raise ExampleError(f"`{line}` exited with {ended.returncode}:\n{ended.stdout}{ended.stderr}")
        for name in re.findall(r"(?:--report \w+=|--baseline |-o )(\S+)", line):
            if not (self._folder / name).is_file():
                raise ExampleError(f"`{line}` did not write {name}")
        return ended.stdout

    def _serve(self, line: str, announcement: str) -> tuple[str, str]:
        """Starts a command that does not end. Returns the address that it announces, and its output."""
        log = self._folder / f"server-{time.monotonic_ns()}.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                shlex.split(self._localised(line)),
                cwd=self._folder,
                env=self._variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self._stack.callback(server.wait, PATIENCE_SECONDS)
        self._stack.callback(server.terminate)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.search(announcement + r" http://([\d.:]+)[^\d.:]", log.read_text())):
            if server.poll() is not None or time.monotonic() > deadline:
                raise ExampleError(f"`{line}` did not start:\n{log.read_text()}")
            time.sleep(0.02)
        return found[1], log.read_text()

    def _serve_api(self, line: str) -> str:
        address, printed = self._serve(f"{line.removesuffix('&')} --listen {FREE_ADDRESS}", "demo API at")
        self._addresses |= dict.fromkeys(API_ADDRESSES, address)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{address}/openapi.json") as answer:
            document = json.load(answer) | {"servers": [{"url": f"http://{address}"}]}
        (self._folder / "openapi.yaml").write_text(json.dumps(document))
        account = json.dumps({"username": "alice", "password": "down-the-rabbit-hole"}).encode()
        login = urllib.request.Request(
            f"http://{address}/login", account, {"Content-Type": "application/json"}
        )
        with direct.open(login) as answer:
            self._variables |= dict.fromkeys(("TOKEN", "SHOP_TOKEN"), json.load(answer)["token"])
        return printed

    def _serve_dashboard(self, command: str, line: str) -> str:
        line = line.removesuffix("&")
        if command == "monitor":
            with (self._folder / "unrest.yaml").open("a") as configuration:
                configuration.write(f"dashboard: {{listen: '{FREE_ADDRESS}'}}\n")
        else:
            line += f" --listen {FREE_ADDRESS}"
        self._addresses[DASHBOARD_ADDRESS], printed = self._serve(line, "dashboard is at")
        return printed
