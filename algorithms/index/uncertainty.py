"""Intervals of weights, places and changes, from a bootstrap of units and each unit's own noise."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats
from algorithms.index.panel import Panel
from algorithms.index.scores import places, scores
from algorithms.index.weights import Method, fit_weights
from algorithms.progress import SILENT, Progress

TAILS = (0.025, 0.975)
# A unit's few periods say little about its noise, so the panel's average counts as this many more.
_POOLED_PERIODS = 6
# A value is as good as observed while less than this share of its weight was filled in.
_FILLED_SHARE = 0.1
_CELLS_AT_ONCE = 400_000
_FEWEST_RESAMPLES = 40
# In multiplications: about ten seconds.
_RESAMPLING_BUDGET = 3e10
# Cancel is checked between batches.
_BATCH_BUDGET = 2e9


def affordable_resamples(panel: Panel, wanted: int) -> int:
    """The number of resamples to draw: `wanted`, or fewer for a very large `panel`."""
    return min(wanted, max(_FEWEST_RESAMPLES, int(_RESAMPLING_BUDGET / fit_cost(panel))))


def fit_cost(panel: Panel) -> float:
    """A rough count of the multiplications in one fit of `panel`."""
    periods, units, _ = panel.scaled.shape
    sizes = [len(members) for members in panel.members]
    return float(periods * sum(units * (size**2 + 300) + 12 * size**3 + 20_000 for size in sizes))


def resampled_weights(
    panel: Panel,
    method: Method,
    threshold: float,
    resamples: int,
    random: np.random.Generator,
    progress: Progress = SILENT,
) -> Floats:
    """The weights (draws, indicators) of those bootstrap resamples of whole units that give any."""
    periods, units, indicators = panel.scaled.shape
    batch = _CELLS_AT_ONCE // max(units, periods * indicators**2)
    batch = max(1, min(batch, int(_BATCH_BUDGET / fit_cost(panel))))
    batches = []
    for start in range(0, resamples, batch):
        progress(start / resamples)
        drawn = random.integers(units, size=(min(batch, resamples - start), units))
        counts = np.array([np.bincount(sample, minlength=units) for sample in drawn], dtype=float)
        batches.append(fit_weights(panel, method, threshold, counts).weights)
    weights = np.concatenate(batches)
    return np.asarray(weights[weights.any(axis=1)])


def unit_noise(index: Floats, filled_share: Floats) -> Floats:
    """The standard deviation (units,) of each unit's transitory noise, shrunk towards the panel's.

    `index` and `filled_share` are (periods, units). Second differences remove a steady trend, and for
    independent noise have six times its variance.
    """
    second_differences = np.diff(index - index.mean(axis=1, keepdims=True), n=2, axis=0) ** 2 / 6
    usable = np.maximum.reduce([filled_share[2:], filled_share[1:-1], filled_share[:-2]]) < _FILLED_SHARE
    if usable.sum() < index.shape[1] / 2:
        usable[:] = True
    pooled = second_differences[usable].mean() * index.shape[1] / (index.shape[1] - 1)
    own = (second_differences * usable).sum(axis=0)
    return np.asarray(np.sqrt((own + _POOLED_PERIODS * pooled) / (usable.sum(axis=0) + _POOLED_PERIODS)))


def change_margin(noise: Floats) -> Floats:
    """The change between two periods that `noise` (units,) alone exceeds one time in twenty."""
    return np.asarray(2 * np.sqrt(2) * noise)


def place_intervals(
    scaled: Floats,
    weights: Floats,
    draws: Floats,
    noise: Floats,
    random: np.random.Generator,
    progress: Progress = SILENT,
    score: Callable[[Floats, Floats], Floats] = scores,
) -> Floats:
    """The 95% interval of each place, (2, periods, units), under drawn weights and fresh noise.

    `scaled` is (periods, units, indicators), `weights` (indicators,), `draws` (draws, indicators) and `noise`
    (units,). `score` combines values and weights as `scores` does.
    """
    point = places(score(scaled, weights))
    bounds = np.stack([point, point])
    draws = draws[draws.any(axis=1)]
    for period, values in enumerate(scaled if len(draws) else ()):
        progress(period / len(scaled))
        known = np.flatnonzero(~np.isnan(point[period]))
        drawn = np.empty((len(known), len(draws)), dtype=np.int32)
        batch = max(1, _CELLS_AT_ONCE // max(len(known), 1))
        for start in range(0, len(draws), batch):
            progress((period + start / len(draws)) / len(scaled))
            trial = score(values[known], draws[start : start + batch])
            trial += noise[known] * random.standard_normal(trial.shape)
            drawn[:, start : start + batch] = row_places(trial).T
        drawn.sort(axis=1)
        tail = int(TAILS[0] * len(draws))
        bounds[0, period, known] = np.minimum(drawn[:, tail], point[period, known])
        bounds[1, period, known] = np.maximum(drawn[:, -1 - tail], point[period, known])
    return bounds


def row_places(values: Floats) -> NDArray[np.int32]:
    """Competition places in every row at once, for values with none missing."""
    order = np.argsort(-values, axis=1)
    order += values.shape[1] * np.arange(len(values))[:, None]
    ordered = values.take(order)
    positions = np.tile(np.arange(1, values.shape[1] + 1, dtype=np.int32), (len(values), 1))
    positions[:, 1:] *= ordered[:, 1:] - ordered[:, :-1] < -1e-9
    result = np.empty(values.size, dtype=np.int32)
    result[order] = np.maximum.accumulate(positions, axis=1)
    return result.reshape(values.shape)
