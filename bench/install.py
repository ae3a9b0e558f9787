"""Installs Unrest in each way, and runs the demo and the dashboard from there. It takes root."""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.rig.network import enter_closed_network
from bench.rig.packages import debian_root
from bench.rig.workspace import ROOT, BenchError, cache_folder, output_of, run_checks

# A least Debian has bash, and no HTTP client.
EXERCISE = r"""
set -e
cd "$(mktemp -d)"
"$0" --version
"$0" demo >demo.log
printf 'apis: {demo: {spec: "http://127.0.0.1:8380/openapi.json"}}' >unrest.yaml
"$0" demo --serve >/dev/null &
"$0" monitor unrest.yaml >monitor.log 2>&1 &
for try in {1..300}; do
  if "$0" status unrest.yaml 2>&1 | grep -q 'tester.*running'; then break; fi
  ((try < 300)) || { cat monitor.log; exit 1; }
  sleep 0.2
done
exec 3<>/dev/tcp/127.0.0.1/8377
printf 'GET / HTTP/1.1\r\nHost: 127.0.0.1:8377\r\nConnection: close\r\n\r\n' >&3
grep -qi '<script' <&3
"""


def exercise(program: str | Path, root: Path = Path("/")) -> str:
    alone = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc", f"--root={root}"]
    output = output_of(*alone, "bash", "-c", EXERCISE, program, preexec_fn=enter_closed_network, timeout=600)
    return f"{output.splitlines()[0]} ran the demo, a monitor's bots and the dashboard"


@contextmanager
def clean_root() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
        root = Path(folder, "root")
        output_of("cp", "--archive", debian_root(), root)
        yield root


def built_package(folder: Path | None, pattern: str) -> Path:
    if folder is None:
        output_of(ROOT / "run", "package")
    found = list((folder or ROOT / "build/packages").glob(pattern))
    if not found:
        raise BenchError(f"there is no {pattern} in {folder}")
    return max(found, key=lambda path: path.stat().st_mtime)


def check_deb(package: Path) -> str:
    with clean_root() as root:
        shutil.copy(package, root / "tmp/unrest.deb")
        apt = ["chroot", str(root), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "--yes"]
        output_of(*apt, "install", "--no-install-recommends", "/tmp/unrest.deb")
        seen = exercise("unrest", root)
        output_of(*apt, "purge", "unrest")
        if left := list((root / "usr").rglob("*unrest*")):
            raise BenchError(f"purging left {left[0]}")
    return f"{package.stat().st_size / 1e6:.1f} MB; {seen}"


def check_tarball(package: Path) -> str:
    with clean_root() as root:
        output_of("tar", "--extract", "--file", package, "--strip-components=1", "-C", root / "opt")
        (root / "usr/local/bin/unrest").symlink_to("/opt/bin/unrest")
        return f"{package.stat().st_size / 1e6:.1f} MB; {exercise('unrest', root)}"


def check_clone() -> str:
    with tempfile.TemporaryDirectory() as folder:
        clone, prefix = Path(folder, "clone"), Path(folder, "prefix")
        output_of("git", "clone", "--quiet", ROOT.as_uri(), clone)
        output_of("env", f"CCACHE_BASEDIR={clone}", clone / "run", "build")
        output_of("cmake", "--install", clone / "build/release", "--prefix", prefix)
        shutil.rmtree(clone)
        output_of("test", "-s", prefix / "share/man/man1/unrest.1")
        return exercise(prefix / "bin/unrest")


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("ways", nargs="*", help="deb, tarball or clone (default: all)")
    parser.add_argument("--packages", type=Path, help="their folder (default: ./run package makes them)")
    options = parser.parse_args(arguments)
    checks = {
        "deb": lambda: check_deb(built_package(options.packages, "*.deb")),
        "tarball": lambda: check_tarball(built_package(options.packages, "*.tar.gz")),
        "clone": check_clone,
    }
    if unknown := set(options.ways) - set(checks):
        parser.error(f"there is no way named {min(unknown)}")
    return run_checks({name: checks[name] for name in options.ways or checks})
