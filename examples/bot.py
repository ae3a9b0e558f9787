#!/usr/bin/env python3
"""A bot for `unrest monitor`: it checks that each book of the demo shop has an author who exists.

    bots:
      - {name: authors, command: [python3, bot.py], every: 1m}

Unrest starts it for each round. docs/bots.md describes the messages.
"""

import json
import sys
from typing import Any


def say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def hear() -> dict[str, Any]:
    line = sys.stdin.readline()
    if not line:
        sys.exit(0)
    message: dict[str, Any] = json.loads(line)
    return message


def get(path: str) -> dict[str, Any]:
    say(type="send", method="GET", path=path)
    reply = hear()
    if reply["type"] == "refused":
        sys.exit(f"GET {path} was refused: {reply['reason']}")
    return reply


def main() -> None:
    hear()  # "start", with the API's name and the operations that may be sent
    listing = get("/books?limit=10")
    if listing["status"] != 200:
        return
    for book in json.loads(listing["body"])["items"]:
        # Whoever deletes an author first deletes the books, so only a book that is still there counts.
        author = get(f"/authors/{book['author_id']}")
        if author["status"] == 404 and get(f"/books/{book['id']}")["status"] == 200:
            say(type="fail", cause="orphaned book", message=f"book {book['id']} has no author", steps=2)


if __name__ == "__main__":
    main()
