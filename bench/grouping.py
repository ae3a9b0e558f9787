"""Times the grouping of made-up failures into faults. The time includes making them."""

import argparse
import subprocess
from pathlib import Path

from bench.rig.workspace import BenchError, build_driver

DRIVER_TARGET = "unrest_grouping_bench"
FAILURES = 400_000
CAUSES = 254
MAX_SECONDS = 10


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("--driver", type=Path, help=f"the {DRIVER_TARGET} to measure (default: build it)")
    driver = parser.parse_args(arguments).driver or build_driver(DRIVER_TARGET)
    try:
        faults, seconds = subprocess.check_output([driver, str(FAILURES), str(CAUSES)], text=True).split()
    except (OSError, subprocess.CalledProcessError) as error:
        raise BenchError(f"the driver failed: {error}") from None
    print(f"{FAILURES:,} failures of {CAUSES} causes gave {faults} faults in {seconds} s")
    return int(faults) == CAUSES and float(seconds) < MAX_SECONDS
