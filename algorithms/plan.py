"""The mix of gains in a unit's parts that reaches a score with the least effort."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import TypeAlias

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.places import TIE, Scorer

# From gains (n, parts), each counted towards its part's better end, to the effort of each gain (n, parts).
Effort: TypeAlias = Callable[[Floats], Floats]

# How many cells the search among rounded values may score in one round, and how many passes it makes.
_CELLS = 170_000
_PASSES = 12
_FEW_PARTS = 6
# Among more parts, each step is too small a share of the plan to be worth that search.
_MANY_PARTS = 20
# From the median of a normal distribution to its ninth decile, in standard deviations.
_NINTH_DECILE = 1.2816
# With no history, a usual year's change as a share of a part's standard deviation across the units.
_USUAL_CHANGE = 0.2


@dataclass(frozen=True, eq=False)
class Rarity:
    """Effort as minus the log of the chance of such a gain in a year. Both arrays are (parts,).

    The chance is that of a normal distribution, so a gain gets dearer as it grows and a plan is spread out.
    """

    usual: Floats
    spread: Floats

    def __call__(self, gains: Floats) -> Floats:
        from scipy.special import log_ndtr

        return np.asarray(log_ndtr(self.usual / self.spread) - log_ndtr((self.usual - gains) / self.spread))


def rarity_of_gains(gains: Floats, steps: Floats) -> Rarity:
    """From the yearly `gains` (moves, parts) of peers, by their median and ninth decile. NaN is skipped."""
    known = np.where(np.isnan(gains).all(axis=0), 0.0, gains)
    median, high = (np.nanquantile if np.isnan(known).any() else np.quantile)(known, [0.5, 0.9], axis=0)
    return Rarity(median, np.maximum((high - median) / _NINTH_DECILE, steps))


def rarity_by_spread(parts: Floats, steps: Floats) -> Rarity:
    """With no history, a gain is taken to be as hard as it is large beside the differences between units."""
    return Rarity(
        np.zeros(len(steps)), steps * np.fmax(_USUAL_CHANGE * np.nanstd(parts / steps, axis=0), 1.0)
    )


def least_effort(
    scorer: Scorer, values: Floats, limits: Floats, steps: Floats, needed: float, effort: Effort
) -> Floats | None:
    """The parts that score at least `needed` with the least effort; None if even `limits` fall short.

    All arrays are (parts,). Each part moves from its value towards its limit, which may lie below it, in
    whole `steps`. A part whose limit is its value, or that is NaN, stays. The score must not fall on the way.
    Where it is flat or convex, the answer may be only the best among similar plans.
    """
    signs = np.nan_to_num(np.sign(limits - values))
    most = np.nan_to_num(np.floor(np.abs(limits - values) / steps + 1e-6))

    def surplus(counts: Floats) -> Floats:
        return scorer(values + counts * steps * signs) - needed + TIE / 2

    def cost(counts: Floats) -> Floats:
        return effort(counts * steps)

    if surplus(0 * most[None])[0] >= 0:
        return values
    if not surplus(most[None])[0] >= 0:
        return None
    start = _first_enough(surplus, 0 * most, most)
    found = _rounded(surplus, _unrounded_optimum(surplus, cost, start, most), most)
    counts = min(found, start, key=lambda each: float(cost(each[None]).sum()))
    if np.count_nonzero(most) <= _MANY_PARTS:
        counts = _best_nearby(surplus, cost, counts, most)
    # To 15 significant digits, which clears the sum's rounding error in a part of any size.
    planned = [float(f"{value:.15g}") for value in values + counts * steps * signs]
    return np.asarray(np.where(counts > 0, planned, values))


def _first_enough(surplus: Scorer, low: Floats, high: Floats) -> Floats:
    """The first whole counts that are enough, on the way from `low` to `high`, which is."""
    for _ in range(3):
        way = np.ceil(low + np.linspace(0, 1, 65)[:, None] * (high - low) - 1e-9)
        first = int(np.argmax(surplus(way) >= 0))
        low, high = way[max(first - 1, 0)], way[first]
    return high


def _unrounded_optimum(surplus: Scorer, cost: Effort, counts: Floats, most: Floats) -> Floats:
    """By separable programming, in a range around the last answer that halves until it is under a step.

    Each part's range is cut into pieces, and those that add most for their effort are taken until the score
    is enough. A piece is scored with the other parts at the last answer.
    """
    parts, reach = np.arange(len(most)), most
    pieces = 16 if len(parts) <= _FEW_PARTS else 4
    while reach.max() > 0.25:
        ends = np.linspace(np.maximum(counts - reach, 0), np.minimum(counts + reach, most), pieces + 1)
        rows = np.tile(counts, (len(ends), len(parts), 1))
        rows[:, parts, parts] = ends
        scores = surplus(np.vstack([*rows, counts]))
        added = scores[:-1].reshape(ends.shape) - scores[-1]
        gains = np.maximum(np.diff(added, axis=0), 0.0)
        order = np.argsort(_prices(cost(ends), added), axis=None, kind="stable")
        offered, taken = gains.take(order), np.zeros(gains.shape)
        lacking = -scores[-1] - added[0].sum() - (offered.cumsum() - offered)
        taken.flat[order] = np.divide(
            lacking.clip(0), offered, 1.0 * (lacking > 0), where=offered > lacking.clip(0)
        )
        counts, reach = ends[0] + taken.mean(axis=0) * (ends[-1] - ends[0]), reach / 2
    return counts


def _prices(efforts: Floats, scores: Floats) -> Floats:
    """Effort for a point in each piece between these ends (ends, parts), on the convex hull.

    So a part's pieces come in their order, and one that adds little is priced with those that it leads to.
    """
    ahead = np.tri(len(scores) - 1, dtype=bool).T[..., None]
    gains, extra = scores[None, 1:] - scores[:-1, None], efforts[None, 1:] - efforts[:-1, None]
    spans = np.divide(extra, gains, np.full(gains.shape, np.inf), where=ahead & (gains > 0))
    cheapest = np.minimum.accumulate(spans[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(np.where(ahead, cheapest, -np.inf).max(axis=0))


def _rounded(surplus: Scorer, counts: Floats, most: Floats) -> Floats:
    """Whole counts that are enough. Those nearest to the next step are rounded up first."""
    low = np.floor(counts + 1e-6)
    turns = np.argsort(np.argsort(low - counts, kind="stable"))
    tried = np.minimum(low + (turns < np.arange(len(low) + 1)[:, None]) * (counts > 0), most)
    enough = surplus(tried) >= 0
    return np.asarray(tried[enough.argmax()]) if enough.any() else _first_enough(surplus, low, most)


def _best_nearby(surplus: Scorer, cost: Effort, counts: Floats, most: Floats) -> Floats:
    """Tries every mix of a few steps more or less, some parts at a time, while that saves effort."""
    free = np.flatnonzero(most > 0)
    # Seeded, so that one question always gets one plan.
    rng = np.random.default_rng(0)
    for _ in range(_PASSES):
        earlier = counts
        if len(free) > _FEW_PARTS:
            rounds = [np.array_split(rng.permutation(free), -(-len(free) // 3))]
        else:
            # All of them reach only a few steps; three at a time can trade a light part for a heavy one.
            rounds = [[free], list(map(np.array, combinations(free, 3)))] if len(free) > 3 else [[free]]
        for blocks in rounds:
            for block in blocks:
                counts = _best_mix(surplus, cost, counts, most, block, _CELLS / len(most) / len(blocks))
        if counts is earlier:
            break
    return counts


def _best_mix(
    surplus: Scorer, cost: Effort, counts: Floats, most: Floats, block: Ints, tries: float
) -> Floats:
    """The cheapest of about `tries` changes to the parts of `block`; `counts` itself if none is cheaper."""
    reach = int(np.clip((tries ** (1 / len(block)) - 1) // 2, 1, 200))
    shifts = np.arange(-reach, reach + 1)
    options = counts + shifts[:, None]
    efforts = np.where((options >= 0) & (options <= most), cost(np.clip(options, 0, most)), np.inf)
    mixes = _mixes(len(shifts), len(block))
    extra = (efforts - efforts[reach])[mixes, block].sum(axis=1)
    cheaper = np.flatnonzero(extra < -1e-12)
    tried = np.tile(counts, (len(cheaper), 1))
    tried[:, block] += shifts[mixes[cheaper]]
    if len(tried) and (enough := surplus(tried) >= 0).any():
        return np.asarray(tried[np.argmin(np.where(enough, extra[cheaper], np.inf))])
    return counts


@cache
def _mixes(options: int, parts: int) -> Ints:
    return np.ascontiguousarray(np.indices((options,) * parts, dtype=np.int64).reshape(parts, -1).T)
