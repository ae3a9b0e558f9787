"""One tool's run on one fresh server, and the files that keep it."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from bench.rig.crashes import Crash, echoed_words, first_crashes
from bench.rig.reach import Reach, exchanges_within
from bench.rig.real_servers import Target
from bench.rig.testers import Settings, Tester, watched
from bench.rig.workspace import read_json, read_json_lines, write_json, write_json_lines

NORMAL_STATUSES = (0, 1)  # Both tools exit with 1 when they have found faults.
SUMMARY = "trial.json"
# Every 5xx as it came, so that another rule for telling them apart needs no new run.
CRASHES = "crashes.jsonl"


@dataclass(frozen=True)
class Trial:
    version: str
    settings: Settings
    status: int | None  # None if it was killed.
    peak_megabytes: float
    reach: Reach
    crashes: list[Crash]

    @classmethod
    def load_together(cls, folders: Sequence[Path]) -> list[Self]:
        """Trials of one server, so that a fault has the same message in all."""
        summaries = [read_json(folder / SUMMARY) for folder in folders]
        logs = [read_json_lines(folder / CRASHES) for folder in folders]
        echoed = echoed_words(exchange for log in logs for exchange in log)
        return [
            cls(
                saved["version"],
                Settings(**saved["settings"]),
                saved["status"],
                saved["peak_megabytes"],
                Reach(**saved["reach"]),
                first_crashes(log, echoed),
            )
            for saved, log in zip(summaries, logs, strict=True)
        ]


def run_trial(
    tester: Tester, target: Target, settings: Settings, overrun_seconds: int, extra: Sequence[str] = ()
) -> bool:
    """Saves the trial beside the proxy's log, and tells whether the tool ended as it should."""
    folder = target.log.parent
    with watched([*tester.command_in(folder), *target.flags(), *settings.flags(), *extra], folder) as run:
        status = run.status_within(settings.seconds + overrun_seconds)
    seconds = time.time() - run.launched
    exchanges = exchanges_within(settings.seconds, target)
    reach = Reach.count(exchanges, target.operations)
    ending = "killed" if status is None else f"exit status {status}"
    print(f"  {reach}; {run.peak_megabytes:.0f} MB\n  {ending} after {seconds:.0f} s; see {folder}")
    if exchanges:
        write_json_lines(folder / CRASHES, (one for one in exchanges if (one["status"] or 0) >= 500))
        summary = {"version": tester.version, "status": status, "peak_megabytes": run.peak_megabytes}
        write_json(folder / SUMMARY, summary | {"settings": asdict(settings), "reach": asdict(reach)})
    return status in NORMAL_STATUSES
