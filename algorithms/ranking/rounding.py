"""Infers from a column's values the step to which its publisher rounded them."""

import numpy as np

from algorithms.arrays import Bools, Floats

_SAMPLE = 400
# Values that show no rounding are trusted this far, which covers a passage through single precision.
_FINEST_SHARE = 1e-6


def rounding_steps(values: Floats) -> Floats:
    """The step of each column of `values` (rows, columns), where NaN is missing.

    A step that is too fine would accuse honest rows, so finer values typed among the rest do not count.
    """
    ordered = _sorted_sample(values)
    # Each value counts once: a pile of rows at 100 says nothing about rounding.
    distinct = ordered > 0
    distinct[1:] &= ordered[1:] != ordered[:-1]
    ordered = np.where(distinct, ordered, 0.0)
    counts = distinct.sum(axis=0)
    middle = np.argmax(2 * distinct.cumsum(axis=0) > counts, axis=0)
    typical = np.where(counts > 0, ordered[middle, np.arange(len(counts))], 1.0)

    coarsest = np.minimum(np.floor(np.log10(typical)), 0)
    candidates = 10.0 ** (coarsest - np.arange(7)[:, None])
    multiples = ordered / candidates[:, None, :]
    on_grid = distinct & (np.abs(multiples - np.rint(multiples)) <= np.minimum(1e-7 * multiples, 0.01))
    hits = on_grid.sum(axis=1)
    # One value in ten falls on the next coarser grid by chance.
    beyond_chance = hits >= np.maximum(0.3 * counts, 0.1 * counts + 1.3 * np.sqrt(counts) + 1)
    fits = beyond_chance | (hits >= 0.9 * counts)
    level, columns = fits.argmax(axis=0), np.arange(len(counts))
    factor = _common_factor(multiples[level, :, columns], on_grid[level, :, columns])
    steps = np.where(fits.any(axis=0), candidates[level, columns] * factor, 0.0)
    return np.maximum(steps, _FINEST_SHARE * typical)


def _sorted_sample(values: Floats) -> Floats:
    if len(values) <= _SAMPLE:
        return np.sort(np.abs(values), axis=0)
    sample = np.full((_SAMPLE, values.shape[1]), np.nan)
    for index, column in enumerate(values.T):
        known = column[~np.isnan(column)]
        spaced = known[:: len(known) // _SAMPLE + 1]
        sample[: len(spaced), index] = np.abs(spaced)
    return np.sort(sample, axis=0)


def _common_factor(multiples: Floats, usable: Bools) -> Floats:
    """Finds steps such as 0.5, 5 or 0.03. Both arguments are (columns, rows)."""
    whole = np.where(usable, np.minimum(np.rint(multiples), 2.0**53), 0).astype(np.int64)
    third = usable.cumsum(axis=1) % 3
    thirds = np.gcd.reduce(whole * (third == np.arange(3)[:, None, None]), axis=2)
    counts = usable.sum(axis=1)
    # The middle one of three is not misled by a single value off the grid.
    factor = np.where(counts >= 30, np.sort(thirds, axis=0)[1], np.gcd.reduce(thirds, axis=0))
    return np.where(counts >= 10, factor, 1).astype(np.float64)
