"""Measures Unrest's random forest on the published labelled requests of eight industrial operations.

auc: its cross-validated AUC is close to that of scikit-learn's forest, which has the published features.
selection: after 100 labels, choosing them actively gives better accuracy than choosing them at random.
"""

import argparse
import json
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

from bench.referee.parameters import Parameter
from bench.rig.ruled_operations import RuledOperation, add_only_option, ruled_operations
from bench.rig.workspace import ROOT, BenchError, fresh_results, print_table, unrest_binary, write_json

DRIVER_TARGET = "unrest_forest_bench"
DRIVER_SECONDS = 1800
FOLDS = 5
FOLD_SEED = 1
TREES = 300
MAX_AUC_SHORTFALL = 0.005
LABEL_BUDGET = 100
HELD_OUT_SHARE = 0.2
VALID_ABOVE = 0.5


def _typed(parameter: Parameter, text: str) -> Any:
    if parameter.type == "array":
        return text.split(",")
    return json.loads(text) if parameter.is_number or parameter.type == "boolean" else text


def _row(parameters: Mapping[str, Parameter], fields: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    row: dict[str, dict[str, Any]] = {}
    for name, text in fields.items():
        row.setdefault(parameters[name].location, {})[name] = _typed(parameters[name], text)
    return row


def _published_features(parameters: Sequence[Parameter], fields: Mapping[str, str]) -> Iterator[float]:
    """Presence, a flag for each choice, and a number's value. Their scaling makes no difference to a tree."""
    for parameter in parameters:
        text = fields.get(parameter.name)
        yield text is not None
        values = [] if text is None else [parameter.read(item) for item in text.split(",")]
        yield from (choice in values for choice in parameter.choices)
        if parameter.is_number:
            yield float(text or 0)


def _pick(items: Sequence[Any], indices: Sequence[int]) -> list[Any]:
    return [items[index] for index in indices]


@dataclass(frozen=True)
class Trial:
    """One operation's labelled requests, as each of the two forests takes them."""

    command: Sequence[str]
    rows: Sequence[object]
    features: Sequence[Sequence[float]]
    labels: Sequence[int]
    seeds: int

    def job(self, seed: int, train: Sequence[int], test: Sequence[int]) -> dict[str, Any]:
        rows, labels = _pick(self.rows, train), _pick(self.labels, train)
        return {"seed": seed, "rows": rows, "labels": labels, "test": _pick(self.rows, test)}

    def our_scores(self, jobs: Sequence[Mapping[str, Any]]) -> list[list[float]]:
        """For each job, the probability that each of its test rows is valid."""
        lines = "".join(json.dumps(job) + "\n" for job in jobs)
        try:
            output = subprocess.check_output(self.command, input=lines, text=True, timeout=DRIVER_SECONDS)
            scores = [list(map(float, json.loads(line)["scores"])) for line in output.splitlines()]
        except (OSError, subprocess.SubprocessError) as error:
            raise BenchError(f"the driver failed: {error}") from None
        except (LookupError, TypeError, ValueError):
            raise BenchError('each line from the driver must be {"scores": [NUMBER, ...]}') from None
        if list(map(len, scores)) != [len(job["test"]) for job in jobs]:
            raise BenchError("the driver must answer each job with one score for each test row")
        return scores

    def their_scores(self, train: Sequence[int], test: Sequence[int]) -> Any:
        forest = RandomForestClassifier(TREES, random_state=FOLD_SEED)
        forest.fit(_pick(self.features, train), _pick(self.labels, train))
        return forest.predict_proba(_pick(self.features, test))[:, 1]


def _trial(operation: RuledOperation, driver: Path, results: Path, seeds: int) -> Trial:
    document = results / f"{operation.name}-openapi.json"
    write_json(document, operation.document)
    requests = operation.labelled_requests()
    # A parameter that no request holds would only add constant columns.
    used = [operation.parameters[name] for name in sorted({name for row, _ in requests for name in row})]
    return Trial(
        command=[str(driver), str(document), operation.label],
        rows=[_row(operation.parameters, fields) for fields, _ in requests],
        features=[list(_published_features(used, fields)) for fields, _ in requests],
        labels=[int(valid) for _, valid in requests],
        seeds=seeds,
    )


def _auc(trial: Trial) -> tuple[float, float]:
    splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=FOLD_SEED)
    folds = list(splitter.split(trial.labels, trial.labels))
    truths = [_pick(trial.labels, test) for _, test in folds]
    ours = trial.our_scores([trial.job(FOLD_SEED, *fold) for fold in folds])
    theirs = [trial.their_scores(*fold) for fold in folds]
    return mean(map(roc_auc_score, truths, ours)), mean(map(roc_auc_score, truths, theirs))


def _selection(trial: Trial) -> tuple[float, float]:
    splitter = StratifiedShuffleSplit(trial.seeds, test_size=HELD_OUT_SHARE, random_state=FOLD_SEED)
    splits = list(splitter.split(trial.labels, trial.labels))
    truths = [_pick(trial.labels, test) for _, test in splits]
    jobs = [trial.job(seed, *split) for seed, split in enumerate(splits, 1)]

    def accuracy(selection: str) -> float:
        answers = trial.our_scores([{**job, "budget": LABEL_BUDGET, "selection": selection} for job in jobs])
        guesses = ([int(score > VALID_ABOVE) for score in scores] for scores in answers)
        return float(mean(map(accuracy_score, truths, guesses)))

    return accuracy("active"), accuracy("random")


@dataclass(frozen=True)
class Part:
    measure: Callable[[Trial], tuple[float, float]]
    headings: tuple[str, str]
    goal: str
    is_met: Callable[[float], bool]  # Given the lead of the first mean over the second.


PARTS = {
    "auc": Part(
        _auc,
        ("Unrest", "scikit-learn"),
        f"the mean AUC is at most {100 * MAX_AUC_SHORTFALL} points below scikit-learn's",
        lambda lead: lead >= -MAX_AUC_SHORTFALL,
    ),
    "selection": Part(
        _selection,
        ("active", "random"),
        f"after {LABEL_BUDGET} labels, active selection has the better mean accuracy",
        lambda lead: lead > 0,
    ),
}


def _measure(part: Part, trials: Mapping[str, Trial], saved: Path) -> bool:
    scores = {name: part.measure(trial) for name, trial in trials.items()}
    first, second = map(mean, zip(*scores.values(), strict=True))
    scores["mean"] = first, second
    write_json(saved, {name: dict(zip(part.headings, pair, strict=True)) for name, pair in scores.items()})
    rows = ([name, f"{a:.2%}", f"{b:.2%}", f"{100 * (a - b):+.2f}"] for name, (a, b) in scores.items())
    print_table(("operation", *part.headings, "lead in points"), rows)
    met = bool(part.is_met(first - second))
    print(f"  goal {'met' if met else 'NOT MET'}: {part.goal}")
    return met


def _driver(chosen: Path | None) -> Path:
    if chosen is None:
        folder = unrest_binary(None).parent  # Installs and configures what the driver's build needs.
        if subprocess.call(["cmake", "--build", ROOT / "build/release", "--target", DRIVER_TARGET]) != 0:
            raise BenchError(f"the build of {DRIVER_TARGET} failed")
        return folder / DRIVER_TARGET
    if not chosen.is_file():
        raise BenchError(f"--driver {chosen} does not exist")
    return chosen.resolve()


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--seeds", type=int, default=10, help="for selection")
    parser.add_argument("--driver", type=Path, help=f"the {DRIVER_TARGET} to measure (default: build it)")
    add_only_option(parser)
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}; choose from {', '.join(PARTS)}")
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    operations = ruled_operations(options.only)
    driver = _driver(options.driver)
    results = fresh_results("forest")
    trials = {operation.name: _trial(operation, driver, results, options.seeds) for operation in operations}
    passed = True
    for name in options.parts or PARTS:
        print(f"{name}:")
        passed &= _measure(PARTS[name], trials, results / f"{name}.json")
    return passed
