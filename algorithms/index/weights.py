"""From a panel to the weights of its indicators and blocks, by the published rule or the stable one."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.index.components import (
    Components,
    align_by_assignment,
    align_by_order,
    empirical_components,
    principal_loadings,
    ratio,
)
from algorithms.index.panel import Panel
from algorithms.index.signal import Signal, measure_signal
from algorithms.progress import SILENT, Progress

Method: TypeAlias = Literal["stable", "published"]

SNR_THRESHOLD = 2.2
# No loading is known better than this, however constant the data are. The published floor only averts 1/0.
LEAST_SPREAD = {"stable": 0.05, "published": 1e-6}
# An indicator on which nearly all units are equal must not gain a huge weight by that.
_LEAST_DEVIATION = 0.1


@dataclass(frozen=True, eq=False)
class Weighting:
    """The result of `fit_weights`. Every array starts with an axis of samples."""

    # Of the whole index: absolute values sum to 1, or are all 0 where no loading is active.
    weights: Floats
    components: tuple[Components, ...]
    signal: Signal
    # For each block, the aligned loadings (samples, periods, components, indicators).
    period_loadings: tuple[Floats, ...]


def fit_weights(
    panel: Panel,
    method: Method,
    threshold: float = SNR_THRESHOLD,
    counts: Floats | None = None,
    progress: Progress = SILENT,
) -> Weighting:
    """Weights (samples, indicators) by `method`, with their components and signal tests.

    There is one sample, the whole `panel`, unless `counts` (samples, units) gives resamples. A loading is
    active if its SNR exceeds `threshold`.
    """
    counts = panel.whole if counts is None else counts
    components, mean_correlations, period_loadings = [], [], []
    for block in range(len(panel.members)):
        progress(block / len(panel.members))
        correlations = panel.correlations(counts, block)
        mean_correlations.append(correlations.mean(axis=1))
        loadings = principal_loadings(correlations)
        if method == "stable":
            aligned = align_by_assignment(loadings, principal_loadings(mean_correlations[-1]))
        else:
            aligned = align_by_order(loadings, panel.deviations(panel.whole)[0, panel.members[block]])
        period_loadings.append(aligned)
        components.append(
            empirical_components(aligned, threshold=threshold, least_spread=LEAST_SPREAD[method])
        )
    signal = measure_signal(panel, counts, mean_correlations)
    if method == "stable":
        weights, block_weights = _stable(panel, components, signal.reliability, panel.deviations(counts))
    else:
        weights, block_weights = _published(panel, components)
    for block, members in enumerate(panel.members):
        weights[:, members] = shares(weights[:, members]) * block_weights[:, block, None]
    return Weighting(weights, tuple(components), signal, tuple(period_loadings))


def shares(amounts: Floats) -> Floats:
    """`amounts` rescaled along the last axis so that absolute values sum to 1, or all 0."""
    return ratio(amounts, np.abs(amounts).sum(axis=-1, keepdims=True))


def retained_loadings(components: Components) -> Bools:
    """A mask (..., indicators, components) of the active loadings in the components that are kept."""
    kept = np.arange(components.eigenvalues.shape[-1]) < components.informativeness().chosen[..., None]
    return components.active & kept[..., None, :]


def capped_shares(strengths: Floats, caps: Floats) -> Floats:
    """Shares in proportion to `strengths` (..., blocks), with any excess over `caps` passed to the rest."""
    caps = caps * (strengths > 0)
    # Where most blocks are noise, the rest must take more than their caps.
    caps = np.maximum(caps, shares(caps))
    full = np.zeros(strengths.shape, dtype=bool)
    for _ in range(strengths.shape[-1] + 1):
        left = 1 - (caps * full).sum(axis=-1, keepdims=True)
        weights = np.where(full, caps, shares(strengths * ~full) * left)
        full |= weights > caps
    return weights


def _published(panel: Panel, blocks: list[Components]) -> tuple[Floats, Floats]:
    weights = np.zeros((len(blocks[0].loadings), len(panel.blocks)))
    strengths = np.zeros((len(weights), len(blocks)))
    for block, (members, components) in enumerate(zip(panel.members, blocks, strict=True)):
        used = retained_loadings(components)
        loadings = components.loadings * used
        # Loadings that cancel exactly give no sign, and the order of the columns must not pick one.
        weights[:, members] = (loadings * np.sign(loadings.sum(axis=-2, keepdims=True).round(9))).sum(axis=-1)
        strengths[:, block] = (components.snr * used).sum(axis=(-2, -1)) * weights[:, members].any(axis=-1)
    return weights, shares(strengths)


def _stable(
    panel: Panel, blocks: list[Components], reliability: Floats, deviations: Floats
) -> tuple[Floats, Floats]:
    weights = np.zeros(reliability.shape)
    strengths, live = np.zeros((2, len(weights), len(blocks)))
    for block, (members, components) in enumerate(zip(panel.members, blocks, strict=True)):
        used = retained_loadings(components)
        # Squares have no sign, and their sum stays the same when components of equal eigenvalue rotate.
        squares = (components.loadings**2 * used * components.eigenvalues[:, None, :]).sum(axis=-1)
        # Loadings of loosely related indicators vary even if these are reliable. One alone would get 1.
        weights[:, members] = np.sqrt(np.maximum(squares, 1.0)) * reliability[:, members]
        strengths[:, block] = ((components.snr * used).sum(axis=-1) * reliability[:, members]).sum(axis=-1)
        live[:, block] = (weights[:, members] > 0).sum(axis=-1)
    sizes = np.array([len(members) for members in panel.members])
    # A block gets at most twice its share by count, and its indicators at most twice what the others get.
    caps = np.minimum(2 * sizes / sizes.sum(), ratio(2 * live, live + live.sum(axis=-1, keepdims=True)))
    # Loadings belong to standardised indicators, and the weights are applied to scaled ones.
    return weights / np.maximum(deviations, _LEAST_DEVIATION), capped_shares(strengths, caps)
