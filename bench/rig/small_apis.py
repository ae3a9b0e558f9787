"""Many small APIs and a webhook, on one thread, which note who sent them what and when."""

import asyncio
import json
import threading
import time
from collections import defaultdict
from typing import Any

FIRST_PORT = 20_000
WEBHOOK_PORT = FIRST_PORT - 1
ITEM = {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}}
ANSWERS = {"200": {"description": "An item", "content": {"application/json": {"schema": ITEM}}}}
DOCUMENT = {
    "openapi": "3.0.3",
    "info": {"title": "Small", "version": "1"},
    "paths": {path: {"get": {"responses": ANSWERS}} for path in ("/first", "/last")},
}


class SmallApis:
    def __init__(self, host: str, count: int) -> None:
        self.broken: set[int] = set()  # These leave the id out of /last.
        self.requests: dict[int, list[tuple[float, str]]] = defaultdict(list)  # When, and from where.
        self.alerts: list[Any] = []
        loop = asyncio.new_event_loop()
        for port in range(WEBHOOK_PORT, FIRST_PORT + count):
            loop.run_until_complete(asyncio.start_server(self._serve, host, port))
        threading.Thread(target=loop.run_forever, daemon=True).start()

    def _answer(self, api: int, sender: str, path: str, body: bytes) -> object:
        if api < 0:
            self.alerts.append(json.loads(body))
            return {}
        self.requests[api].append((time.monotonic(), sender))
        return {} if api in self.broken and path.startswith("/last") else {"id": 1}

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        api, sender = writer.get_extra_info("sockname")[1] - FIRST_PORT, writer.get_extra_info("peername")[0]
        try:
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").lower()
                length = head.partition("content-length:")[2].partition("\r")[0]
                body = await reader.readexactly(int(length or 0))
                text = json.dumps(self._answer(api, sender, head.split()[1], body))
                headers = f"Content-Type: application/json\r\nContent-Length: {len(text)}"
                writer.write(f"HTTP/1.1 200 OK\r\n{headers}\r\n\r\n{text}".encode())
        except (asyncio.IncompleteReadError, OSError):
            writer.close()
