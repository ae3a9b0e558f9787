"""Machines for workers, and a PostgreSQL, joined only to this process's closed network. It takes root.

Each machine has its own network, pids and host name, and two cables: one to the database, and one to the
APIs. So a worker that loses the database could still send, and must choose not to.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.rig.workspace import BenchError, output_of, running, wait_for

NETWORKS = {"store": "10.77.1", "apis": "10.77.2"}
STORE_HOST, API_HOST = (f"{network}.254" for network in NETWORKS.values())
STORE_URL = f"postgresql://unrest@{STORE_HOST}/postgres"


def shell(script: str) -> None:
    output_of("sh", "-ec", script)


def lay_networks() -> None:
    # Without an address of its own, a bridge changes it when a machine goes, and the others lose it too.
    for index, (name, network) in enumerate(NETWORKS.items()):
        shell(f"""ip link add {name} address 02:00:00:00:00:0{index} type bridge
            ip addr add {network}.254/24 dev {name}
            ip link set {name} up""")


@dataclass(frozen=True)
class Machine:
    number: int
    process: subprocess.Popen[bytes]

    @property
    def name(self) -> str:
        return f"worker{self.number}"

    @property
    def address(self) -> str:
        return f"{NETWORKS['apis']}.{self.number}"

    def plug(self, network: str, plugged: bool) -> None:
        """Packets are dropped without a word."""
        shell(f"ip link set {network}{self.number} {f'master {network}' if plugged else 'nomaster'}")


@contextmanager
def machine(number: int, command: list[str], log: Path) -> Iterator[Machine]:
    """Killing its process kills all that runs on it."""
    alone = ["unshare", "--net", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
    start = ["sh", "-c", f'hostname worker{number} && read -r cabled && exec "$@"', "sh", *command]
    with running(*alone, *start, log=log, stdin=subprocess.PIPE) as process:
        ours, its = Path("/proc/self/ns/net"), Path(f"/proc/{process.pid}/ns/net")
        wait_for("a network namespace", lambda: its.readlink() != ours.readlink())
        inside = f"nsenter --net={its}"
        shell(f"{inside} ip link set lo up")
        for name, network in NETWORKS.items():
            shell(f"""ip link add {name}{number} type veth peer name {name} netns {process.pid}
                ip link set {name}{number} master {name} up
                {inside} ip addr add {network}.{number}/24 dev {name}
                {inside} ip link set {name} up""")
        assert process.stdin is not None
        process.stdin.write(b"\n")
        process.stdin.close()
        yield Machine(number, process)


@dataclass(frozen=True)
class Postgres:
    programs: Path
    folder: Path

    def run(self, program: str, *arguments: str) -> str:
        account = {"user": "nobody", "group": "nogroup", "extra_groups": []}
        return output_of(self.programs / program, *arguments, cwd=self.folder, statuses=[0], **account)

    def control(self, *arguments: str) -> None:
        self.run("pg_ctl", "--pgdata=data", "--log=log", "--timeout=300", *arguments)

    def rows(self, query: str) -> list[list[str]]:
        text = self.run("psql", STORE_URL, "-qAt", "-c", "SET bytea_output = escape", "-c", query)
        return [line.split("|") for line in text.splitlines()]


@contextmanager
def postgres(connections: int, log: Path) -> Iterator[Postgres]:
    """With its usual settings, fsync among them, but for the number of connections."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found or os.geteuid() != 0:
        raise BenchError("this takes root, and Debian's package postgresql")
    with tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, "nobody")
        server = Postgres(found[-1].parent, Path(folder))
        server.run("initdb", "--pgdata=data", "--username=unrest", "--auth=trust", "--no-sync", "--no-locale")
        Path(folder, "data/pg_hba.conf").write_text(f"host all all {NETWORKS['store']}.0/24 trust\n")
        with Path(folder, "data/postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '{STORE_HOST}'\nunix_socket_directories = ''\n")
            settings.write(f"max_connections = {connections}\n")
        server.control("start")
        try:
            yield server
        finally:
            shutil.copy(server.folder / "log", log)
            server.control("stop", "--mode=immediate")
