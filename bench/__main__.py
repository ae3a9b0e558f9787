"""Runs one benchmark: `./run bench NAME ARGS`."""

import argparse
import importlib
import signal
import sys

from bench.rig.workspace import BenchError, SkippedError

BENCHMARKS = (
    "compete",
    "servers",
    "compare",
    "trace",
    "replay",
    "transfer",
    "corpus",
    "load",
    "demo",
    "validity",
    "forest",
    "formats",
    "invariants",
    "grouping",
    "dashboard",
    "install",
    "deploy",
    "workers",
    "monitor",
    "parsers",
    "hostile",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run bench")
    parser.add_argument("name", choices=BENCHMARKS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="see `./run bench NAME --help`")
    name = parser.parse_args(sys.argv[1:2]).name
    benchmark = importlib.import_module(f"bench.{name}")
    own_parser = argparse.ArgumentParser(prog=f"./run bench {name}", description=benchmark.__doc__)

    # Unwinding, rather than dying, stops the servers that a benchmark has started.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return 0 if benchmark.run(own_parser, sys.argv[2:]) else 1
    except SkippedError as reason:
        print(f"{name} skipped: {reason}")
        return 0
    except BenchError as error:
        print(f"{name}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    sys.exit(main())
