"""One measure of both tools over several seeds, and whether the difference is beyond chance."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from scipy.stats import mannwhitneyu

HEADING = ("Unrest", "Schemathesis", "ratio", "p", "A12")
LEGEND = (
    "Medians over the seeds. p is two-sided, by Mann-Whitney's test;"
    " A12 is Vargha and Delaney's chance that a run of Unrest has the higher figure."
)


def figure(value: float) -> str:
    if not math.isfinite(value):
        return "never"
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Contrast:
    ours: Sequence[float]
    theirs: Sequence[float]

    @classmethod
    def over_servers(cls, parts: Sequence[Self], join: Callable[[Iterable[float]], float]) -> Self:
        """Joins the runs that had the same seed."""
        return cls(
            [join(seed) for seed in zip(*(part.ours for part in parts), strict=True)],
            [join(seed) for seed in zip(*(part.theirs for part in parts), strict=True)],
        )

    @property
    def medians(self) -> tuple[float, float]:
        return statistics.median(self.ours), statistics.median(self.theirs)

    def cells(self) -> list[str]:
        ours, theirs = self.medians
        ratio = figure(ours / theirs) if theirs and math.isfinite(ours) else "-"
        if min(len(self.ours), len(self.theirs)) < 2:
            return [figure(ours), figure(theirs), ratio, "-", "-"]
        test = mannwhitneyu(self.ours, self.theirs, alternative="two-sided")
        p = 1.0 if math.isnan(test.pvalue) else test.pvalue  # When all figures are equal.
        a12 = test.statistic / (len(self.ours) * len(self.theirs))
        return [figure(ours), figure(theirs), ratio, f"{p:.3f}", f"{a12:.2f}"]
