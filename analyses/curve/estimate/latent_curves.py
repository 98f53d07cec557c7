"""Adds the default method's corrected curves to a model."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.curve.admission import Admission, readings
from algorithms.curve.correction import Corrected, Correction
from algorithms.curve.cutoffs import bounds_a_cell
from algorithms.curve.extent import extent, reached
from algorithms.curve.grids import nearest
from algorithms.curve.median_gaps import MedianGaps
from algorithms.curve.sample import GradeSample
from algorithms.curve.verdicts import compare_groups
from algorithms.progress import Progress
from analyses.curve.estimate.cohort import student_rows
from analyses.curve.model import Z_95, Block, Latent, Model, Variant
from analyses.curve.settings import USUAL_RELIABILITY, Settings
from analyses.people.privacy import SMALLEST_GROUP
from messages import Notice, msg

RELIABILITIES = (0.7, 0.8, 0.9, 1.0)
_MOST_PAIRED_CELLS = 60
_PAIR_KNOTS = 13
# With more rows the second reading starts from the first. That is quicker, but moves it by a small part of a
# standard error from the same reading fitted alone.
_MOST_FRESH_ROWS = 50_000


def with_latent_curves(
    model: Model, samples: list[GradeSample], settings: Settings, progress: Progress
) -> Model:
    blocks, notices = [], list(model.notices)
    for index, (block, sample) in enumerate(zip(model.blocks, samples, strict=True)):
        stage = progress.part(index / len(samples), (index + 1) / len(samples))
        variance = _input_variance(model)
        asked = (1 - (settings.reliability or USUAL_RELIABILITY)) * variance
        if settings.error_ratio is not None:
            correction = readings(sample, asked, settings.admission)[0]
            asked = correction.error_variance_for(settings.error_ratio, stage.part(0, 0.8))
            stage = stage.part(0.8, 1)
        corrections = readings(sample, asked, settings.admission)
        error_variance = min(asked, corrections[0].largest_error_variance)
        reliability = 1 - error_variance / variance
        if asked - error_variance > 0.002 * variance:
            text = msg(
                "The data in “{outcome}” rule out so unreliable an entrance score. The curves use a "
                "reliability of {used:.2f}, the lowest that the data allow.",
                outcome=block.name,
                used=reliability,
            )
            notices.append(Notice("reliability_raised", text, "warning"))
        fits = _fits(corrections, error_variance, stage)
        if not all(corrected.fit.optimum.converged for corrected in fits):
            text = msg(
                "The fit for “{outcome}” did not settle. Treat its curves as rough.", outcome=block.name
            )
            notices.append(Notice("not_converged", text, "warning"))
        first, last = (_drawn(corrected, block, sample, model.grid) for corrected in (fits[0], fits[-1]))
        cutoffs, grid = corrections[0].cutoffs, model.grid
        latent = replace(
            _latent(fits, reliability, block, grid),
            median_gaps=_median_gaps(sample, fits),
            admission=settings.admission,
            reading_shift=(last - first) / 2 if len(fits) > 1 else None,
            has_cutoffs=bounds_a_cell(cutoffs, sample),
            overall_cutoff=None
            if cutoffs.overall is None
            else float(grid[nearest(grid, np.array(cutoffs.overall))]),
        )
        blocks.append(replace(block, curves=(first + last) / 2, latent=latent))
    return replace(model, blocks=tuple(blocks), notices=tuple(notices))


def with_variants(
    model: Model, samples: list[GradeSample], admission: Admission, progress: Progress
) -> Model:
    """Adds the curves at each of `RELIABILITIES` that the data allow."""
    blocks, share, variance = [], 1 / (len(samples) * len(RELIABILITIES)), _input_variance(model)
    for index, (block, sample) in enumerate(zip(model.blocks, samples, strict=True)):
        latent, variants = block.latent, []
        assert latent is not None
        corrections = readings(sample, (1 - latent.reliability) * variance, admission)
        for done, reliability in enumerate(RELIABILITIES, index * len(RELIABILITIES)):
            error_variance = (1 - reliability) * variance
            if abs(reliability - latent.reliability) < 1e-6:
                curves, median_gaps = block.curves, latent.median_gaps
            elif error_variance <= corrections[0].largest_error_variance:
                # With no error the readings are one.
                used = corrections if error_variance else corrections[:1]
                fits = _fits(used, error_variance, progress.part(done * share, (done + 1) * share))
                curves = np.mean([_drawn(corrected, block, sample, model.grid) for corrected in fits], axis=0)
                median_gaps = _median_gaps(sample, fits)
            else:
                continue
            variants.append(Variant(reliability, curves, None if median_gaps is None else median_gaps.gaps))
        blocks.append(replace(block, latent=replace(latent, variants=tuple(variants))))
    return replace(model, blocks=tuple(blocks))


def _fits(corrections: tuple[Correction, ...], error_variance: float, progress: Progress) -> list[Corrected]:
    """The data may rule out so large an error under the second reading alone."""
    share = 1 / len(corrections)
    fits: list[Corrected] = []
    for done, one in enumerate(corrections):
        stage = progress.part(done * share, (done + 1) * share)
        start = fits[0].fit if fits and len(one.sample) > _MOST_FRESH_ROWS else None
        fits.append(one.fit(min(error_variance, one.largest_error_variance), stage, start))
    return fits


def _input_variance(model: Model) -> float:
    """A reliability describes the exam among all who were admitted, with or without a result."""
    assert model.people is not None
    rows = student_rows(model.people)
    return float(model.people.inputs[rows[model.people.cells[rows] >= 0]].var())


def _drawn(corrected: Corrected, block: Block, sample: GradeSample, grid: Floats) -> Floats:
    inside = reached(extent(sample, grid)[0], len(grid))
    return np.where(inside, np.clip(corrected.fit.curves(grid), *block.forecast.bounds), np.nan)


def _median_gaps(sample: GradeSample, fits: list[Corrected]) -> MedianGaps | None:
    compared = sample.counts >= SMALLEST_GROUP
    return compare_groups(sample, fits, compared) if compared.sum() > 1 else None


def _latent(fits: list[Corrected], reliability: float, block: Block, grid: Floats) -> Latent:
    """Each error is the larger of those under the two readings."""
    cells = np.arange(len(block.counts))
    pair_factors = None
    if 1 < len(cells) <= _MOST_PAIRED_CELLS:
        knots = np.linspace(grid[0], grid[-1], _PAIR_KNOTS)
        first, second = np.triu_indices(len(cells), 1)
        own = np.array([one.covariances(knots, cells, cells) for one in fits])
        shared = 2 * np.array([one.covariances(knots, first, second) for one in fits])
        pair_factors = np.sqrt(np.abs(1 - shared / (own[:, first] + own[:, second])).max(axis=0))
    slope_errors = [_slope_errors(one, grid[block.thirds]) for one in fits]
    effects = np.array([one.effects for one in fits])
    effect_errors = np.sqrt(np.abs([one.effect_covariance.diagonal() for one in fits]).max(axis=0))
    return Latent(
        reliability,
        np.sqrt(np.abs([one.covariances(grid, cells, cells) for one in fits]).max(axis=0)),
        np.max(slope_errors, axis=0),
        pair_factors,
        effects.mean(axis=0),
        effect_errors + np.ptp(effects, axis=0) / (2 * Z_95),
        float(np.mean([one.fit.freedom for one in fits])),
        float(np.mean([one.fit.outlier_share for one in fits])),
    )


def _slope_errors(corrected: Corrected, thirds: Floats) -> Floats:
    widths = np.diff(thirds)
    widths[widths.min(axis=1) <= 0] = np.nan
    first, second, third = np.diff(np.eye(4), axis=0)[:, None, :] / widths.T[:, :, None]
    overall = np.array([-1, 0, 0, 1]) / widths.sum(axis=1, keepdims=True)
    return corrected.contrast_errors(
        thirds, np.stack([overall, second - first, third - first, third - second], 1)
    )
