"""How results at equal entrance score move from one cohort to the next."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.curve.forecast import Forecast
from algorithms.curve.sample import GradeSample
from analyses.curve.model_parts import Trend
from analyses.people.privacy import SMALLEST_GROUP


def trend_of(forecast: Forecast, sample: GradeSample, columns: slice, means: Floats) -> Trend:
    """`sample` has a row for each student above the heap, and the cohort's indicators in these `columns`."""
    own, numbers = sample.numbers[:, columns] + means[columns], sample.numbers.copy()
    own = np.column_stack([1 - own.sum(axis=1), own])
    periods, known = own.argmax(axis=1), own.max(axis=1) > 1 - 1e-9
    numbers[:, columns] = 0
    residuals = sample.within_cells(
        sample.outcomes - forecast.moments(sample.inputs, sample.cells, numbers).means
    )
    count, cells = own.shape[1], len(sample.levels)
    by_cell = _means((sample.cells * count + periods)[known], residuals[known], cells * count)
    overall = _means(periods[known], residuals[known], count)
    changes, errors = (np.r_[a, b].reshape(-1, count) for a, b in zip(by_cell, overall, strict=True))
    return Trend(changes, errors)


def _means(keys: Ints, values: Floats, count: int) -> tuple[Floats, Floats]:
    """With their standard errors. NaN where there are under five values."""
    sizes = np.bincount(keys, minlength=count).astype(float)
    sizes[sizes < SMALLEST_GROUP] = np.nan
    means = np.bincount(keys, values, count) / sizes
    squares = np.bincount(keys, values**2, count) - sizes * means**2
    # Ten pseudo-observations of the usual scatter steady that of a small group.
    usual = values.var() if len(values) else np.nan
    return means, np.sqrt((squares + 10 * usual) / (sizes + 9) / sizes)
