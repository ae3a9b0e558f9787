"""What the binary under test says of itself in `--help`."""

import os
import re
import shlex
import subprocess
from functools import cache
from pathlib import Path

FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][a-z-]*")
OWN_TASKS = ("build", "package", "test", "coverage", "lint", "bench")


def binary() -> Path:
    if "UNREST_BINARY" not in os.environ:
        raise RuntimeError("set UNREST_BINARY to the unrest to test")
    return Path(os.environ["UNREST_BINARY"]).resolve()


@cache
def help_of(*command: str) -> str:
    return subprocess.check_output([binary(), *command, "--help"], text=True)


def names_under(heading: str, *command: str) -> list[str]:
    """The first word of each entry under a heading, such as "Checks"."""
    entries = help_of(*command).split(f"\n{heading}:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+)", entries, re.MULTILINE)


def commands() -> list[str]:
    return names_under("Subcommands")


def flags_of(*command: str) -> set[str]:
    return set(FLAG.findall(" ".join(re.findall(r"^  (-\S+)", help_of(*command), re.MULTILINE))))


def as_unrest(line: str) -> str:
    """`./run` passes on to the binary whatever is not a task of its own."""
    program, _, rest = line.partition(" ")
    return f"unrest {rest}" if program == "./run" and not rest.startswith(OWN_TASKS) else line


def unknown_words(line: str) -> list[str]:
    """The command or flags of an `unrest …` line that the binary lacks."""
    words = shlex.split(line.split(" | ")[0])[1:]
    command = words[:1] if words and not words[0].startswith("-") else []
    if command and command[0] not in commands():
        return [] if command[0].rstrip("…").isupper() else command  # Capitals stand for any.
    known = flags_of(*command)
    known |= {f"{flag}-regex" for flag in known if flag.startswith(("--include-", "--exclude-"))}
    return [word for word in words if FLAG.fullmatch(word) and word not in known]
