"""Splits a unit's change of place among the indicators.

Only gains against the units that can pass it, or be passed, count. A mean over all units would blame a leader
for every indicator in which it had little room left to improve.
"""

import math
from itertools import permutations

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.movement import Movement
from algorithms.places import TIE

# Orders times indicators times rivals: a few hundredths of a second.
_MOST_STEPS = 2_000_000
_FEWEST_ORDERS, _MOST_ORDERS = 16, 2_000


def split_by_indicator(scores: Floats, gains: Floats, unit: int) -> tuple[Movement, Bools]:
    """The movement, in which `others` is only who entered or left, and the unit's rivals (units,).

    `scores` (2, units) are the earlier and the later ones. `gains` (units, indicators) sum to their change.
    """
    leads = scores - scores[:, [unit]]
    ahead, in_both = leads > TIE, ~np.isnan(leads).any(axis=0)
    before, after = (1 + ahead.sum(axis=1)).tolist()
    leavers, newcomers = (ahead & ~in_both).sum(axis=1).tolist()
    rivals = in_both & (np.arange(len(gains)) != unit)
    first, beyond = leads[0, rivals], gains[rivals] - gains[unit]
    near = _within_reach(first, beyond)
    if not near.any():
        near = np.abs(first) == np.abs(first).min(initial=np.inf)
    rivals[rivals] = near
    lost, own = _places_lost(first[near], beyond[near]), after - before - newcomers + leavers
    # The last is 0, unless rounding parts a tie.
    places = np.append(lost, round(own - lost.sum()))
    points = np.append(-beyond[near].sum(axis=0) / max(int(near.sum()), 1), 0.0)
    return Movement(before, after, own, 0, newcomers - leavers, places, points, newcomers, -leavers), rivals


def _within_reach(leads: Floats, gains: Floats) -> Bools:
    """The units that some of the changes, taken without the rest, would put on the other side of ours.

    `leads` (units,) are the others' earlier scores less ours, and `gains` (units, indicators) their gains of
    score less ours.
    """
    least, most = (leads + side(gains, 0).sum(axis=1) for side in (np.minimum, np.maximum))
    return np.asarray((least <= TIE) & (most > TIE))


def _places_lost(leads: Floats, gains: Floats) -> Floats:
    """Each indicator's Shapley value, (indicators,), for the arguments of `_within_reach`.

    The indicators move to their later values one by one, for all units at once. An indicator's value is the
    change of our place at its turn, averaged over the orders. In each order they sum to the whole change.
    """
    steps = np.ascontiguousarray(gains.T)
    # Sorted, so that a sample of orders gives the same answer however the columns are arranged.
    moving = np.argsort(np.abs(steps).sum(axis=1), kind="stable")
    moving = moving[steps[moving].any(axis=1)]
    if not len(moving):
        return np.zeros(len(steps))
    orders = moving[_orders(len(moving), _MOST_STEPS // (len(moving) * len(leads)))]
    later, lost = np.tile(leads, (len(orders), 1)), np.empty(orders.shape[::-1])
    for turn, indicators in enumerate(orders.T):
        later += steps[indicators]
        lost[turn] = np.count_nonzero(later > TIE, axis=1)
    lost = np.diff(lost, axis=0, prepend=np.count_nonzero(leads > TIE))
    return np.bincount(orders.T.ravel(), lost.ravel(), len(steps)) / len(orders)


def _orders(size: int, affordable: int) -> Ints:
    """All orders or, if they are too many, a fixed sample of them with each one's reverse."""
    count = min(max(affordable, _FEWEST_ORDERS), _MOST_ORDERS)
    if math.factorial(size) <= count:
        return np.array(list(permutations(range(size))))
    half = np.random.default_rng(0).permuted(np.tile(np.arange(size), (count // 2, 1)), axis=1)
    return np.concatenate([half, half[:, ::-1]])
