"""Tells signal from noise. Noise neither lasts from period to period nor agrees with another indicator."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.composite.panel import Panel

# The chance that one noise indicator passes a test, and that any indicator of a pure-noise panel does.
_INDICATOR_LEVEL = 0.005
_PANEL_LEVEL = 0.0005


@dataclass(frozen=True, eq=False)
class Signal:
    """Samples by indicators."""

    persistence: Floats
    # The strongest correlation, of either sign, with another indicator of the block.
    agreement: Floats
    # The share of variance that is signal, at least; 0 for noise.
    reliability: Floats
    # Samples only: whether the panel as a whole is more than noise.
    present: Bools


def measure_signal(panel: Panel, counts: Floats, mean_correlations: list[Floats]) -> Signal:
    """`mean_correlations` holds each block's matrices, averaged over the periods."""
    persistence = panel.persistence(counts)
    periods, units, indicators = panel.scaled.shape
    agreement, rivals = np.zeros(persistence.shape), np.zeros(indicators)
    for members, correlations in zip(panel.members, mean_correlations, strict=True):
        agreement[:, members] = (np.abs(correlations) * (1 - np.eye(len(members)))).max(axis=-1)
        rivals[members] = max(len(members) - 1, 1)
    freedom = periods * (units - 1) * panel.observed_share**2

    def reliability(level: float) -> Floats:
        lasting = persistence > _chance_correlation(np.full(indicators, level), panel.persistence_freedom)
        agreeing = agreement > _chance_correlation(level / (2 * rivals), freedom)
        # Each is a lower bound on reliability, so the larger is the better one.
        return np.maximum(persistence * lasting, agreement**2 * agreeing).clip(0.0, 1.0)

    present = np.asarray(reliability(_PANEL_LEVEL / indicators).any(axis=-1))
    return Signal(persistence, agreement, reliability(_INDICATOR_LEVEL), present)


def _chance_correlation(levels: Floats, freedom: Floats) -> Floats:
    """The correlation that unrelated series exceed with these probabilities, by Fisher's z."""
    quantiles = np.array([-NormalDist().inv_cdf(level) for level in levels.tolist()])
    return np.where(freedom > 2, np.tanh(quantiles / np.sqrt(np.maximum(freedom - 2, 1))), np.inf)
