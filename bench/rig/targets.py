"""The table of targets against the peer."""

from collections.abc import Sequence
from dataclasses import dataclass

from bench.rig.contrast import HEADING, Contrast, figure
from bench.rig.workspace import print_table

_HEADING = ("Measure", "Target", *HEADING, "Result")


@dataclass(frozen=True)
class Verdict:
    measure: str
    target: str
    figures: Sequence[str]  # Under the first columns of `HEADING`.
    met: bool

    def cells(self) -> list[str]:
        blanks = ["-"] * (len(HEADING) - len(self.figures))
        return [self.measure, self.target, *self.figures, *blanks, "met" if self.met else "MISSED"]


def at_most(times: float, measure: str, contrast: Contrast) -> Verdict:
    ours, theirs = contrast.medians
    return Verdict(measure, f"at most {figure(times)} times", contrast.cells(), ours <= times * theirs)


def at_least(times: float, measure: str, contrast: Contrast) -> Verdict:
    ours, theirs = contrast.medians
    met = ours > 0 and ours >= times * theirs
    return Verdict(measure, f"at least {figure(times)} times", contrast.cells(), met)


def share(least: float, measure: str, part: float, whole: float) -> Verdict:
    figures = [f"{figure(part)} of {figure(whole)}", "-", f"{part / whole:.1%}" if whole else "-"]
    return Verdict(measure, f"at least {least:.0%}", figures, part >= least * whole)


def print_verdicts(verdicts: Sequence[Verdict]) -> None:
    print_table(_HEADING, (verdict.cells() for verdict in verdicts))


def markdown(verdicts: Sequence[Verdict]) -> str:
    rows = [_HEADING, ["---"] * len(_HEADING), *(verdict.cells() for verdict in verdicts)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
