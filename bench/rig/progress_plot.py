"""Draws how coverage and faults grew in each duel, as one SVG."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from bench.rig.duel import Duel
from bench.rig.trial import Trial

STEPS = 60
WIDTH, HEIGHT = 150, 100  # Of a panel's axes.
LEFT, TOP, COLUMN, ROW = 40, 58, 190, 150
COLOURS = {"Unrest": "#0b6bcb", "Schemathesis": "#c75b00"}

Moments = Callable[[Trial], list[float]]
_ROWS: dict[str, Moments] = {
    "operations with a 2xx": lambda trial: list(trial.reach.reached_at.values()),
    "distinct faults": lambda trial: [crash.at for crash in trial.crashes],
}


def _text(x: float, y: float, words: object, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{words}</text>'


def _panel(duel: Duel, title: str, moments: Moments) -> Iterator[str]:
    seconds = duel.ours[0].settings.seconds
    top = max(1, *(len(moments(trial)) for trial in duel.ours + duel.theirs))
    yield _text(0, -8, f"{duel.server}: {title}")
    yield f'<path d="M0 0V{HEIGHT}H{WIDTH}" fill="none" stroke="#888"/>'
    for x, y, label in ((-4, 8, top), (-4, HEIGHT + 12, 0), (WIDTH, HEIGHT + 12, f"{seconds} s")):
        yield _text(x, y, label, 'text-anchor="end" fill="#555"')
    for colour, trials in zip(COLOURS.values(), (duel.ours, duel.theirs), strict=True):
        runs = list(map(moments, trials))
        counts = [[bisect_right(run, seconds * step / STEPS) for run in runs] for step in range(STEPS + 1)]
        lowest, middle, highest = (
            [f"{WIDTH * i / STEPS:g},{HEIGHT * (1 - pick(at) / top):.0f}" for i, at in enumerate(counts)]
            for pick in (min, median, max)
        )
        yield f'<polygon points="{" ".join(lowest + highest[::-1])}" fill="{colour}" opacity=".2"/>'
        yield f'<polyline points="{" ".join(middle)}" fill="none" stroke="{colour}" stroke-width="1.5"/>'


def progress_svg(duels: Sequence[Duel]) -> str:
    width, height = LEFT + COLUMN * max(len(duels), 2), TOP + ROW * len(_ROWS) - 25
    names = " and ".join(f'<tspan fill="{colour}">{name}</tspan>' for name, colour in COLOURS.items())
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="10">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(LEFT, 22, f"{names}: median and range of {len(duels[0].ours)} seeds", 'font-size="13"'),
    ]
    for column, duel in enumerate(duels):
        for row, (title, moments) in enumerate(_ROWS.items()):
            place = f"translate({LEFT + COLUMN * column} {TOP + ROW * row})"
            parts += [f'<g transform="{place}">', *_panel(duel, title, moments), "</g>"]
    return "\n".join([*parts, "</svg>\n"])
