"""The real servers: where each comes from, and how to start a fresh one behind the counting proxy."""

import os
import platform
import pwd
import signal
import sqlite3
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.rig.documents import parse_document
from bench.rig.packages import from_conda_forge, from_debian
from bench.rig.proxy import counting_proxy
from bench.rig.routes import Routes
from bench.rig.workspace import BenchError, SkippedError, cache_folder, reference_data

# Fixed ports cannot collide, since each benchmark has a network of its own.
SERVER_PORT = 8081
PROXY_PORT = 8080
SERVER_ORIGIN = f"http://127.0.0.1:{SERVER_PORT}"
PROXY_ORIGIN = f"http://127.0.0.1:{PROXY_PORT}"
START_SECONDS = 60
GITEA_ADMINISTRATOR = "tester"
GITEA_DATABASE = "gitea.db"


@dataclass(frozen=True)
class Site:
    """An installed server and its empty data folder."""

    prefix: Path
    data: Path
    account: pwd.struct_passwd

    def write(self, name: str, text: str = "") -> Path:
        path = self.data / name
        path.write_text(text)
        os.chown(path, self.account.pw_uid, self.account.pw_gid)
        return path

    def process_options(self) -> dict[str, Any]:
        environment = {
            "HOME": str(self.data),
            "USER": self.account.pw_name,
            "LANG": "C.UTF-8",
            "PATH": ":".join(f"{self.prefix}/{part}" for part in ("bin", "usr/bin", "usr/sbin"))
            + ":/usr/bin:/bin",
            "LD_LIBRARY_PATH": str(self.debian_libraries),
        }
        options: dict[str, Any] = {"cwd": self.data, "env": environment, "stdin": subprocess.DEVNULL}
        if os.geteuid() == 0:
            options |= {"user": self.account.pw_uid, "group": self.account.pw_gid, "extra_groups": []}
        return options

    @property
    def debian_libraries(self) -> Path:
        return self.prefix / f"usr/lib/{platform.machine()}-linux-gnu"

    def output_of(self, command: str) -> str:
        output: str = subprocess.check_output(command.split(), text=True, **self.process_options())
        return output.strip()


@dataclass(frozen=True)
class Launch:
    command: list[str]
    headers: dict[str, str] = field(default_factory=dict)


def _gitea(site: Site) -> Launch:
    site.write(
        "app.ini",
        f"""RUN_USER = {site.account.pw_name}
WORK_PATH = {site.data}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {SERVER_PORT}
ROOT_URL = {PROXY_ORIGIN}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {site.data / GITEA_DATABASE}
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[log]
LEVEL = Warn
""",
    )
    gitea, name = f"gitea -c {site.data}/app.ini", GITEA_ADMINISTRATOR
    site.output_of(f"{gitea} migrate")
    site.output_of(
        f"{gitea} admin user create --admin --username {name} --password bench-password"
        f" --email {name}@example.com --must-change-password=false"
    )
    token = site.output_of(f"{gitea} admin user generate-access-token -u {name} --scopes all --raw")
    return Launch(f"{gitea} web".split(), {"Authorization": f"token {token.split()[-1]}"})


def _alertmanager(site: Site) -> Launch:
    config = site.write("config.yml", "route: {receiver: none}\nreceivers: [{name: none}]\n")
    # Debian's build has the folder of its templates compiled in, so a copy gets a relative one as long.
    program = (site.prefix / "usr/bin/prometheus-alertmanager").read_bytes()
    relocated = site.data / "alertmanager"
    relocated.write_bytes(program.replace(b"/usr/share/prometheus/", b"usr//share/prometheus/"))
    relocated.chmod(0o755)
    (site.data / "usr").symlink_to(site.prefix / "usr")
    return Launch(
        [
            str(relocated),
            f"--config.file={config}",
            f"--storage.path={site.data}",
            f"--web.listen-address=127.0.0.1:{SERVER_PORT}",
            f"--web.external-url={PROXY_ORIGIN}",
            "--cluster.listen-address=",
        ]
    )


def _powerdns(site: Site) -> Launch:
    database = site.write("pdns.db")
    schema = site.prefix / "usr/share/pdns-backend-sqlite3/schema/schema.sqlite3.sql"
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(schema.read_text())
    command = f"""pdns_server --no-config --daemon=no --guardian=no --socket-dir={site.data}
        --security-poll-suffix= --module-dir={site.debian_libraries}/pdns
        --launch=gsqlite3 --gsqlite3-database={database} --gsqlite3-dnssec=yes
        --local-address=127.0.0.1 --local-port=5300
        --api=yes --api-key=secret --webserver-address=127.0.0.1 --webserver-port={SERVER_PORT}"""
    return Launch(command.split(), {"X-API-Key": "secret"})


def _jupyter(site: Site) -> Launch:
    site.output_of("mkdir root")  # Apart from the home folder, whose settings the API must not rewrite.
    command = f"""jupyter-server --ip 127.0.0.1 --port {SERVER_PORT} --IdentityProvider.token=secret
        --ServerApp.root_dir={site.data}/root --ServerApp.terminals_enabled=False
        --ServerApp.quit_button=False"""
    return Launch(command.split(), {"Authorization": "token secret"})


def _vault(_: Site) -> Launch:
    command = f"""vault server -dev -dev-root-token-id=secret -dev-no-store-token -log-level=warn
        -dev-listen-address=127.0.0.1:{SERVER_PORT}"""
    return Launch(command.split(), {"X-Vault-Token": "secret"})


_VAULT_EXCLUDED = (
    # They run programs, or write to any file or socket.
    *("/sys/plugins", "/sys/audit"),
    # They stop the server, or shut the tester out.
    *("/sys/seal", "/sys/step-down", "/sys/quotas"),
    *(f"/auth/token/revoke{kind}" for kind in ("", "-accessor", "-orphan", "-self")),
    # They profile the server or stream its log, for longer than a run.
    *("/sys/pprof", "/sys/monitor"),
)


@dataclass(frozen=True)
class Server:
    install: Callable[[], Path]
    prepare: Callable[[Site], Launch]
    base_path: str
    document: str  # A path on the server if it starts with a slash, or else a file of the reference data.
    excluded_roots: tuple[str, ...] = ()
    ready_path: str = ""  # Answers once the server is ready, if the document's path does not tell.
    held_out: bool = False  # Unrest was not developed on it, so it stays out of `all` and of totals.

    def document_file(self) -> Path | None:
        return None if self.document.startswith("/") else reference_data(self.document)

    def excludes(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{root}/") for root in self.excluded_roots)


SERVERS = {
    "gitea": Server(
        lambda: from_conda_forge("gitea", "gitea=1.25.5", "git"), _gitea, "/api/v1", "/swagger.v1.json"
    ),
    "alertmanager": Server(
        lambda: from_debian("alertmanager", "prometheus-alertmanager"),
        _alertmanager,
        "/api/v2",
        "servers/alertmanager.yaml",
        ready_path="/-/ready",
    ),
    "powerdns": Server(
        lambda: from_debian("powerdns", "pdns-server", "pdns-backend-sqlite3"),
        _powerdns,
        "/api/v1",
        "/api/docs",
    ),
    "jupyter": Server(
        lambda: from_conda_forge("jupyter", "jupyter_server=2.21.1"),
        _jupyter,
        "",
        "/api/spec.yaml",
        excluded_roots=("/api/kernels", "/api/terminals", "/api/shutdown"),  # They run code or end the run.
    ),
    "vault": Server(
        lambda: from_conda_forge("vault", "vault=2.0.1"),
        _vault,
        "/v1",
        "/v1/sys/internal/specs/openapi",
        excluded_roots=_VAULT_EXCLUDED,
        ready_path="/v1/secret/config",  # The last thing that it mounts, and so adds to its document.
        held_out=True,
    ),
}


def install_servers(names: Iterable[str]) -> list[str]:
    """Those that can run here."""
    ready = []
    for name in names:
        try:
            SERVERS[name].document_file()
        except SkippedError as reason:
            print(f"{name} skipped: {reason}")
        else:
            SERVERS[name].install()
            ready.append(name)
    return ready


@dataclass(frozen=True)
class Target:
    """A running server, as a tool sees it through the proxy."""

    url: str
    spec: str
    headers: dict[str, str]
    operations: list[str]
    excluded_paths: list[str]
    data: Path
    log: Path

    def header_flags(self) -> list[str]:
        return [flag for name, value in self.headers.items() for flag in ("-H", f"{name}: {value}")]

    def flags(self) -> list[str]:
        """The arguments that Unrest and Schemathesis spell alike."""
        exclusions = [flag for path in self.excluded_paths for flag in ("--exclude-path", path)]
        return [self.spec, "--url", self.url, *self.header_flags(), *exclusions]

    def environment(self) -> dict[str, str]:
        """What shell commands need, with each secret under the name that Unrest's curl lines use."""
        secrets = {f"UNREST_{name.upper().replace('-', '_')}": value for name, value in self.headers.items()}
        header = next((f"{name}: {value}" for name, value in self.headers.items()), "Accept: */*")
        return {**os.environ, **secrets, "URL": self.url, "SPEC": self.spec, "AUTH": header}


def _fetch_when_up(url: str, headers: dict[str, str], process: subprocess.Popen[bytes], log: Path) -> bytes:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        request = urllib.request.Request(url, headers=headers)
        with suppress(OSError), urllib.request.urlopen(request, timeout=START_SECONDS) as response:
            return bytes(response.read())
        time.sleep(0.1)
    raise BenchError(f"the server did not answer {url}; see {log}")


@contextmanager
def _process(site: Site, command: list[str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, start_new_session=True, **site.process_options()
        )
    try:
        yield process
    finally:
        if process.poll() is not None:
            print(f"The server ended by itself with status {process.returncode}; see {log}")
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def fresh_server(server: Server, results: Path) -> Iterator[Target]:
    """Starts the server on empty data. Call `enter_closed_network` first."""
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    with tempfile.TemporaryDirectory(prefix="data-", dir=cache_folder(), ignore_cleanup_errors=True) as data:
        os.chown(data, account.pw_uid, account.pw_gid)
        site = Site(server.install(), Path(data), account)
        launch = server.prepare(site)
        with _process(site, launch.command, results / "server.log") as process:
            log, file = results / "server.log", server.document_file()
            if server.ready_path:
                _fetch_when_up(SERVER_ORIGIN + server.ready_path, launch.headers, process, log)
            if file:
                document = file.read_bytes()
            else:
                document = _fetch_when_up(SERVER_ORIGIN + server.document, launch.headers, process, log)
            routes = Routes(parse_document(document), server.base_path)
            target = Target(
                url=PROXY_ORIGIN + server.base_path,
                spec=str(file) if file else PROXY_ORIGIN + server.document,
                headers=launch.headers,
                operations=[name for name, path in routes.operations.items() if not server.excludes(path)],
                excluded_paths=sorted(set(filter(server.excludes, routes.operations.values()))),
                data=site.data,
                log=results / "requests.jsonl",
            )
            with counting_proxy(PROXY_PORT, SERVER_PORT, routes, target.log):
                yield target
