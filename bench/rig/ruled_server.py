"""A server that enforces an operation's rules, and gives no reason for a refusal."""

import json
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import parse_qsl

from bench.referee.parameters import read_fields
from bench.rig.ruled_operations import RuledOperation

DOCUMENT_PATH = "/openapi.json"
SHUTDOWN_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Received:
    status: int
    method: str
    path: str
    query: tuple[tuple[str, str], ...]
    body: tuple[tuple[str, str], ...]
    present: tuple[str, ...]  # The declared parameters that it held, in order of name.


def _fields(encoded: str) -> tuple[tuple[str, str], ...]:
    """In order of name, so that a mere change of order makes no new request."""
    return tuple(sorted(parse_qsl(encoded, keep_blank_values=True), key=lambda field: field[0]))


def _judge(operation: RuledOperation, method: str, target: str, form: str) -> Received:
    path, _, encoded = target.partition("?")
    query, body = _fields(encoded), _fields(form)
    parameters = operation.parameters
    request = {**read_fields(parameters, "query", query), **read_fields(parameters, "body", body)}
    if path != operation.path:
        status = HTTPStatus.NOT_FOUND
    elif method != operation.method:
        status = HTTPStatus.METHOD_NOT_ALLOWED
    else:
        status = HTTPStatus.OK if operation.accepts(request) else HTTPStatus.BAD_REQUEST
    return Received(status, method, path, query, body, tuple(sorted(request)))


@contextmanager
def ruled_server(operation: RuledOperation) -> Iterator[tuple[str, list[Received]]]:
    """Gives the document's URL, and a list that grows by every request but those for the document."""
    received: list[Received] = []

    # Not http.server, which spends most of its time on headers and limits a request line to 64 kB.
    class Handler(socketserver.StreamRequestHandler):
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                while line := self.rfile.readline():
                    method, target, _ = line.decode(errors="replace").split(" ")
                    self._answer(method, target, self._read_body())

        def _read_body(self) -> str:
            length = 0
            while header := self.rfile.readline().strip():
                name, _, value = header.partition(b":")
                if name.lower() == b"content-length":
                    length = int(value)
            return self.rfile.read(length).decode(errors="replace")

        def _answer(self, method: str, target: str, body: str) -> None:
            if (method, target) == ("GET", DOCUMENT_PATH):
                self._send(HTTPStatus.OK, json.dumps(operation.document))
                return
            request = _judge(operation, method, target, body)
            received.append(request)
            self._send(HTTPStatus(request.status))

        def _send(self, status: HTTPStatus, content: str = "") -> None:
            head = f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Length: {len(content)}\r\n"
            media_type = "Content-Type: application/json\r\n" if content else ""
            self.wfile.write(f"{head}{media_type}\r\n{content}".encode())

    class Server(socketserver.ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(SHUTDOWN_POLL_SECONDS,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}{DOCUMENT_PATH}", received
        finally:
            server.shutdown()
