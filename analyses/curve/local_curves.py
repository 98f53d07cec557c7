"""Adds a published method's curves to a model, leaving a gap wherever its answer cannot be trusted."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.progress import Progress
from algorithms.smoothing.correction import Correction
from algorithms.smoothing.extent import reached
from algorithms.smoothing.grids import inner_bounds
from algorithms.smoothing.local import SPANS, LocalFit, fit_local, paper_error_ratio, span_errors
from algorithms.smoothing.local_lines import Nodes
from algorithms.smoothing.sample import Sample
from analyses.curve.checks import MOST_LOCAL_CURVES, check_cell_count
from analyses.curve.model import IMPOSSIBLE, SOUND, UNIDENTIFIED, UNSETTLED, Model, Neighbourhood
from analyses.curve.settings import Settings

# Both in standard deviations of the outcome.
_WIDEST_MARGIN = 1.0
_LARGEST_LAST_MOVE = 0.05


def with_local_curves(model: Model, samples: list[Sample], settings: Settings, progress: Progress) -> Model:
    assert model.method != "latent"
    sample, grid = _stacked(samples), model.grid
    check_cell_count(len(sample.levels), MOST_LOCAL_CURVES, model.factors)
    ratio, span, errors = _error_ratio(sample, settings), settings.span, None
    if span is None:
        errors = span_errors(sample, model.method, ratio, progress.part(0, 0.4))
        span = float(SPANS[errors.argmin()])
    inside = np.vstack([reached(block.reach, len(grid)) for block in model.blocks])
    cells, points = np.nonzero(inside)
    curves, statuses = np.full(inside.shape, np.nan), np.full(inside.shape, SOUND)
    if len(cells):
        nodes = Nodes(grid[points], cells, np.zeros((len(cells), sample.numbers.shape[1])))
        fit = fit_local(sample, nodes, model.method, np.array([span]), ratio, progress.part(0.4, 1))
        bounds = np.array([inner_bounds(own.outcomes) for own in samples])[cells // len(model.cells)]
        statuses[inside] = _statuses(fit, bounds, float(sample.outcomes.std()))
        curves[inside] = np.clip(fit.values[0], *bounds.T)
    curves[statuses > UNSETTLED] = np.nan
    parts = zip(model.blocks, np.split(curves, len(samples)), np.split(statuses, len(samples)), strict=True)
    blocks = tuple(replace(block, curves=own, statuses=status) for block, own, status in parts)
    return replace(model, blocks=blocks, neighbourhood=Neighbourhood(span, ratio, errors))


def with_span_errors(model: Model, samples: list[Sample], progress: Progress) -> Model:
    used = model.neighbourhood
    if used is None or used.span_errors is not None or model.method == "latent":
        return model
    errors = span_errors(_stacked(samples), model.method, used.error_ratio, progress)
    return replace(model, neighbourhood=replace(used, span_errors=errors))


def _stacked(samples: list[Sample]) -> Sample:
    """One sample in which the outcome column is one more factor, as in the paper."""
    levels = samples[0].levels
    return Sample(
        np.concatenate([sample.inputs for sample in samples]),
        np.concatenate([sample.outcomes for sample in samples]),
        np.concatenate([sample.cells + block * len(levels) for block, sample in enumerate(samples)]),
        np.column_stack(
            [np.tile(levels, (len(samples), 1)), np.repeat(np.arange(len(samples)), len(levels))]
        ),
        np.vstack([sample.numbers for sample in samples]),
    )


def _error_ratio(sample: Sample, settings: Settings) -> float:
    if settings.method == "lowess":
        return 0.0
    if settings.error_ratio is not None:
        return settings.error_ratio
    if settings.reliability is None:
        return paper_error_ratio(sample)
    return Correction(sample).error_ratio((1 - settings.reliability) * sample.inputs.var())


def _statuses(fit: LocalFit, bounds: Floats, spread: float) -> Ints:
    values, (low, high) = fit.values[0], bounds.T
    # A curve that runs along the end of the scale may overshoot it by a hair.
    slack = 0.01 * (high - low)
    return np.select(
        [
            ~(fit.margins[0] <= _WIDEST_MARGIN * spread),
            (values < low - slack) | (values > high + slack),
            fit.last_moves[0] > _LARGEST_LAST_MOVE * spread,
        ],
        [UNIDENTIFIED, IMPOSSIBLE, UNSETTLED],
        SOUND,
    )
