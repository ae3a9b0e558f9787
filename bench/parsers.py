"""Fuzzes each of Unrest's own parsers with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer.

Time is counted on the processor, so a busy machine takes longer and tries as much. What a target has learned
is kept for its next run. Put each finding into test/parsers/inputs, where `./run test` tries it from then on.
"""

import argparse
import os
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.rig.daemon import cpu_seconds_of
from bench.rig.workspace import ROOT, cache_folder, fresh_results, output_of, print_table

DRIVER_TARGET = "unrest_parser_fuzzer"
INPUTS = ROOT / "test/parsers/inputs"
LONGEST_INPUT = 4096


@dataclass(frozen=True)
class Campaign:
    target: str
    seconds: float
    inputs: int
    edges: int
    findings: list[Path]


def _build() -> Path:
    output_of("cmake", "-S", ROOT, "--preset", "fuzz")
    output_of(
        "cmake", "--build", ROOT / "build/fuzz", "--target", DRIVER_TARGET, "-j", os.environ["UNREST_JOBS"]
    )
    return ROOT / "build/fuzz/bin" / DRIVER_TARGET


def _last_number(pattern: str, text: str) -> int:
    return int(["0", *re.findall(pattern, text)][-1])


def _fuzz(driver: Path, options: argparse.Namespace, target: str) -> Campaign:
    results = fresh_results("parsers", target)
    learned = cache_folder() / "parsers" / target
    learned.mkdir(parents=True, exist_ok=True)
    limits = [f"-max_len={LONGEST_INPUT}", f"-timeout={options.hang}", "-print_final_stats=1"]
    seconds = 0.0
    with (
        (results / "log.txt").open("wb") as log,
        subprocess.Popen(
            [str(driver), *limits, str(learned), str(INPUTS / target)],
            cwd=results,
            stderr=log,
            env=os.environ | {"UNREST_PARSER": target},
        ) as fuzzer,
    ):
        while fuzzer.poll() is None and (seconds := cpu_seconds_of(fuzzer.pid)) < options.seconds:
            time.sleep(1)
        fuzzer.send_signal(signal.SIGUSR1)
    text = (results / "log.txt").read_text(errors="replace")
    findings = [file for kind in ("crash", "leak", "oom", "timeout") for file in results.glob(f"{kind}-*")]
    inputs = _last_number(r"number_of_executed_units: (\d+)", text)
    print(
        f"{target}: {', '.join(map(str, findings)) or 'nothing'} after {seconds:.0f} s and {inputs:,} inputs"
    )
    return Campaign(target, seconds, inputs, _last_number(r" cov: (\d+)", text), findings)


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    names = sorted(folder.name for folder in INPUTS.iterdir())
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(names)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--hang", type=int, default=30, metavar="SECONDS", help="that one input may take")
    parser.add_argument("--driver", type=Path, help=f"the {DRIVER_TARGET} to run (default: build it)")
    options = parser.parse_args(arguments)
    if unknown := set(options.targets) - set(names):
        parser.error(f"there is no target named {', '.join(sorted(unknown))}")
    fuzz = partial(_fuzz, (options.driver or _build()).resolve(), options)
    with ThreadPoolExecutor(int(os.environ["UNREST_JOBS"])) as pool:
        campaigns = list(pool.map(fuzz, options.targets or names))
    print_table(
        ("target", "seconds", "inputs", "edges", "findings"),
        (
            [each.target, round(each.seconds), each.inputs, each.edges, len(each.findings)]
            for each in campaigns
        ),
    )
    return all(each.seconds >= options.seconds and not each.findings for each in campaigns)
