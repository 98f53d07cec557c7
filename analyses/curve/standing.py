"""Each group against all the others, at equal preparation."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from algorithms.arrays import Floats
from analyses.curve.model import Block

_FEWEST_GROUPS = 3


@dataclass(frozen=True, eq=False)
class Standing:
    """By cell, over the middle 80% of its scores. NaN where no other group has such scores."""

    gaps: Floats
    # Wide enough for all the groups at once, since the farthest of many is far by chance.
    margins: Floats
    # (variant, cell): the gaps under the other reliabilities.
    variant_gaps: Floats


def standing(block: Block) -> Standing | None:
    drawn = ~np.isnan(block.curves)
    groups = int(drawn.any(axis=1).sum())
    if block.latent is None or groups < _FEWEST_GROUPS:
        return None
    points = np.arange(drawn.shape[1])
    middle = (points >= block.landmarks[:, :1]) & (points <= block.landmarks[:, 3:])
    weights = block.curve_counts[:, None] * (drawn & middle)
    others = weights.sum(axis=0) - weights
    compared = drawn & middle & (others > 0)
    others = np.maximum(others, 1)
    lengths = np.where(compared.any(axis=1), compared.sum(axis=1), np.nan)

    def along(values: Floats) -> Floats:
        means: Floats = np.where(compared, values, 0).sum(axis=1) / lengths
        return means

    def gaps(curves: Floats) -> Floats:
        weighted = weights * np.nan_to_num(curves)
        return along(curves - (weighted.sum(axis=0) - weighted) / others)

    # Taking the curves as independent, and each one's points as moving together, errs wide.
    squares = (weights * block.latent.errors) ** 2
    errors = along(np.sqrt(block.latent.errors**2 + np.abs(squares.sum(axis=0) - squares) / others**2))
    return Standing(
        gaps(block.curves),
        NormalDist().inv_cdf(1 - 0.025 / groups) * errors,
        np.array([gaps(variant.curves) for variant in block.latent.variants]).reshape(-1, len(drawn)),
    )
