"""A server that answers every request in one of many bad ways."""

import gzip
import itertools
import json
import random
import socket
import socketserver
import ssl
import string
import struct
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache

MEGABYTE = 1 << 20
NEARLY_TOO_LARGE = 15 * MEGABYTE
ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\r\u202e"
ELSEWHERE_PORT = 9009


@dataclass(frozen=True)
class Misbehaviour:
    answer: Callable[[], Iterable[bytes]]
    told_as: str  # a regular expression for what Unrest must say of it, if the answer is wrong
    resets: bool = False


def _head(status: int = 200, *headers: str, media: str = "application/json") -> bytes:
    return "\r\n".join(
        [f"HTTP/1.1 {status} X", f"Content-Type: {media}", "Connection: close", *headers, "", ""]
    ).encode()


def _whole(body: bytes, status: int = 200, *headers: str, media: str = "application/json") -> list[bytes]:
    return [_head(status, f"Content-Length: {len(body)}", *headers, media=media), body]


def _endless(start: bytes, piece: bytes) -> Iterable[bytes]:
    return itertools.chain([start], itertools.repeat(piece))


def _dripping(start: bytes) -> Iterator[bytes]:
    for piece in _endless(start, b" "):
        yield piece
        time.sleep(0.1)


@cache
def _bomb(layers: int) -> bytes:
    return gzip.compress(_bomb(layers - 1)) if layers > 1 else gzip.compress(bytes(16 * MEGABYTE)) * 64


def _word() -> str:
    return "".join(random.choices(string.ascii_lowercase, k=9))


def _json(value: object, status: int = 200) -> list[bytes]:
    return _whole(json.dumps(value).encode(), status)


def _filled(piece: bytes, start: bytes = b"", end: bytes = b"") -> bytes:
    return start + piece * (NEARLY_TOO_LARGE // len(piece)) + end


_ENTITIES = b"".join(b'<!ENTITY e%d "%s">' % (level + 1, b"&e%d;" % level * 10) for level in range(12))

MISBEHAVIOURS = {
    "endless-body": Misbehaviour(lambda: _endless(_head(), b"[0]," * 16384), "longer than"),
    "endless-chunks": Misbehaviour(
        lambda: _endless(_head(200, "Transfer-Encoding: chunked"), b"1\r\n0\r\n" * 8192),
        "longer than|did not end",
    ),
    "endless-chunk-size": Misbehaviour(
        lambda: _endless(_head(200, "Transfer-Encoding: chunked") + b"1;", b"a" * 65536),
        "not HTTP|longer than",
    ),
    "endless-headers": Misbehaviour(
        lambda: _endless(b"HTTP/1.1 200 X\r\n", b"A: b\r\n" * 999), "longer than"
    ),
    "endless-continues": Misbehaviour(
        lambda: itertools.repeat(b"HTTP/1.1 100 X\r\n\r\n" * 999), "did not end"
    ),
    "dripping-body": Misbehaviour(lambda: _dripping(_head()), "did not end"),
    "dripping-head": Misbehaviour(lambda: _dripping(b"HTTP/1.1 200 X\r\nA:"), "did not end"),
    "bomb": Misbehaviour(lambda: _whole(_bomb(1), 200, "Content-Encoding: gzip"), "longer than"),
    "bomb-in-a-bomb": Misbehaviour(
        lambda: _whole(_bomb(2), 200, "Content-Encoding: gzip, gzip"), "longer than"
    ),
    "entity-bomb": Misbehaviour(
        lambda: _whole(
            b'<!DOCTYPE a [<!ENTITY e0 "a">%s]><a><id>&e12;</id></a>' % _ENTITIES, media="application/xml"
        ),
        "",
    ),
    "deep-json": Misbehaviour(lambda: _whole(b"[" * 400_000 + b"]" * 400_000), "levels"),
    "deep-xml": Misbehaviour(
        lambda: _whole(b"<a>" * MEGABYTE + b"</a>" * MEGABYTE, media="application/xml"), ""
    ),
    "wide-json": Misbehaviour(lambda: _whole(_filled(b"{},", b"[", b"{}]")), "values"),
    "many-items": Misbehaviour(lambda: _json([{"id": n, "name": _word()} for n in range(50_000)]), "object"),
    "ever-new-fields": Misbehaviour(lambda: _json({_word(): {_word(): 1} for _ in range(2000)}), "required"),
    "ever-new-crashes": Misbehaviour(lambda: _json({"error": f"cannot {_word()} the {_word()}"}, 500), "500"),
    "huge-id": Misbehaviour(lambda: _whole(_filled(b"7", b'{"id": "', b'"}'), 201), "integer"),
    "huge-crash": Misbehaviour(lambda: _whole(_filled(b"\tat a.b(c:1) '[{"), 500, media="text/plain"), "500"),
    "huge-refusal": Misbehaviour(
        lambda: _whole(_filled(b'"name must be ",', b'{"errors": [', b"0]}"), 400), "400"
    ),
    "invalid-utf-8": Misbehaviour(lambda: _whole(b'{"id": 1, "name": "\xff\xc0\xed\xa0\x80"}'), "UTF-8"),
    "short-body": Misbehaviour(lambda: [_head(200, "Content-Length: 99"), b"{}"], "before the answer ended"),
    "long-body": Misbehaviour(lambda: [_head(200, "Content-Length: 3"), b'{"id": 1}'], "not JSON"),
    "two-lengths": Misbehaviour(lambda: _whole(b"{}", 200, "Content-Length: 1"), "not HTTP"),
    "negative-length": Misbehaviour(lambda: [_head(200, "Content-Length: -1")], "not HTTP"),
    "reset": Misbehaviour(lambda: [_head(200, "Content-Length: 9")], "reset", resets=True),
    "redirect": Misbehaviour(
        lambda: _whole(b"", 307, f"Location: http://127.0.0.2:{ELSEWHERE_PORT}/"), "307"
    ),
    "location-elsewhere": Misbehaviour(
        lambda: _whole(b"{}", 201, f"Location: http://127.0.0.2:{ELSEWHERE_PORT}/notes/1"), "Left behind"
    ),
    "retry-in-a-year": Misbehaviour(lambda: _whole(b"", 429, "Retry-After: 31536000"), "429"),
    "terminal-escapes": Misbehaviour(lambda: _whole(ESCAPES.encode(), 500, media="text/\x9b2J"), "500"),
}


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def handle_error(self, *_: object) -> None:
        """Unrest is meant to hang up on most of these answers."""


@contextmanager
def misbehaving_server(how: Misbehaviour, tls: ssl.SSLContext | None = None) -> Iterator[str]:
    def serve(peer: socket.socket, *_: object) -> None:
        peer = tls.wrap_socket(peer, server_side=True) if tls else peer
        peer.recv(MEGABYTE)
        for piece in how.answer():
            peer.sendall(piece)
        if how.resets:
            peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            peer.close()
            return
        peer.shutdown(socket.SHUT_WR)
        with suppress(OSError):
            while peer.recv(MEGABYTE):
                pass

    with _Server(("127.0.0.1", 0), serve) as server:  # type: ignore[arg-type]
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
