"""Places in a league table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from algorithms.arrays import Floats

# From parts (rows, parts) to scores (rows,) in which higher is better. No row may affect another's score.
Scorer: TypeAlias = Callable[[Floats], Floats]

TIE = 1e-9


def competition_places(scores: Floats, *, tolerance: float = TIE) -> Floats:
    """Competition ranks ("1224") of `scores` (rows,), as floats of the same shape.

    The highest score has place 1, and NaN stays NaN. Scores within `tolerance` tie, so that a workbook's 15
    digits cannot reorder them.
    """
    rows = np.flatnonzero(~np.isnan(scores))
    rows = rows[np.argsort(scores[rows])]
    known, places = scores[rows], np.full(len(scores), np.nan)
    places[rows] = len(known) + 1 - np.searchsorted(known, known + tolerance, side="right")
    return places


@dataclass(frozen=True, eq=False)
class Cutoffs:
    """The score that each place takes, from place `first` down. Higher is better."""

    scores: Floats
    first: int = 1

    def places(self, scores: Floats) -> Floats:
        """The place that each of `scores` (n,) would take."""
        return self.first + np.searchsorted(-self.scores, -scores - TIE).astype(np.float64)

    def place(self, score: float) -> int:
        return int(self.places(np.array([score]))[0])

    def needed(self, place: int) -> float:
        """The least score that brings `place`; NaN if the table does not show it."""
        index = place - self.first
        return float(self.scores[index]) if 0 <= index < len(self.scores) else np.nan


def cutoffs_among(scores: Floats) -> Cutoffs:
    """Against rows with these `scores` (rows,). NaN takes no place."""
    return Cutoffs(np.sort(scores[~np.isnan(scores)])[::-1])


def next_round_place(place: int) -> int:
    """The nearest better place that people name as a goal: the top 3, 10, 125, 200. For place 1, itself."""
    if place <= 5:
        return 3 if place > 3 else 1
    step = next(
        step for last, step in ((30, 5), (100, 10), (200, 25), (500, 50), (np.inf, 100)) if place <= last
    )
    return (place - 1) // step * step
