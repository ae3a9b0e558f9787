"""Measures the time and peak memory of `inspect` on Stripe's document and on one ten times its size."""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from bench.rig.workspace import (
    BenchError,
    add_binary_option,
    fresh_results,
    print_table,
    public_documents,
    unrest_binary,
    write_json,
)

COPIES = 10
MAX_SECONDS = 1
MAX_MEGABYTES = 150
MAX_GROWTH = 12


@dataclass(frozen=True)
class Cost:
    document_megabytes: float
    operations: int
    seconds: float
    peak_megabytes: float


def _multiply_section(text: str, heading: str) -> str:
    """Repeats a mapping's entries under new names. It edits the text, so that the copies keep its style."""
    indent = heading.removesuffix(heading.lstrip()) + "  "
    section = re.search(rf"^{heading}:\n((?:{indent}.*\n|\n)+)", text, re.MULTILINE)
    if not section:
        raise BenchError(f"the document has no `{heading.strip()}` section in block style")

    def copy(number: int) -> str:
        prefix = f"/copy{number}" if heading == "paths" else f"copy{number}_"
        entries = re.sub(rf"^({indent}['\"]?)(?=[\w/])", rf"\1{prefix}", section[1], flags=re.MULTILINE)
        return re.sub(r"(#/components/schemas/|operationId: )", rf"\1copy{number}_", entries)

    return text[: section.end()] + "".join(map(copy, range(1, COPIES))) + text[section.end() :]


def _measure(binary: Path, document: Path, runs: int) -> Cost:
    seconds, kilobytes = [], []
    for _ in range(runs):
        began = time.perf_counter()
        # Through GNU time, because a direct child would inherit this process's own peak.
        command: list[str | Path] = ["time", "--format=%M", binary, "inspect", document, "--json"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds.append(time.perf_counter() - began)
        if done.returncode != 0:
            raise BenchError(f"inspect failed on {document.name}: {done.stderr}")
        kilobytes.append(int(done.stderr.split()[-1]))
    return Cost(
        document_megabytes=round(document.stat().st_size / 1e6, 1),
        operations=len(json.loads(done.stdout)["operations"]),
        seconds=round(statistics.median(seconds), 3),
        peak_megabytes=round(max(kilobytes) * 1024 / 1e6, 1),
    )


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("--runs", type=int, default=5, help="the time is their median")
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    stripe = public_documents() / "vendors/Deployed/stripe.yaml"
    binary = unrest_binary(options.binary)
    with tempfile.TemporaryDirectory() as folder:
        tenfold = Path(folder, "tenfold.yaml")
        tenfold.write_text(_multiply_section(_multiply_section(stripe.read_text(), "paths"), "  schemas"))
        small, large = (_measure(binary, document, options.runs) for document in (stripe, tenfold))

    costs = {"Stripe": asdict(small), "tenfold": asdict(large)}
    write_json(fresh_results("load") / "costs.json", costs)
    rows = ([name, *cost.values()] for name, cost in costs.items())
    print_table(("document", "MB", "operations", "seconds", "peak MB"), rows)
    slower, larger = large.seconds / small.seconds, large.peak_megabytes / small.peak_megabytes
    print(f"Tenfold takes {slower:.1f} times the time and {larger:.1f} times the memory")
    print(f"Goals: under {MAX_SECONDS} s and {MAX_MEGABYTES} MB, and at most {MAX_GROWTH} times")
    return (
        small.seconds < MAX_SECONDS
        and small.peak_megabytes < MAX_MEGABYTES
        and max(slower, larger) <= MAX_GROWTH
    )
