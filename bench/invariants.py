"""Measures the miner on AGORA's recordings: errors caught, false alarms, precision, and speed."""

import argparse
import itertools
import json
import statistics
from collections.abc import Iterator
from typing import Any

from bench.referee.facts import Fact, label_fact, oracle_facts, resolved, schema_facts
from bench.referee.implication import Knowledge
from bench.rig.documents import parse_document
from bench.rig.recordings import Cost, Recorded, Row, read_rows, trusted_oracles, write_rows
from bench.rig.workspace import (
    add_binary_option,
    fresh_results,
    print_table,
    reference_data,
    unrest_binary,
    write_json,
)

MIN_CAUGHT = {"omdb_byIdOrTitle": 0.70, "spotify_createPlaylist": 0.92}
MAX_FLAGGED = {50: 0.05, 500: 0.01}
MIN_PRECISION = 0.95
MIN_KEPT = 0.75
MAX_SECONDS = 2
MIN_MEGABYTES_A_SECOND = 30
MAX_MEMORY_GROWTH = 1.1
LARGE_MEGABYTES = 100
RUNS = 3


def _unseen(rows: list[Row], mined: list[Row]) -> list[Row]:
    seen = {row["testCaseId"] for row in mined}
    return list({row["testCaseId"]: row for row in rows if row["testCaseId"] not in seen}.values())


def _share(flagged: set[int], rows: list[Row]) -> str:
    return f"{len(flagged) / len(rows):.1%} of {len(rows)}"


def _detection(operations: list[Recorded]) -> bool:
    """A mutant that equals its original as JSON holds no error, and is counted apart."""
    table, met = [], True
    for operation, calls in itertools.product(operations, MAX_FLAGGED):
        if operation.name not in MIN_CAUGHT:
            continue
        mined = read_rows(operation.traffic(calls))
        oracles, _ = operation.mine(operation.traffic(calls), f"mined_{calls}")
        clean = _unseen(read_rows(operation.folder / "heldout_1000.csv.gz"), mined)
        originals = {row["testCaseId"]: json.loads(row["responseBody"]) for row in clean}
        files = sorted(operation.folder.glob("mutation/mutants_*"))
        mutants = [row for file in files for row in _unseen(read_rows(file), mined)]
        errors = [row for row in mutants if json.loads(row["responseBody"]) != originals[row["testCaseId"]]]
        flagged = operation.flagged(oracles, clean, f"clean_{calls}")
        caught = operation.flagged(oracles, errors, f"errors_{calls}")
        of_all = f"{len(caught) / len(mutants):.1%} of {len(mutants)}"
        table.append([operation.name, calls, _share(caught, errors), of_all, _share(flagged, clean)])
        met &= len(flagged) / len(clean) <= MAX_FLAGGED[calls]
        met &= calls < max(MAX_FLAGGED) or len(caught) / len(errors) >= MIN_CAUGHT[operation.name]
    print_table(("operation", "calls", "errors caught", "with unchanged mutants", "clean flagged"), table)
    return met


def _false_alarms(operations: list[Recorded]) -> bool:
    table, met = [], True
    for operation, calls in itertools.product(operations, MAX_FLAGGED):
        if not operation.traffic(calls).exists():
            continue
        recorded = [row for file in sorted(operation.folder.glob("*.csv.gz")) for row in read_rows(file)]
        if further := _unseen(recorded, read_rows(operation.traffic(calls))):
            oracles, _ = operation.mine(operation.traffic(calls), f"mined_{calls}")
            flagged = operation.flagged(oracles, further, f"further_{calls}")
            table.append([operation.name, calls, len(trusted_oracles(oracles)), _share(flagged, further)])
            met &= len(flagged) / len(further) <= MAX_FLAGGED[calls]
    print_table(("operation", "calls", "trusted", "all further traffic flagged"), table)
    return met


def _documented(operation: Recorded, row: Row) -> Iterator[Fact]:
    document = parse_document(operation.document.read_bytes())
    declared = document["paths"][row["path"]][row["httpMethod"].lower()]
    for parameter in (resolved(document, parameter) for parameter in declared.get("parameters", [])):
        term = "input" if parameter["in"] == "body" else f"input.{parameter['name']}"
        yield from schema_facts(document, parameter.get("schema", parameter), term)
    for term, message in (
        ("input", declared.get("requestBody", {})),
        ("response", declared["responses"][row["statusCode"]]),
    ):
        holder = resolved(document, message)
        for content in holder.get("content", {"": holder}).values():
            yield from schema_facts(document, content.get("schema"), term)


def _score(operation: Recorded) -> dict[str, Any]:
    """An oracle bears on a label if it implies it with the schema's help, or if the others need it to.

    It is wrong if it bears on a false label. Otherwise it is right if it bears on a true one, or if the true
    ones imply it. The rest have no label.
    """
    schema = list(_documented(operation, read_rows(operation.traffic(50))[0]))
    labels = [
        (label_fact(row["pptname"], row["invariant"]), float(row["tp"] or 0) == 1)
        for row in read_rows(operation.folder / "labels_50_final.csv")
    ]
    entries = trusted_oracles(operation.mine(operation.traffic(50), "mined_50")[0])
    ours = {entry["trusted"]: oracle_facts(entry["trusted"], entry["kind"]) for entry in entries}
    given, known = Knowledge(schema), Knowledge(itertools.chain(schema, *ours.values()))
    truth = Knowledge([*schema, *(fact for fact, is_true in labels if is_true)])
    earned = [(fact, is_true) for fact, is_true in labels if known.implies(fact) and not given.implies(fact)]
    score: dict[str, Any] = {"right": [], "wrong": [], "unlabelled": []}
    for expression, facts in ours.items():
        alone = Knowledge([*schema, *facts])
        others = Knowledge(
            itertools.chain(schema, *(rest for key, rest in ours.items() if key != expression))
        )
        borne = {is_true for fact, is_true in earned if alone.implies(fact) or not others.implies(fact)}
        right = True in borne or all(map(truth.implies, facts))
        score["wrong" if False in borne else "right" if right else "unlabelled"].append(expression)
    true_facts = [fact for fact, is_true in labels if is_true]
    score["true"], score["by schema"] = len(true_facts), sum(map(given.implies, true_facts))
    score["missed"] = [" ".join(map(str, fact)) for fact in true_facts if not known.implies(fact)]
    return score


def _precision(operations: list[Recorded]) -> bool:
    table, precisions, shares = [], [], []
    for operation in operations:
        if not operation.traffic(50).exists():
            continue
        score = _score(operation)
        write_json(operation.work / "labels.json", score)
        right, wrong, unlabelled = (len(score[key]) for key in ("right", "wrong", "unlabelled"))
        precisions.append(right / max(right + wrong, 1))
        shares.append(1 - len(score["missed"]) / score["true"])
        kept = f"{shares[-1]:.1%} of {score['true']}"
        table.append(
            [operation.name, right, wrong, unlabelled, f"{precisions[-1]:.1%}", kept, score["by schema"]]
        )
    precision, share = statistics.mean(precisions), statistics.mean(shares)
    table.append(["mean", "", "", "", f"{precision:.1%}", f"{share:.1%}", ""])
    print_table(
        ("operation", "right", "wrong", "no label", "precision", "true kept", "by the schema alone"), table
    )
    return precision >= MIN_PRECISION and share >= MIN_KEPT


def _cost(operation: Recorded, rows: list[Row], count: int) -> tuple[float, Cost]:
    repeated = itertools.islice(itertools.cycle(rows), count)
    traffic = write_rows(operation.work / "repeated.csv", rows[0], repeated)
    megabytes = traffic.stat().st_size / 1e6
    costs = sorted(
        (operation.mine(traffic, "repeated")[1] for _ in range(RUNS)), key=lambda cost: cost.seconds
    )
    traffic.unlink()
    return megabytes, costs[RUNS // 2]


def _speed(operations: list[Recorded]) -> bool:
    named = {operation.name: operation for operation in operations}
    omdb = named["omdb_byIdOrTitle"]
    costs = {
        f"{omdb.name} x {count}": _cost(omdb, read_rows(omdb.traffic(1000)), count)
        for count in (10_000, 100_000)
    }
    for name in ("github_createOrgRepo", "spotify_getAlbumTracks", "youtube_listVideos"):
        rows = read_rows(named[name].traffic(100))
        count = round(LARGE_MEGABYTES * 1e6 / statistics.mean(len(row["responseBody"]) for row in rows))
        costs[f"{name} x {count}"] = _cost(named[name], rows, count)
    table = (
        [
            name,
            *(
                f"{figure:.1f}"
                for figure in (size, cost.seconds, cost.cpu_seconds, size / cost.seconds, cost.peak_megabytes)
            ),
        ]
        for name, (size, cost) in costs.items()
    )
    print_table(("traffic", "MB", "seconds", "of CPU", "MB/s", "peak MB"), table)
    (_, few), (_, many), *large = costs.values()
    return (
        few.seconds < MAX_SECONDS
        and many.peak_megabytes <= few.peak_megabytes * MAX_MEMORY_GROWTH
        and all(size / cost.seconds >= MIN_MEGABYTES_A_SECOND for size, cost in large)
    )


PARTS = {"detection": _detection, "alarms": _false_alarms, "precision": _precision, "speed": _speed}


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> bool:
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    add_binary_option(parser)
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    folders = sorted(path for path in reference_data("invariants").iterdir() if path.is_dir())
    binary, results = unrest_binary(options.binary), fresh_results("invariants")
    operations = [Recorded(folder, binary, results) for folder in folders]
    outcomes = []
    for name in options.parts or PARTS:
        outcomes.append(PARTS[name](operations))
        print(f"{name}: goal {'met' if outcomes[-1] else 'NOT met'}\n")
    return all(outcomes)
