"""Both tools' trials on one server, and the measures that they give."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from bench.rig.cannot_succeed import CANNOT_SUCCEED
from bench.rig.contrast import Contrast
from bench.rig.crashes import Crash
from bench.rig.trial import Trial

Identity = Callable[[Crash], tuple[str, ...]]


def by_operation(crash: Crash) -> tuple[str, ...]:
    return crash.message, crash.operation


def by_message(crash: Crash) -> tuple[str, ...]:
    """Counts a cause that many operations share once, and so merges all crashes that say nothing."""
    return (crash.message,)


def faults(trials: Iterable[Trial], identity: Identity) -> dict[tuple[str, ...], Crash]:
    return {identity(crash): crash for trial in trials for crash in trial.crashes}


@dataclass(frozen=True)
class Duel:
    server: str
    ours: list[Trial]  # Both in the order of their seeds.
    theirs: list[Trial]

    @classmethod
    def load(cls, server: str, ours: list[Path], theirs: list[Path]) -> Self:
        trials = Trial.load_together(ours + theirs)
        return cls(server, trials[: len(ours)], trials[len(ours) :])

    @cached_property
    def ever_reached(self) -> set[str]:
        return {operation for trial in self.ours + self.theirs for operation in trial.reach.reached_at}

    @cached_property
    def can_succeed(self) -> set[str]:
        """Where the server has no labels, only what some run reached is known to."""
        if self.server not in CANNOT_SUCCEED:
            return self.ever_reached
        return (self.ours[0].reach.statuses.keys() - CANNOT_SUCCEED[self.server].keys()) | self.ever_reached

    def _each(self, measure: Callable[[Trial], float]) -> Contrast:
        return Contrast(list(map(measure, self.ours)), list(map(measure, self.theirs)))

    def requests(self) -> Contrast:
        return self._each(lambda trial: trial.reach.requests())

    def reached(self) -> Contrast:
        return self._each(lambda trial: len(trial.reach.reached_at))

    def missed(self) -> Contrast:
        return self._each(lambda trial: len(self.can_succeed - trial.reach.reached_at.keys()))

    def faults_by_operation(self) -> Contrast:
        return self._each(lambda trial: len(faults([trial], by_operation)))

    def faults_by_message(self) -> Contrast:
        return self._each(lambda trial: len(faults([trial], by_message)))

    def catching_up(self) -> Contrast:
        """Seconds until as many operations had given a 2xx as the peer ended with, for the same seed."""
        finals = [len(trial.reach.reached_at) for trial in self.theirs]

        def seconds(trials: list[Trial]) -> list[float]:
            return [trial.reach.seconds_to(final) for trial, final in zip(trials, finals, strict=True)]

        return Contrast(seconds(self.ours), seconds(self.theirs))

    def memory(self) -> Contrast:
        return self._each(lambda trial: trial.peak_megabytes)

    def only_theirs(self, identity: Identity) -> list[Crash]:
        """The faults that some run of the peer drew, and none of Unrest."""
        ours, theirs = faults(self.ours, identity), faults(self.theirs, identity)
        return [theirs[key] for key in sorted(theirs.keys() - ours.keys())]
