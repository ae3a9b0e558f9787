"""An nginx that gives every request the same JSON at once, so that a tester is the slow side."""

import json
import socket
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.rig.packages import from_debian
from bench.rig.real_servers import SERVER_ORIGIN, SERVER_PORT
from bench.rig.workspace import running, wait_for

_STATUS_PATH = "/nginx-status"


def install_nginx() -> Path:
    return from_debian("nginx", "nginx") / "usr/sbin/nginx"


@dataclass
class Nginx:
    log: Path
    _asked: int = 0

    def requests(self) -> int:
        """By its own counter, less these questions."""
        self._asked += 1
        with urllib.request.urlopen(SERVER_ORIGIN + _STATUS_PATH) as status:
            return int(status.read().splitlines()[2].split()[2]) - self._asked

    def first_request_time(self) -> float | None:
        """By the wall clock. Takes `logged`."""
        line, complete, _ = self.log.read_bytes().partition(b"\n")
        return float(line.split()[0]) if complete else None


def _listening() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", SERVER_PORT)) == 0


@contextmanager
def fixed_answer(answer: object, folder: Path, *, logged: bool) -> Iterator[Nginx]:
    """Serves at `SERVER_ORIGIN` from one process. Call `enter_closed_network` first."""
    server, config = Nginx(folder / "requests.txt"), folder / "nginx.conf"
    buffers = (f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    config.write_text(f"""daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
  {" ".join(buffers)}
  log_format timed '$msec $request';
  access_log {f"{server.log.name} timed" if logged else "off"};
  keepalive_requests 1000000000;
  server {{
    listen 127.0.0.1:{SERVER_PORT};
    location = {_STATUS_PATH} {{ stub_status; access_log off; }}
    location / {{ types {{}} default_type application/json; return 200 '{json.dumps(answer)}'; }}
  }}
}}
""")
    with running(install_nginx(), "-p", folder, "-c", config, log=folder / "server.log"):
        wait_for(f"nginx; see {folder}", _listening, seconds=10, pause=0.02)
        yield server
