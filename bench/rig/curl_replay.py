"""Pastes each fault's curl line into a shell, as a reader of the report would."""

import re
import subprocess
from pathlib import Path

from bench.rig.workspace import read_json, write_json_lines

REPLAY_SECONDS = 60
KEPT_OUTPUT_BYTES = 2000

_STATUS_LINE = re.compile(rb"HTTP/[\d.]+ (\d{3})[^\n]*\r\n")


def _paste(script: str, environment: dict[str, str], folder: Path) -> bytes:
    # From a file, because a line with a large body is too long to be an argument.
    path = folder / "replay.sh"
    path.write_text(script + "\n")
    try:
        return subprocess.run(
            ["bash", path],
            env=environment,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=REPLAY_SECONDS,
            check=False,
        ).stdout
    except subprocess.TimeoutExpired as late:
        return late.stdout or b""
    finally:
        path.unlink()


def replay_faults(report: Path, environment: dict[str, str]) -> bool:
    """Whether every line ends in the status that its fault reports."""
    outcomes = []
    for fault in read_json(report)["faults"]:
        output = _paste(fault["curl"], environment, report.parent)
        answers = list(_STATUS_LINE.finditer(output))
        status = int(answers[-1][1]) if answers else None
        reported = fault.get("status") or None
        shown = output[answers[-1].start() if answers else 0 :][:KEPT_OUTPUT_BYTES].decode(errors="replace")
        outcomes.append(
            {"id": fault["id"], "reported": reported, "got": status, "curl": fault["curl"], "output": shown}
        )
        if status != reported:
            where = ", ".join(fault["operations"][:3])
            print(f"  {fault['id']} {fault['check']} {where}: reported {reported}, curl got {status}")
    same = sum(outcome["reported"] == outcome["got"] for outcome in outcomes)
    write_json_lines(report.parent / "replay.jsonl", outcomes)
    print(f"  {same} of {len(outcomes)} curl lines gave the reported status; see replay.jsonl")
    return same == len(outcomes)
