"""A proxy that logs each exchange, so that no tool is trusted to count for itself.

Bytes pass unchanged and each client connection has a server connection of its own: when the server hangs
up or answers early, the tool sees just that.
"""

import asyncio
import hashlib
import json
import socket
import threading
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from bench.rig.routes import Routes

LOGGED_BODY_BYTES = 600
CRASH_BODY_BYTES = 8000  # Of both bodies at a 5xx, so that input that the answer echoes can be recognised.
LOGGED_TARGET_CHARACTERS = 2000
MAX_HEAD_BYTES = 16 << 20  # Testers send huge targets and headers, and refusing them is the server's job.
CHUNK_BYTES = 1 << 16

_BROKEN_STREAM = (OSError, ValueError, asyncio.IncompleteReadError, asyncio.LimitOverrunError)


@dataclass
class _Message:
    first_line: list[str]
    headers: dict[str, str]
    digest: hashlib.blake2b
    body_start: bytearray = field(default_factory=bytearray)
    began: float = field(default_factory=time.monotonic)

    def take(self, data: bytes) -> None:
        self.digest.update(data)
        self.body_start += data[: CRASH_BODY_BYTES - len(self.body_start)]

    def text(self, most: int) -> str:
        body = bytes(self.body_start)
        if self.headers.get("content-encoding") == "gzip":
            with suppress(zlib.error):
                body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, most)
        return body[:most].decode(errors="replace")


class _Pipe:
    """One direction of a connection: forwards HTTP messages while it reads them."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def head(self) -> _Message:
        head = await self._until(b"\r\n\r\n")
        first, *lines = head.decode("latin-1").split("\r\n")
        fields = (line.partition(":") for line in lines if line)
        headers = {name.lower(): value.strip() for name, _, value in fields}
        return _Message([*first.split(" "), ""], headers, hashlib.blake2b(head, digest_size=8))

    async def body(self, message: _Message, *, may_end_with_connection: bool) -> None:
        if "chunked" in message.headers.get("transfer-encoding", "").lower():
            await self._chunks(message)
        elif "content-length" in message.headers:
            await self._exactly(int(message.headers["content-length"]), message)
        elif may_end_with_connection:
            while await self._some(CHUNK_BYTES, message):
                pass

    async def _chunks(self, message: _Message) -> None:
        while size := int((await self._until(b"\r\n")).partition(b";")[0], 16):
            await self._exactly(size, message)
            await self._until(b"\r\n")
        while await self._until(b"\r\n") != b"\r\n":
            pass

    async def _exactly(self, size: int, message: _Message) -> None:
        while size > 0:
            passed = await self._some(min(size, CHUNK_BYTES), message)
            if not passed:
                raise ConnectionResetError
            size -= passed

    async def _some(self, most: int, message: _Message) -> int:
        data = await self._reader.read(most)
        message.take(data)
        self._writer.write(data)
        await self._writer.drain()
        return len(data)

    async def _until(self, end: bytes) -> bytes:
        data = await self._reader.readuntil(end)
        self._writer.write(data)
        return data


class _Connection:
    def __init__(self, record: Callable[[_Message, _Message | None], None]) -> None:
        self._record = record
        self._unanswered: deque[_Message] = deque()

    async def pass_requests(self, pipe: _Pipe) -> None:
        with suppress(*_BROKEN_STREAM):
            while True:
                request = await pipe.head()
                self._unanswered.append(request)
                await pipe.body(request, may_end_with_connection=False)

    async def pass_responses(self, pipe: _Pipe) -> None:
        with suppress(*_BROKEN_STREAM):
            while True:
                response = await pipe.head()
                status = int(response.first_line[1])
                if status < 200 or not self._unanswered:
                    continue
                request = self._unanswered.popleft()
                try:
                    if request.first_line[0] != "HEAD" and status not in (204, 304):
                        await pipe.body(response, may_end_with_connection=True)
                finally:
                    self._record(request, response)

    def record_unanswered(self) -> None:
        while self._unanswered:
            self._record(self._unanswered.popleft(), None)


class _Proxy:
    def __init__(self, server_port: int, routes: Routes, log: TextIO) -> None:
        self._server_port = server_port
        self._routes = routes
        self._log = log
        self._began = time.monotonic()

    async def serve(self, listener: socket.socket, stop: threading.Event) -> None:
        server = await asyncio.start_server(self._accept, sock=listener, limit=MAX_HEAD_BYTES)
        await asyncio.to_thread(stop.wait)
        server.close()

    async def _accept(self, from_tool: asyncio.StreamReader, to_tool: asyncio.StreamWriter) -> None:
        connection = _Connection(self._record)
        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection(
                "127.0.0.1", self._server_port, limit=MAX_HEAD_BYTES
            )
            directions = [
                asyncio.create_task(connection.pass_requests(_Pipe(from_tool, to_server))),
                asyncio.create_task(connection.pass_responses(_Pipe(from_server, to_tool))),
            ]
            await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
            for direction in directions:
                direction.cancel()
            to_server.close()
        to_tool.close()
        connection.record_unanswered()

    def _record(self, request: _Message, response: _Message | None) -> None:
        method, target = request.first_line[:2]
        status = int(response.first_line[1]) if response else None
        most = CRASH_BODY_BYTES if status and status >= 500 else LOGGED_BODY_BYTES
        entry = {
            "at": round(request.began - self._began, 3),
            "operation": self._routes.match(method, target),
            "method": method,
            "target": target[:LOGGED_TARGET_CHARACTERS],
            "status": status,
            "media_type": request.headers.get("content-type", "")[:LOGGED_BODY_BYTES],
            "request": request.text(most),
            "response": response.text(most) if response else None,
            "digest": request.digest.hexdigest(),
        }
        self._log.write(json.dumps(entry) + "\n")


@contextmanager
def counting_proxy(port: int, server_port: int, routes: Routes, log_path: Path) -> Iterator[None]:
    """Serves on loopback from another thread. The log has one JSON line for each request."""
    stop = threading.Event()
    with socket.create_server(("127.0.0.1", port)) as listener, log_path.open("w", buffering=1) as log:
        proxy = _Proxy(server_port, routes, log)
        thread = threading.Thread(target=asyncio.run, args=(proxy.serve(listener, stop),))
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
