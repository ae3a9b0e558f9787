"""Times the grouping of made-up failures into faults. The time includes making them."""

import argparse
import subprocess
from pathlib import Path

from bench.rig.workspace import ROOT, BenchError, unrest_binary

DRIVER_TARGET = "unrest_grouping_bench"
FAILURES = 400_000
CAUSES = 254
MAX_SECONDS = 10


def _build_driver() -> Path:
    folder = unrest_binary(None).parent  # Installs and configures what the driver's build needs.
    if subprocess.call(["cmake", "--build", ROOT / "build/release", "--target", DRIVER_TARGET]) != 0:
        raise BenchError(f"the build of {DRIVER_TARGET} failed")
    return folder / DRIVER_TARGET


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("--driver", type=Path, help=f"the {DRIVER_TARGET} to measure (default: build it)")
    driver = parser.parse_args(arguments).driver or _build_driver()
    try:
        faults, seconds = subprocess.check_output([driver, str(FAILURES), str(CAUSES)], text=True).split()
    except (OSError, subprocess.CalledProcessError) as error:
        raise BenchError(f"the driver failed: {error}") from None
    print(f"{FAILURES:,} failures of {CAUSES} causes gave {faults} faults in {seconds} s")
    return int(faults) == CAUSES and float(seconds) < MAX_SECONDS
