"""Grids of round numbers, and curves stored as their values on one."""

import math

import numpy as np

from algorithms.arrays import Floats, Ints


def round_grid(low: float, high: float, most_steps: int) -> Floats:
    """The (point,) multiples of 1, 2 or 5 times a power of ten that enclose `low`…`high`."""
    least = (high - low) / most_steps
    power = math.floor(math.log10(least))
    digit = next(digit for digit in (1, 2, 5, 10) if digit * 10.0**power >= least * (1 - 1e-9))
    step = digit * 10.0**power
    multiples = digit * np.arange(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1.0)
    # Dividing by a whole number gives the float nearest to 0.3; multiplying by 0.1 does not.
    return multiples * 10.0**power if power >= 0 else multiples / 10.0**-power


def interpolate_rows(grid: Floats, curves: Floats, which: Ints, at: Floats) -> Floats:
    """For (row,) `which` and `at`: that one of the (curve, point) `curves` at that input, as (row,).

    Beyond the (point,) `grid`, a curve is constant.
    """
    share = _positions(grid, at)
    left = np.minimum(share.astype(np.int64), len(grid) - 2)
    share -= left
    # One flat index is several times quicker than two.
    places, flat = which * curves.shape[1] + left, curves.ravel()
    values: Floats = flat[places] * (1 - share) + flat[places + 1] * share
    return values


def inner_bounds(values: Floats) -> tuple[float, float]:
    """The range of `values`, rounded inwards so that a saved bound is a round number and nobody's own."""
    low, high = float(values.min()), float(values.max())
    grid = round_grid(low, high, 250)
    slack = 1e-9 * (high - low)
    inside = np.clip(grid[(grid >= low - slack) & (grid <= high + slack)], low, high)
    return float(inside[0]), float(inside[-1])


def nearest(grid: Floats, values: Floats) -> Ints:
    """The index of the nearest point of the (point,) `grid`, in the shape of `values`."""
    return np.rint(_positions(grid, values)).astype(np.int64)


def _positions(grid: Floats, values: Floats) -> Floats:
    """In steps of an even grid. Rounding keeps a value on a grid point exactly there."""
    steps = (values - grid[0]) * ((len(grid) - 1) / (grid[-1] - grid[0]))
    return np.asarray(np.minimum(np.maximum(np.rint(steps * 1e9) / 1e9, 0), len(grid) - 1))
