"""One group's curve in one outcome column."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.curve.extent import reached
from analyses.curve.model import Z_95, Block
from messages import Text, msg


@dataclass(frozen=True, eq=False)
class GroupCurve:
    """One curve: a cell within a block."""

    index: int
    block_index: int
    block: Block
    cell: int
    # The factors' values, and the same with a bare code explained, as in "Course 171". Both are "" for
    # the only curve of a model with no factors.
    id: str
    name: str
    # The name without the block's.
    group: Text

    @property
    def label(self) -> Text:
        return self.name or msg("All students")

    @property
    def curve(self) -> Floats:
        curve: Floats = self.block.curves[self.cell]
        return curve

    @cached_property
    def drawn(self) -> Bools:
        return ~np.isnan(self.curve)

    @cached_property
    def points(self) -> Ints:
        """The grid points that the level's students reach."""
        return np.flatnonzero(reached(self.block.reach[[self.cell]], len(self.curve))[0])

    @property
    def students(self) -> int:
        return int(self.block.cohort.students[self.cell])

    @property
    def reading_shift(self) -> Floats:
        """How far the curve moves under one reading of the admission, and back under the other."""
        latent = self.block.latent
        return (
            np.zeros(len(self.curve))
            if latent is None or latent.reading_shift is None
            else latent.reading_shift[self.cell]
        )

    @property
    def gap(self) -> tuple[float, float]:
        """Against the median group, and its margin. NaN where the level is not compared."""
        median_gaps = self.block.latent and self.block.latent.median_gaps
        return (
            (median_gaps.gaps[self.cell], median_gaps.margins[self.cell]) if median_gaps else (np.nan, np.nan)
        )

    @cached_property
    def verdict(self) -> int:
        """1 above the median group, -1 below it, and 0 where that is unclear."""
        median_gaps = self.block.latent and self.block.latent.median_gaps
        return int(median_gaps.verdicts[self.cell]) if median_gaps else 0

    @property
    def heap_share(self) -> float:
        """Of the rows, where each student has one. NaN where it is withheld."""
        share = float(1 - self.block.curve_counts[self.cell] / self.block.counts[self.cell])
        return np.nan if self.block.small_heaps_hidden and not share else share

    @property
    def standing(self) -> int:
        """The verdict, as 1 for better and -1 for worse."""
        return -self.verdict if self.block.lower_is_better else self.verdict

    def band(self) -> tuple[Floats, Floats] | None:
        if self.block.latent is None:
            return None
        margin = Z_95 * self.block.latent.errors[self.cell] + np.abs(self.reading_shift)
        low, high = self.block.forecast.bounds
        return np.maximum(self.curve - margin, low), np.minimum(self.curve + margin, high)
