"""Adds the default method's corrected curves to a model."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.progress import Progress
from algorithms.smoothing.correction import Corrected, Correction
from algorithms.smoothing.extent import extent, reached
from algorithms.smoothing.sample import Sample
from analyses.curve.model import Block, Latent, Model, Variant
from analyses.curve.settings import USUAL_RELIABILITY, Settings
from messages import Notice, msg

RELIABILITIES = (0.7, 0.8, 0.9, 1.0)
_MOST_PAIRED_CELLS = 60
_PAIR_KNOTS = 13


def with_latent_curves(model: Model, samples: list[Sample], settings: Settings, progress: Progress) -> Model:
    blocks, notices = [], list(model.notices)
    for index, (block, sample) in enumerate(zip(model.blocks, samples, strict=True)):
        stage = progress.part(index / len(samples), (index + 1) / len(samples))
        correction, variance = Correction(sample), _input_variance(model)
        if settings.error_ratio is None:
            asked = (1 - (settings.reliability or USUAL_RELIABILITY)) * variance
        else:
            asked = correction.error_variance_for(settings.error_ratio, stage.part(0, 0.8))
            stage = stage.part(0.8, 1)
        error_variance = min(asked, correction.largest_error_variance)
        reliability = 1 - error_variance / variance
        if asked - error_variance > 0.002 * variance:
            text = msg(
                "The data in “{outcome}” rule out so unreliable an entrance score. The curves use a "
                "reliability of {used:.2f}, the lowest that the data allow.",
                outcome=block.name,
                used=reliability,
            )
            notices.append(Notice("reliability_raised", text, "warning"))
        corrected = correction.fit(error_variance, stage)
        if not corrected.fit.optimum.converged:
            text = msg(
                "The fit for “{outcome}” did not settle. Treat its curves as rough.", outcome=block.name
            )
            notices.append(Notice("not_converged", text, "warning"))
        latent = _latent(corrected, reliability, block, model.grid)
        blocks.append(replace(block, curves=_drawn(corrected, block, sample, model.grid), latent=latent))
    return replace(model, blocks=tuple(blocks), notices=tuple(notices))


def with_variants(model: Model, samples: list[Sample], progress: Progress) -> Model:
    """Adds the curves at each of `RELIABILITIES` that the data allow."""
    blocks, share = [], 1 / (len(samples) * len(RELIABILITIES))
    for index, (block, sample) in enumerate(zip(model.blocks, samples, strict=True)):
        assert block.latent is not None
        correction, variants = Correction(sample), []
        for done, reliability in enumerate(RELIABILITIES, index * len(RELIABILITIES)):
            error_variance = (1 - reliability) * _input_variance(model)
            if abs(reliability - block.latent.reliability) < 1e-6:
                variants.append(Variant(reliability, block.curves))
            elif error_variance <= correction.largest_error_variance:
                corrected = correction.fit(error_variance, progress.part(done * share, (done + 1) * share))
                variants.append(Variant(reliability, _drawn(corrected, block, sample, model.grid)))
        blocks.append(replace(block, latent=replace(block.latent, variants=tuple(variants))))
    return replace(model, blocks=tuple(blocks))


def _input_variance(model: Model) -> float:
    """A reliability describes the exam among all who were admitted, whatever became of them."""
    assert model.people is not None
    return float(model.people.inputs[model.people.cells >= 0].var())


def _drawn(corrected: Corrected, block: Block, sample: Sample, grid: Floats) -> Floats:
    inside = reached(extent(sample, grid)[0], len(grid))
    return np.where(inside, np.clip(corrected.fit.curves(grid), *block.forecast.bounds), np.nan)


def _latent(corrected: Corrected, reliability: float, block: Block, grid: Floats) -> Latent:
    cells = np.arange(len(block.counts))
    pair_factors = None
    if 1 < len(cells) <= _MOST_PAIRED_CELLS:
        knots = np.linspace(grid[0], grid[-1], _PAIR_KNOTS)
        first, second = np.triu_indices(len(cells), 1)
        own = corrected.covariances(knots, cells, cells)
        shared = 2 * corrected.covariances(knots, first, second) / (own[first] + own[second])
        pair_factors = np.sqrt(np.abs(1 - shared))
    return Latent(
        reliability,
        np.sqrt(np.abs(corrected.covariances(grid, cells, cells))),
        np.array([_slope_errors(corrected, cell, grid[marks]) for cell, marks in enumerate(block.landmarks)]),
        pair_factors,
        corrected.effects,
        np.sqrt(np.abs(corrected.effect_covariance.diagonal())),
        corrected.fit.freedom,
        corrected.fit.stray_share,
    )


def _slope_errors(corrected: Corrected, cell: int, landmarks: Floats) -> Floats:
    if np.diff(landmarks).min() <= 0:
        return np.full(4, np.nan)
    first, second, third = np.diff(np.eye(4), axis=0) / np.diff(landmarks)[:, None]
    overall = np.array([-1, 0, 0, 1]) / np.ptp(landmarks)
    return corrected.contrast_errors(
        cell, landmarks, np.array([overall, second - first, third - first, third - second])
    )
