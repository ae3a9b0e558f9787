"""Installs the real servers into the cache folder, without touching the system or starting a service."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.rig.workspace import BenchError, cache_folder


def _once(name: str, packages: tuple[str, ...], install: Callable[[Path], None]) -> Path:
    prefix = cache_folder() / name
    receipt = prefix / ".installed"
    if not receipt.exists() or receipt.read_text() != " ".join(packages):
        print(f"Installing {' '.join(packages)} into {prefix}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            install(prefix)
        except subprocess.CalledProcessError as error:
            raise BenchError(f"could not install {name}: {error}") from error
        receipt.write_text(" ".join(packages))
    return prefix


def from_conda_forge(name: str, *packages: str) -> Path:
    def install(prefix: Path) -> None:
        if not shutil.which("micromamba"):
            raise BenchError(f"{name} comes from conda-forge; install micromamba first")
        command = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix)]
        subprocess.run([*command, "--override-channels", "-c", "conda-forge", *packages], check=True)

    return _once(name, packages, install)


def from_npm(name: str, *packages: str) -> Path:
    """The folder that holds the packages. None of their code is run."""

    def install(prefix: Path) -> None:
        if not shutil.which("npm"):
            raise BenchError(f"{name} comes from npm; install npm first")
        command = [
            "npm",
            "install",
            "--silent",
            "--ignore-scripts",
            "--legacy-peer-deps",
            "--prefix",
            str(prefix),
        ]
        subprocess.run([*command, *packages], check=True)

    return _once(name, packages, install) / "node_modules"


def from_debian(name: str, *packages: str) -> Path:
    """Unpacks the packages, and those of their dependencies that the system lacks."""

    def install(prefix: Path) -> None:
        simulate = ["apt-get", "install", "--simulate", "--no-install-recommends", *packages]
        plan = subprocess.check_output(simulate, text=True).splitlines()
        lacking = {line.split()[1] for line in plan if line.startswith("Inst ")}
        with tempfile.TemporaryDirectory() as downloads:
            if os.geteuid() == 0:
                shutil.chown(downloads, "_apt")  # The account that apt downloads as.
            download = ["apt-get", "download", "-qq", *sorted(lacking.union(packages))]
            subprocess.run(download, cwd=downloads, check=True)
            for archive in Path(downloads).glob("*.deb"):
                subprocess.run(["dpkg-deb", "--extract", archive, prefix], check=True)
        prefix.chmod(0o755)

    return _once(name, packages, install)


def debian_root() -> Path:
    """The least installation of this system's own release. Work on a copy of it."""
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]

    def install(prefix: Path) -> None:
        tool = from_debian("debootstrap", "debootstrap")
        command = [f"{tool}/usr/sbin/debootstrap", "--variant=minbase", release, str(prefix)]
        environment = os.environ | {"DEBOOTSTRAP_DIR": str(tool / "usr/share/debootstrap")}
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)

    if os.geteuid() != 0:
        raise BenchError("making a Debian root takes root")
    return _once("debian-root", (release,), install)
