"""Yearly changes, and how much of them lasts."""

import numpy as np

from algorithms.arrays import Floats, Ints

# With fewer pairs of successive changes, a share would be mostly chance.
_FEWEST_PAIRS = 30


def changes_beyond_usual(values: Floats, starts: Ints, span: int = 1) -> Floats:
    """Changes (starts × units, indicators) over `span` periods from each of `starts`, less their medians.

    `values` is (periods, units, indicators), with NaN for missing.
    """
    changes = values[starts + span] - values[starts]
    known = np.where(np.isnan(changes).all(axis=1, keepdims=True), 0.0, changes)
    usual = (np.nanmedian if np.isnan(known).any() else np.median)(known, axis=1, keepdims=True)
    return np.asarray((changes - usual).reshape(-1, values.shape[-1]))


def lasting_shares(values: Floats, starts: Ints) -> Floats:
    """The share (indicators,) of a change from one of `starts` to the next period that lasts; 1 if unknown.

    Lasting change has twice the variance over two periods that it has over one, and noise has the same, so
    the share is their ratio less 1. It is taken from mean absolute changes, which one typo sways less.
    """
    starts = starts[np.isin(starts + 1, starts)]
    if not len(starts):
        return np.ones(values.shape[-1])
    first, second, both = (
        np.abs(changes_beyond_usual(values, starts + delay, span)) for delay, span in ((0, 1), (1, 1), (0, 2))
    )
    known = ~np.isnan(first + second)
    one, two = ((first + second) / 2).sum(axis=0, where=known), both.sum(axis=0, where=known)
    measured = (known.sum(axis=0) >= _FEWEST_PAIRS) & (one > 0)
    return np.asarray(np.clip(np.divide(two, one, np.full(len(one), 2.0), where=measured) ** 2 - 1, 0.0, 1.0))
