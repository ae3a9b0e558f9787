"""Unrest and its peer: the command line of each, and a run whose memory is watched from outside."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Self

from bench.rig.workspace import cache_folder, output_of, unrest_binary

UNREST, PEER = TOOLS = ("unrest", "schemathesis")
SAMPLE_SECONDS = 0.05

_TABLES = ".hypothesis/unicode_data"


@dataclass(frozen=True)
class Settings:
    """What both tools get alike."""

    seconds: int
    seed: int
    workers: int

    def flags(self) -> list[str]:
        return ["--max-time", str(self.seconds), "--seed", str(self.seed), "--workers", str(self.workers)]

    def folder_name(self, tool: str) -> str:
        return f"{tool}-{self.seconds}s-{self.workers}workers-seed{self.seed}"


def _unicode_tables() -> Path:
    """Hypothesis spends seconds and hundreds of MB on these in each new folder. A user pays that once."""
    folder = cache_folder() / f"hypothesis-{metadata.version('hypothesis')}"
    if not folder.exists():
        build = """from hypothesis.strategies import characters
for codec in ("utf-8", "ascii", "latin-1"): characters(codec=codec).validate()"""
        with tempfile.TemporaryDirectory() as scratch:
            output_of(sys.executable, "-c", build, cwd=scratch)
            shutil.copytree(Path(scratch, _TABLES), folder)
    return folder


@dataclass(frozen=True)
class Tester:
    name: str
    version: str
    command: tuple[str, ...]

    @classmethod
    def find(cls, name: str, binary: Path | None) -> Self:
        if name == UNREST:
            program = unrest_binary(binary)
            flags = "fuzz --writes all --store none --report json=report.json"
        else:
            program = Path(sys.executable).with_name(PEER)
            # Its maintainer's settings for benchmarks, and no made-up credentials in place of the real ones.
            flags = """run --continue-on-failure --no-shrink --suppress-health-check all
                --generation-with-security-parameters false --report-wfc-path report.json"""
        return cls(name, output_of(program, "--version").strip(), (str(program), *flags.split()))

    def command_in(self, folder: Path) -> tuple[str, ...]:
        """Readies an empty folder for a run. Both tools would carry over what an earlier one left there."""
        if self.name == PEER:
            shutil.copytree(_unicode_tables(), folder / _TABLES)
        return self.command


def _peak_kilobytes(pid: int) -> int:
    """The kernel's marks of highest resident memory, summed over a process and its living descendants."""
    total = 0
    with suppress(OSError):
        mark = re.search(rb"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_bytes())
        total += int(mark[1]) if mark else 0
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_peak_kilobytes(int(child)) for child in children.read_text().split())
    return total


@dataclass
class Watched:
    process: subprocess.Popen[bytes]
    launched: float  # By the wall clock, which servers' logs use too.
    peak_megabytes: float = 0

    def sample(self) -> None:
        self.peak_megabytes = max(self.peak_megabytes, _peak_kilobytes(self.process.pid) * 1024 / 1e6)

    def status_within(self, seconds: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self.process.wait(seconds)
        return None


@contextmanager
def watched(command: Sequence[str], folder: Path) -> Iterator[Watched]:
    """Runs in the folder. Whatever still runs at the end is killed."""
    with (folder / "output.txt").open("wb") as output:
        launched = time.time()
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0
        )
    run, stop = Watched(process, launched), threading.Event()

    def sample_until_stopped() -> None:
        while not stop.wait(SAMPLE_SECONDS):
            run.sample()

    sampler = threading.Thread(target=sample_until_stopped)
    sampler.start()
    try:
        yield run
    finally:
        stop.set()
        sampler.join()
        if process.poll() is None:
            run.sample()
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
