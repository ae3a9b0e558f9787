"""Where the benchmarks find their inputs and leave their results."""

import argparse
import json
import os
import shutil
import stat
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "bench" / "results"


class BenchError(Exception):
    """A benchmark could not run."""


class SkippedError(Exception):
    """A benchmark needs data that this machine lacks."""


def reference_data(relative: str) -> Path:
    folder = os.environ.get("UNREST_REFERENCE_DATA")
    if not folder:
        raise SkippedError(f"set UNREST_REFERENCE_DATA to the folder that holds {relative}")
    path = Path(folder, relative).resolve()
    if not path.exists():
        raise BenchError(f"{path} does not exist; check UNREST_REFERENCE_DATA")
    return path


def cache_folder() -> Path:
    """Outside the home folder, because servers run as `nobody` when the benchmark runs as root."""
    folder = Path(os.environ.get("UNREST_BENCH_CACHE", "/var/tmp/unrest-bench")).absolute()
    folder.mkdir(mode=0o755, parents=True, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise BenchError(f"others can write to {folder}; set UNREST_BENCH_CACHE to a folder of your own")
    return folder


def public_documents() -> Path:
    """The folder of the public API documents, unpacked on first use."""
    archive = reference_data("documents/documents.tar.xz")
    folder = cache_folder() / f"documents-{archive.stat().st_size}"
    if not folder.exists():
        partial = Path(tempfile.mkdtemp(dir=folder.parent))
        with tarfile.open(archive) as files:
            for member in files:
                if member.isfile() and (partial / member.name).resolve().is_relative_to(partial.resolve()):
                    files.extract(member, partial, set_attrs=False)
        partial.rename(folder)
    return folder


def fresh_results(*parts: str) -> Path:
    folder = RESULTS.joinpath(*parts)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def add_binary_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--binary", type=Path, help="the unrest to measure (default: the release build)")


def split_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The benchmark's own arguments, and those after `--`."""
    split = arguments.index("--") if "--" in arguments else len(arguments)
    return arguments[:split], arguments[split + 1 :]


def run_logged(command: Sequence[str], log: Path, seconds: float) -> int | None:
    """Runs in the log's folder. Returns the exit status, or None if the time ran out and it got SIGKILL."""
    with log.open("wb") as output:
        try:
            return subprocess.call(command, cwd=log.parent, stdout=output, stderr=output, timeout=seconds)
        except subprocess.TimeoutExpired:
            return None


def unrest_binary(chosen: Path | None) -> Path:
    if chosen is None:
        if subprocess.run([ROOT / "run", "build"], check=False).returncode != 0:
            raise BenchError("the release build failed")
        return ROOT / "build/release/bin/unrest"
    if not chosen.is_file():
        raise BenchError(f"--binary {chosen} does not exist")
    return chosen.resolve()


def build_driver(target: str) -> Path:
    folder = unrest_binary(None).parent  # Installs and configures what the driver's build needs.
    if subprocess.call(["cmake", "--build", ROOT / "build/release", "--target", target]) != 0:
        raise BenchError(f"the build of {target} failed")
    return folder / target


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=1) + "\n")


def read_json_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_json_lines(path: Path, values: Iterable[object]) -> None:
    path.write_text("".join(json.dumps(value) + "\n" for value in values))


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(heading), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def output_of(*command: str | Path, statuses: Sequence[int] = (0,), **options: Any) -> str:
    """Both of its streams. Raises BenchError at any other exit status."""
    ended = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options
    )
    if ended.returncode not in statuses:
        raise BenchError(f"{Path(command[0]).name} exited with {ended.returncode}: {ended.stdout[-2000:]}")
    return str(ended.stdout)


@contextmanager
def running(*command: str | Path, log: Path, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("ab") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def wait_for(what: str, condition: Callable[[], object], seconds: float = 120, pause: float = 0.25) -> float:
    """How long it took."""
    start = time.monotonic()
    while not condition():
        if time.monotonic() - start > seconds:
            raise BenchError(f"waited {seconds:.0f} s in vain for {what}")
        time.sleep(pause)
    return time.monotonic() - start


def run_checks(checks: Mapping[str, Callable[[], str]]) -> bool:
    """Each check says what it saw, or raises BenchError."""
    passed = True
    for name, check in checks.items():
        try:
            print(f"{name}: passed. {check()}")
        except BenchError as error:
            print(f"{name}: FAILED. {error}")
            passed = False
    return passed
