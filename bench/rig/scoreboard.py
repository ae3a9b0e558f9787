"""Prints the figures of duels and what Unrest missed in them, and judges them against the targets."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from bench.rig.cannot_succeed import CANNOT_SUCCEED
from bench.rig.contrast import HEADING, Contrast
from bench.rig.crashes import printable
from bench.rig.duel import Duel, Identity, by_message, by_operation, faults
from bench.rig.targets import Verdict, at_least, at_most, share
from bench.rig.trial import NORMAL_STATUSES, Trial
from bench.rig.workspace import print_table

SHOWN_ANSWERS = 3
ANSWER_CHARACTERS = 140


class Measure(NamedTuple):
    name: str
    of: Callable[[Duel], Contrast]
    join: Callable[[Iterable[float]], float] = sum

    def total(self, duels: Sequence[Duel]) -> tuple[str, Contrast]:
        return self.name, Contrast.over_servers([self.of(duel) for duel in duels], self.join)


REQUESTS = Measure("Requests", Duel.requests)
REACHED = Measure("Operations with a 2xx", Duel.reached)
MISSED = Measure("Operations that can succeed and never did", Duel.missed)
FAULTS = Measure("Distinct faults, by operation and message", Duel.faults_by_operation)
MESSAGES = Measure("Distinct faults, by message alone", Duel.faults_by_message)
CATCHING_UP = Measure("Seconds to the peer's final coverage", Duel.catching_up)
MEMORY = Measure("Peak MB on real servers", Duel.memory, max)
MEASURES = (REQUESTS, REACHED, MISSED, FAULTS, MESSAGES, CATCHING_UP, MEMORY)


def _shared(duels: Sequence[Duel], identity: Identity) -> tuple[int, int]:
    """How many of the peer's faults Unrest drew too, and how many they are, with all seeds together."""
    theirs = sum(len(faults(duel.theirs, identity)) for duel in duels)
    return theirs - sum(len(duel.only_theirs(identity)) for duel in duels), theirs


def print_figures(title: str, duels: Sequence[Duel]) -> None:
    operations = sum(len(duel.ours[0].reach.statuses) for duel in duels)
    possible = sum(len(duel.can_succeed) for duel in duels)
    labelled = all(duel.server in CANNOT_SUCCEED for duel in duels)
    known = "can succeed (model-labelled)" if labelled else "succeeded in some run"
    print(f"\n{title}: {possible} of {operations} operations {known}")
    totals = (measure.total(duels) for measure in MEASURES)
    print_table(("", *HEADING), ([f"  {name}", *contrast.cells()] for name, contrast in totals))
    (both, theirs), (both_messages, messages) = _shared(duels, by_operation), _shared(duels, by_message)
    print(
        f"  Over all seeds, Unrest drew {both} of the peer's {theirs} faults,"
        f" and {both_messages} of its {messages} messages"
    )
    for trial in (trial for duel in duels for trial in duel.ours + duel.theirs):
        if trial.status not in NORMAL_STATUSES:
            ending = "was killed" if trial.status is None else f"ended with {trial.status}"
            print(f"  Counted although it {ending}: {trial.version}, seed {trial.settings.seed}")


def _print_answers(operation: str, trials: Sequence[Trial]) -> None:
    statuses = sum((Counter(trial.reach.statuses[operation]) for trial in trials), Counter[str]())
    bodies = {status: body for trial in trials for status, body in trial.reach.refusals[operation].items()}
    for status, count in statuses.most_common(SHOWN_ANSWERS):
        print(f"      {status} x{count} {printable(bodies[status])[:ANSWER_CHARACTERS]}")
    if not statuses:
        print("      never sent")


def print_misses(duel: Duel) -> None:
    print(f"\n{duel.server}: what Unrest missed")
    for operation in sorted(duel.can_succeed, key=lambda name: name.split()[::-1]):
        if failed := [trial for trial in duel.ours if operation not in trial.reach.reached_at]:
            peer = sum(operation in trial.reach.reached_at for trial in duel.theirs)
            runs = f"{len(failed)} of {len(duel.ours)} runs"
            print(f"  no 2xx in {runs} (the peer had one in {peer}): {operation}")
            _print_answers(operation, failed)
    drawn = faults(duel.ours, by_message)
    for crash in duel.only_theirs(by_operation):
        elsewhere = " (Unrest drew it from another operation)" if by_message(crash) in drawn else ""
        print(f"  fault of {crash.operation}: {crash.message}{elsewhere}\n      {crash.example}")
    for operation, reason in CANNOT_SUCCEED.get(duel.server, {}).items():
        if operation in duel.ever_reached or operation not in duel.ours[0].reach.statuses:
            print(f"  wrong label, not used: {operation} ({reason})")


def judge(duels: Sequence[Duel]) -> list[Verdict]:
    theirs = "The peer's faults that Unrest drew too"
    return [
        at_most(0.5, *MISSED.total(duels)),
        at_least(1.5, *FAULTS.total(duels)),
        at_least(1.5, *MESSAGES.total(duels)),
        share(0.9, f"{theirs}, by operation and message", *_shared(duels, by_operation)),
        share(0.9, f"{theirs}, by message alone", *_shared(duels, by_message)),
        at_most(0.1, *CATCHING_UP.total(duels)),
        at_most(0.25, *MEMORY.total(duels)),
    ]
