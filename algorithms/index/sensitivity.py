"""Uncertainty and sensitivity analysis: the index rebuilt under every combination of reasonable choices.

It follows Saisana, Saltelli and Tarantola (2005). Every combination is tried, so the Sobol indices are
computed exactly from the analysis of variance, and only the weights are sampled.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import product

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.index.components import ratio
from algorithms.index.scaling import Scale, Scales, above_zero, fit_scales
from algorithms.index.tree import Tree
from algorithms.index.uncertainty import row_places
from algorithms.progress import SILENT, Progress

CHOICES = ("scale", "mean", "outliers", "gaps", "weights")
# Each weight varies by up to this share of itself, among those of its block.
WEIGHT_SPREAD = 0.25
_TAILS = (0.05, 0.5, 0.95)
_USUAL_SCALES: tuple[Scale, ...] = ("minmax", "zscore", "rank")
_DRAWS = (6, 240)
_PLACES_DRAWN = 4_000_000


@dataclass(frozen=True, eq=False)
class Design:
    """An index as it was built."""

    # Periods by units by indicators. A unit with no place in a period has NaN there.
    oriented: Floats
    filled: Bools
    has_optimum: Bools
    scales: Scales
    compress_tails: bool
    tree: Tree
    # From scaled values (cases, indicators) to the sets of weights to vary around, the index's own first.
    weight_sets: Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Sensitivity:
    rebuilds: int
    # The 5th, 50th and 95th percentiles of each place, by periods by units.
    places: Floats
    # The choices that could be varied, and their Sobol indices, (periods, choices).
    choices: tuple[str, ...]
    first_order: Floats
    total: Floats
    # Single changes, such as "scale:rank", and the places under each, (changes, periods, units).
    changes: tuple[str, ...]
    changed_places: Floats


def sobol_indices(outputs: Floats) -> tuple[Floats, Floats]:
    """First-order and total indices (factors,) of `outputs` (levels of each factor..., outputs).

    A factor's levels are equally likely. The variances of several outputs are summed.
    """
    factors = range(outputs.ndim - 1)
    centred = outputs - outputs.mean(axis=tuple(factors))
    variance = np.asarray(np.vdot(centred, centred) / centred.size)
    alone = [(centred.mean(axis=tuple(set(factors) - {factor})) ** 2).mean() for factor in factors]
    without = np.array([(centred.mean(axis=factor) ** 2).mean() for factor in factors])
    return ratio(np.array(alone), variance), ratio(np.maximum(variance - without, 0.0), variance)


def sensitivity(design: Design, random: np.random.Generator, progress: Progress = SILENT) -> Sensitivity:
    """The places that other scales, means, weights and treatments of outliers and gaps give together."""
    periods, units, _ = design.oriented.shape
    known = np.asarray(~np.isnan(design.oriented).any(axis=-1))
    scales = tuple(dict.fromkeys((design.scales.kind, *_USUAL_SCALES)))
    own_tree = design.tree
    trees = (
        own_tree,
        replace(own_tree, geometric=np.full_like(own_tree.geometric, not own_tree.geometric.any())),
    )
    fillings = [design.oriented, *([_filled_by_trend(design)] if design.filled.any() else [])]
    levels = (len(scales), 2, 2, len(fillings))
    draws = int(np.clip(_PLACES_DRAWN // (np.prod(levels) * known.size), *_DRAWS))
    factors = 1 + random.uniform(-WEIGHT_SPREAD, WEIGHT_SPREAD, (draws, len(own_tree.parents)))
    factors[0] = 1.0

    drawn = np.zeros((periods, *levels, draws, units), dtype=np.int32)
    # In this order, the combinations that scale the values alike follow each other.
    cells = sorted(product(*map(range, levels)), key=lambda cell: (cell[0], cell[3], cell[2]))
    on_scale = lru_cache(1)(partial(_scaled, design, fillings, known))
    for done, cell in enumerate(cells):
        progress(0.8 * done / len(cells))
        tree, kind = trees[cell[1]], scales[cell[0]]
        geometric = bool(tree.geometric.any())
        if kind == "none" and geometric and tree is not own_tree and (fillings[cell[3]] <= 0).any():
            kind = "minmax"
        scaled = on_scale(cell[3], kind, design.compress_tails != (cell[2] and kind != "rank"))
        if design.scales.above_zero if kind == "goalposts" and tree is own_tree else geometric:
            scaled = _positive(scaled, kind)
        sets = tree.totals(design.weight_sets(scaled[known]))
        weights = tree.weights(np.resize(sets, factors.shape) * factors)
        for period, held in enumerate(known):
            drawn[period][cell][:, held] = row_places(tree.score(scaled[period, held], weights))

    varied = np.array([*levels, draws]) > 1
    first, total = np.stack([sobol_indices(each.astype(float)) for each in drawn], axis=1)[..., varied]
    progress(0.9)
    ordered = np.sort(drawn.reshape(periods, -1, units), axis=1)
    places = ordered[:, [round(tail * (ordered.shape[1] - 1)) for tail in _TAILS]].swapaxes(0, 1)
    own = drawn[:, 0, 0, 0, 0, 0]
    places[0], places[-1] = np.minimum(places[0], own), np.maximum(places[-1], own)
    changes = {f"scale:{scale}": drawn[:, level, 0, 0, 0, 0] for level, scale in enumerate(scales) if level}
    changes["mean:geometric" if trees[1].geometric[0] else "mean:arithmetic"] = drawn[:, 0, 1, 0, 0, 0]
    if scales[0] not in ("goalposts", "rank"):
        changes["outliers:keep" if design.compress_tails else "outliers:compress"] = drawn[:, 0, 0, 1, 0, 0]
    if len(fillings) > 1:
        changes["gaps:trend"] = drawn[:, 0, 0, 0, 1, 0]
    return Sensitivity(
        ordered.shape[1],
        np.where(known, places, np.nan),
        tuple(choice for choice, varies in zip(CHOICES, varied, strict=True) if varies),
        first,
        total,
        tuple(changes),
        np.where(known, np.stack(list(changes.values())), np.nan),
    )


def _filled_by_trend(design: Design) -> Floats:
    """Each gap takes its period's mean, plus the unit's usual distance from the mean."""
    observed = ~design.filled & ~np.isnan(design.oriented)
    # From the completed panel, so that who reported in a period does not shift its mean.
    levels = np.nanmean(design.oriented, axis=1, keepdims=True)
    ends = np.nanmin(design.oriented, axis=(0, 1)), np.nanmax(design.oriented, axis=(0, 1))
    usual = ratio(
        np.where(observed, design.oriented - levels, 0.0).sum(axis=0), observed.sum(axis=0).astype(float)
    )
    return np.where(design.filled, np.clip(levels + usual, *ends), design.oriented)


def _scaled(
    design: Design, fillings: list[Floats], known: Bools, filling: int, kind: Scale, compress: bool
) -> Floats:
    scales, oriented = design.scales, fillings[filling]
    if kind != scales.kind or (kind != "goalposts" and (filling or compress != design.compress_tails)):
        scales = fit_scales(oriented[known], design.has_optimum, compress_tails=compress, kind=kind)
    return replace(scales, above_zero=False).scaled(oriented)


def _positive(scaled: Floats, kind: Scale) -> Floats:
    """As a geometric mean needs them."""
    if kind == "zscore":
        # T-scores: a mean of 50 and a standard deviation of 10.
        return np.asarray(np.maximum(50 + 10 * scaled, 1.0))
    return scaled if kind == "none" else above_zero(scaled)
