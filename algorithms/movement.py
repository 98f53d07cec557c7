"""Splits a unit's change of place between two editions of a ranking into its causes.

The causes are the unit's own parts, the formula, and the other units. Each gets its Shapley value: its effect
on the place, averaged over the six orders in which the three could have changed (L. S. Shapley, 1953).
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.places import TIE, Scorer

# The share of the orders in which each of the other two causes has (1) or has not (0) changed already.
_SHAPLEY = np.array([[2, 1], [1, 2]]) / 6
_PATH_STEPS = 16


@dataclass(frozen=True, eq=False)
class Edition:
    """One year of a ranking. `parts` is (rows, parts), with the same columns in both editions."""

    # The same number for one unit in every edition, and never twice in one.
    units: Ints
    parts: Floats
    # Give both editions the same object where the formula did not change.
    scorer: Scorer
    # What the rows were ranked by, higher first. It may differ from `scorer`. NaN takes no place.
    scores: Floats
    places: Floats
    # True where the places count rows that are not here, so that they are interpolated and not counted.
    extract: bool = False


@dataclass(frozen=True, eq=False)
class Movement:
    """In places, positive for a fall. `own + weights + others` is `after - before`."""

    before: int
    after: int
    own: float
    weights: float
    others: float
    # (parts + 1,) and summing to `own`. The last is the change of score that the parts do not account for.
    own_places: Floats
    # The same in points of score, positive for a gain.
    own_points: Floats
    # Included in `others`: the units that only the later, or only the earlier, edition ranks.
    newcomers: float
    leavers: float


def split_movement(before: Edition, after: Edition, unit: int) -> Movement:
    """`unit` must have a score and a place in both editions."""
    editions = before, after
    rows = [int(np.argmax(edition.units == unit)) for edition in editions]
    parts = _completed(before, after), _completed(after, before)
    # By the edition of the data, then by that of the formula.
    scores = [[_rescored(editions[data], parts[data], each.scorer) for each in editions] for data in (0, 1)]
    ranked = [edition.units[~np.isnan(edition.scores)] for edition in editions]
    once = ~np.isin(before.units, ranked[1]), ~np.isin(after.units, ranked[0])
    places, ahead_once = np.empty((2, 2, 2, 2))
    for own, formula, field in product((0, 1), repeat=3):
        score, others = scores[own][formula][rows[own]], scores[field][formula]
        places[own, formula, field] = _place(editions[field], others, rows[field], score)
        ahead_once[own, formula, field] = np.count_nonzero(others[once[field]] > score + TIE)
    causes = np.array([(_SHAPLEY * np.diff(places, axis=axis).squeeze(axis)).sum() for axis in range(3)])
    first, last = int(before.places[rows[0]]), int(after.places[rows[1]])
    # Ties and rounding set a published place slightly apart from a counted one. Giving that to the
    # largest cause invents no cause where there was none, unless it would turn that cause round.
    largest, apart = 2 - np.argmax(np.abs(causes[::-1])), last - first - causes.sum()
    causes[largest if causes[largest] * (causes[largest] + apart) >= 0 else 2] += apart

    start, end = parts[0][rows[0]], parts[1][rows[1]]
    if any(np.isnan(edition.scorer(np.array([start, end]))).any() for edition in editions):
        # A withheld part must not hide what the printed ones did.
        middle = (np.fmin.reduce(parts[1]) + np.fmax.reduce(parts[1])) / 2
        start, end = (np.where(np.isnan(start + end), middle, values) for values in (start, end))
    by_part = np.mean([points_by_part(edition.scorer, start, end) for edition in editions], axis=0)
    total = np.mean([scores[1][formula][rows[1]] - scores[0][formula][rows[0]] for formula in (0, 1)])
    points = np.append(by_part, total - by_part.sum())
    # Parts that cancel each other still won and lost places, at the rate that holds around the unit.
    reach = np.abs(points).sum() / 2 or 1.0
    worse, better = (
        _place(after, after.scores, rows[1], after.scores[rows[1]] + side) for side in (-reach, reach)
    )
    own_places = _adjusted(points * (better - worse) / (2 * reach), causes[0], np.abs(points))
    counted = not (before.extract or after.extract)
    leavers, newcomers = (counted * float((_SHAPLEY * ahead_once[..., field]).sum()) for field in (0, 1))
    own_share, weights_share, others_share = causes.tolist()
    return Movement(
        first, last, own_share, weights_share, others_share, own_places, points, newcomers, -leavers
    )


def placed_by_score(edition: Edition, row: int) -> Edition:
    """With the place of `row` that its score earns."""
    places = edition.places.copy()
    places[row] = round(_place(edition, edition.scores, row, edition.scores[row]))
    return replace(edition, places=places)


def points_by_part(scorer: Scorer, start: Floats, end: Floats) -> Floats:
    """What each part adds to the score on the straight way from `start` to `end`, all (parts,).

    This is the Aumann–Shapley value, which does not depend on the order of the parts. A part that is missing
    at either end adds nothing.
    """
    start, end = np.where(np.isnan(start), end, start), np.where(np.isnan(end), start, end)
    stride = np.nan_to_num(end - start) / _PATH_STEPS
    middles = start + (np.arange(_PATH_STEPS)[:, None, None] + 0.5) * stride
    low, high = (scorer((middles + side * np.diag(stride) / 2).reshape(-1, len(start))) for side in (-1, 1))
    points = np.nan_to_num(high - low).reshape(_PATH_STEPS, -1).sum(axis=0)
    total = np.nan_to_num(np.diff(scorer(np.array([start, end]))))[0]
    return _adjusted(points, total, np.abs(points))


def whole_shares(shares: Floats) -> Floats:
    """`shares` (n,) as whole numbers with the same whole sum, by the largest remainders."""
    floors = np.floor(shares + TIE)
    floors[np.argsort(floors - shares, kind="stable")[: round(float(shares.sum() - floors.sum()))]] += 1
    return np.asarray(floors + 0.0)


def rows_of(units: Ints, among: Ints) -> Ints:
    """The position of each of `units` (n,) in `among`, or -1."""
    positions = np.full(max(units.max(initial=0), among.max(initial=0)) + 1, -1, dtype=np.int64)
    positions[among] = np.arange(len(among))
    return positions[units]


def _adjusted(shares: Floats, total: float, sizes: Floats) -> Floats:
    """`shares` moved in proportion to `sizes` until they sum to `total`. With no sizes, the last is moved."""
    spread = sizes / sizes.sum() if sizes.any() else np.eye(len(sizes))[-1]
    return np.asarray(shares + (total - shares.sum()) * spread)


def _completed(edition: Edition, other: Edition) -> Floats:
    """A part that only `other` has counts as unchanged or, for a unit that it lacks, as usual."""
    parts, rows = edition.parts.copy(), rows_of(edition.units, other.units)
    for part in np.flatnonzero(np.isnan(parts).all(axis=0)):
        values = np.where(rows >= 0, other.parts[rows, part], np.nan)
        known = ~np.isnan(values) & ~np.isnan(edition.scores)
        if known.any() and np.ptp(edition.scores[known]):
            usual = np.polyval(np.polyfit(edition.scores[known], values[known], 1), edition.scores)
            values = np.where(rows >= 0, values, np.clip(usual, values[known].min(), values[known].max()))
        parts[:, part] = values
    return parts


def _rescored(edition: Edition, parts: Floats, scorer: Scorer) -> Floats:
    """The scores under another formula. A row that it cannot score shifts as those around it do."""
    if scorer is edition.scorer:
        return edition.scores
    shifts = scorer(parts) - edition.scorer(parts)
    known = np.flatnonzero(~np.isnan(shifts + edition.scores))
    if not len(known):
        return edition.scores
    known = known[np.argsort(edition.scores[known])]
    groups = np.array_split(known, min(len(known), 10))
    centres, usual = ([np.median(values[group]) for group in groups] for values in (edition.scores, shifts))
    return edition.scores + np.where(np.isnan(shifts), np.interp(edition.scores, centres, usual), shifts)


def _place(edition: Edition, scores: Floats, row: int, score: float) -> float:
    """The place at `score`, among the edition's rows other than `row` when they have `scores`."""
    if not edition.extract:
        return 1.0 + np.count_nonzero(np.delete(scores, row) > score + TIE)
    ranked = ~np.isnan(scores + edition.places)
    return float(np.interp(score, np.sort(scores[ranked]), np.sort(edition.places[ranked])[::-1]))
