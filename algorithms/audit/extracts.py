"""Estimates published places from scores, in a table that is an extract from a longer one."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.audit.league import League
from algorithms.places import Cutoffs, competition_places

_MOST_PLACES = 200_000


def is_extract(league: League, oriented_scores: Floats, trusted: Bools) -> bool:
    """Whether the places of the `trusted` rows (a mask) count rows that `league` lacks."""
    printed = np.where(trusted, league.place_low, np.nan)
    # The others may count a row where it is printed or, after a misprint, where its score belongs.
    counts = [competition_places(-league.place_low)]
    if not trusted.all():
        counts.append(competition_places(np.where(np.isnan(league.place_low), np.nan, oriented_scores)))
    skipped = np.fmin.reduce(np.abs(printed - np.array(counts)))
    exact = printed == league.place_high
    # A tie at the edge of a band moves the count by a few places.
    far = skipped > np.maximum(3, 0.05 * printed)
    return bool(far.any() or np.count_nonzero(skipped[exact] >= 1) > 0.1 * np.count_nonzero(exact))


@dataclass(frozen=True, eq=False)
class PlaceCurve:
    """Place as a function of the oriented score, interpolated between an extract's rows."""

    # Oriented scores rise and places fall.
    oriented_scores: Floats
    places: Floats

    def place(self, oriented_scores: Floats) -> Floats:
        """The place at each of `oriented_scores` (n,). Beyond the first or last row, that row's place."""
        return np.ceil(np.interp(oriented_scores + 1e-9, self.oriented_scores, self.places) - 1e-4)

    def cutoffs(self) -> Cutoffs:
        """The least oriented score that brings each place, from the first row's to the last row's."""
        first = int(np.ceil(self.places[-1]))
        places = np.arange(first, min(np.ceil(self.places[0]), first + _MOST_PLACES))
        better = np.searchsorted(-self.places, -places)
        worse = better - 1
        shares = (self.places[worse] - places) / (self.places[worse] - self.places[better])
        scores = self.oriented_scores
        return Cutoffs(scores[worse] + shares * (scores[better] - scores[worse]), first)


def place_curve(league: League, oriented_scores: Floats, sense: int, trusted: Bools) -> PlaceCurve:
    """The curve through the `trusted` rows (a mask) and their bands.

    `oriented_scores` (rows,) are the scores that the rows were placed by, times `sense` (1 or -1).
    """
    rows = trusted & ~np.isnan(oriented_scores) & ~np.isnan(league.place_low)
    exact = rows & (league.place_low == league.place_high)
    points = [(oriented_scores[exact], league.place_low[exact])]
    for first in np.unique(league.place_low[rows & ~exact]):
        band = np.flatnonzero(rows & ~exact & (league.place_low == first))
        last = league.place_high[band[0]]
        last = first + len(band) - 1 if np.isinf(last) else last
        ends = np.sort(sense * np.array([league.score_low[band[0]], league.score_high[band[0]]]))
        if np.isfinite(ends).all() and ends[0] < ends[1]:
            points.append((ends, np.array([last, first])))
        else:
            # With no band of scores, the rows are taken to be spread evenly over the band of places.
            points.append(
                (oriented_scores[band], np.linspace(max(first, 1), last, len(band) + 2)[1:-1].round())
            )
    values, places = (np.sort(np.concatenate(side)) for side in zip(*points, strict=True))
    return PlaceCurve(values, places[::-1])
