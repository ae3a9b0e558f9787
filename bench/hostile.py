"""Sees that Unrest keeps to its time and memory against a server that misbehaves, and says what happened."""

import argparse
import re
import select
import socket
import ssl
import subprocess
import time
from pathlib import Path

from bench.rig.misbehaviour import ELSEWHERE_PORT, MISBEHAVIOURS, Misbehaviour, misbehaving_server
from bench.rig.network import enter_closed_network
from bench.rig.workspace import (
    add_binary_option,
    fresh_results,
    output_of,
    print_table,
    unrest_binary,
    write_json,
)

BUDGET_SECONDS = 2
REQUEST_SECONDS = 1
MOST_SECONDS = 12
MOST_MEGABYTES = 400
BAD_CERTIFICATE = "bad-certificate"

_NOTE = {
    "type": "object",
    "required": ["id"],
    "properties": {"id": {"type": "integer"}, "name": {"type": "string"}},
}
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def _operation(schema: object, **more: object) -> dict[str, object]:
    content = {media: {"schema": schema} for media in ("application/json", "application/xml")}
    return {"responses": {"2XX": {"description": "", "content": content}, "4XX": {"description": ""}}, **more}


def _document() -> dict[str, object]:
    body = {"content": {"application/json": {"schema": {"properties": {"name": {"type": "string"}}}}}}
    paths = {
        "/notes": {
            "get": _operation({"type": "array", "items": _NOTE}),
            "post": _operation(_NOTE, requestBody=body),
        },
        "/notes/{id}": {
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}],
            "get": _operation(_NOTE),
            "delete": _operation({}),
        },
    }
    return {"openapi": "3.0.3", "paths": paths}


def _self_signed(folder: Path) -> ssl.SSLContext:
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = ["req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=other.test"]
    output_of("openssl", *request, "-keyout", key, "-out", certificate)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


def _try(binary: Path, name: str, elsewhere: socket.socket) -> list[object]:
    folder = fresh_results("hostile", name)
    write_json(folder / "api.json", _document())
    how = MISBEHAVIOURS.get(name, Misbehaviour(list, "certificate"))
    with misbehaving_server(how, _self_signed(folder) if name == BAD_CERTIFICATE else None) as url:
        timed = [
            "time",
            "--quiet",
            "--format=%M",
            "--output=kilobytes",
            "timeout",
            "-sKILL",
            str(3 * MOST_SECONDS),
        ]
        limits = ["--max-time", str(BUDGET_SECONDS), "--request-timeout", str(REQUEST_SECONDS), "--seed", "1"]
        began = time.monotonic()
        with (folder / "output.txt").open("wb") as output:
            command = [
                *timed,
                str(binary),
                "fuzz",
                "api.json",
                "--url",
                url,
                *limits,
                "--report",
                "json=report.json",
            ]
            status = subprocess.call(command, cwd=folder, stdout=output, stderr=output)
        seconds = time.monotonic() - began
    megabytes = int((folder / "kilobytes").read_text().split()[-1]) // 1024
    shown = (folder / "output.txt").read_bytes().decode()
    flaws = {
        f"exit status {status}": status not in (0, 1, 2),
        "too slow": seconds > MOST_SECONDS,
        "too large": megabytes > MOST_MEGABYTES,
        "not told": not re.search(how.told_as, shown),
        "printed a control character": _CONTROL_CHARACTER.search(shown),
        "called another host": select.select([elsewhere], [], [], 0)[0],
    }
    return [name, f"{seconds:.1f}", megabytes, ", ".join(flaw for flaw, found in flaws.items() if found)]


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    names = [*MISBEHAVIOURS, BAD_CERTIFICATE]
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}")
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - set(names):
        parser.error(f"there is no misbehaviour named {', '.join(sorted(unknown))}")
    binary = unrest_binary(options.binary)
    enter_closed_network()
    with socket.create_server(("127.0.0.2", ELSEWHERE_PORT)) as elsewhere:
        rows = [_try(binary, name, elsewhere) for name in options.names or names]
    print_table(("misbehaviour", "seconds", "MB", "flaws"), rows)
    return not any(flaws for *_, flaws in rows)
