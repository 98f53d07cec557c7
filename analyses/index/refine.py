"""Adds the intervals of places, and the places that other choices would give."""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import Floats
from algorithms.index import uncertainty
from algorithms.index.components import ratio
from algorithms.index.panel import Panel
from algorithms.index.robustness import AlternativeWeights, alternative_weights
from algorithms.index.sensitivity import Design, Sensitivity, sensitivity
from algorithms.index.tree import with_fixed
from algorithms.index.weights import shares
from algorithms.progress import Progress
from analyses.index.model import IndexFormula, Model, Resampling, blocks_of, orientation_of
from analyses.index.settings import Settings
from messages import msg
from tables.table import Table

_DRAWS_KEPT = 100


def refine(table: Table, settings: Settings, model: Model, progress: Progress) -> Model:
    formula = model.formula
    if not formula.has_signal:
        return model
    panel = Panel(model.scaled, ~model.data.filled, blocks_of(formula.indicators)[1])
    measured = not np.isnan(model.noise).any()
    resampling = _resampling(model, panel, settings, progress.part(0.0, 0.7)) if measured else None
    checking = msg("Checking robustness")
    return replace(
        model,
        resampling=resampling,
        variants=_variants(formula, panel, progress.part(0.7, 0.8, checking)),
        sensitivity=sensitivity_of(model, progress.part(0.8, 1.0, checking)),
    )


def place_bounds(model: Model, draws: Floats, random: np.random.Generator, progress: Progress) -> Floats:
    """Intervals of places for the index and for each block."""
    formula = model.formula
    scaled, tree = model.scaled, formula.structure.tree
    bounds = []
    for node, (noise, held) in enumerate(zip(model.noise / formula.points, tree.under, strict=True)):
        stage = progress.part(node / len(model.noise), (node + 1) / len(model.noise))
        score = partial(tree.score, node=node)
        bounds.append(
            uncertainty.place_intervals(scaled, formula.weights, draws * held, noise, random, stage, score)
        )
    return np.stack(bounds)


def sensitivity_of(model: Model, progress: Progress) -> Sensitivity:
    formula, orientation = model.formula, orientation_of(model.formula.indicators)
    oriented = orientation.oriented(model.data.values)
    deviations = np.nanstd(formula.scales.scaled(oriented), axis=(0, 1))
    design = Design(
        oriented,
        model.data.filled,
        ~np.isnan(orientation.optimum),
        formula.scales,
        formula.compress_tails,
        formula.structure.tree,
        partial(_weight_sets, formula, deviations),
    )
    return sensitivity(design, np.random.default_rng(model.seed), progress)


def _resampling(model: Model, panel: Panel, settings: Settings, progress: Progress) -> Resampling:
    formula, structure = model.formula, model.formula.structure
    random = np.random.default_rng(settings.seed)
    count = uncertainty.affordable_resamples(panel, settings.resamples)
    if formula.method == "fixed":
        draws = np.tile(formula.weights, (count, 1))
    else:
        stage = progress.part(0.0, 0.7, msg("Resampling the units"))
        draws = uncertainty.resampled_weights(panel, formula.method, formula.threshold, count, random, stage)
        draws = with_fixed(structure.tree, structure.given, draws) if len(draws) else formula.weights[None]
    bounds = place_bounds(model, draws, random, progress.part(0.7, 1.0, msg("Finding intervals of places")))
    low, high = np.quantile(draws, uncertainty.TAILS, axis=0)
    weight_bounds = np.stack([np.minimum(low, formula.weights), np.maximum(high, formula.weights)])
    return Resampling(len(draws), weight_bounds, draws[:_DRAWS_KEPT], bounds)


def _variants(formula: IndexFormula, panel: Panel, progress: Progress) -> tuple[AlternativeWeights, ...]:
    tree, given, learned = formula.structure.tree, formula.structure.given, formula.evidence.signal_weights
    flat, by_blocks = shares(np.ones(tree.indicators)), tree.weights(np.ones(len(tree.parents)))
    if formula.method == "fixed" or learned is None:
        found = [] if np.allclose(flat, formula.weights) else [AlternativeWeights("equal", 0.0, flat)]
        if learned is not None and learned.any():
            found.append(AlternativeWeights("signal_to_noise", 0.0, learned))
        found += [
            AlternativeWeights("without_indicator", float(each), formula.weights)
            for each in range(tree.indicators)
        ]
    else:
        found = [
            each
            if each.kind in ("equal", "first_component")
            else replace(each, weights=with_fixed(tree, given, each.weights))
            for each in alternative_weights(panel, learned, formula.method, formula.threshold, progress)
        ]
    if not any(np.allclose(by_blocks, other) for other in (flat, formula.weights)):
        found.append(AlternativeWeights("equal_blocks", 0.0, by_blocks))
    for position, each in enumerate(found):
        if each.kind == "without_indicator" and each.weights[int(each.value)]:
            # Its weight passes to the rest of its block, or further up if it was alone there.
            amounts = tree.totals(each.weights)
            amounts[int(each.value)] = 0.0
            amounts *= tree.totals(amounts[: tree.indicators]) != 0
            found[position] = replace(each, weights=tree.weights(amounts))
    return tuple(each for each in found if each.weights.any())


def _weight_sets(formula: IndexFormula, deviations: Floats, scaled: Floats) -> Floats:
    """The index's own weights, equal ones at every level, and the signal-to-noise ones, on this scale."""
    tree, learned = formula.structure.tree, formula.evidence.signal_weights
    equal = tree.weights(np.ones(len(tree.parents)))
    if learned is None or not learned.any():
        return np.stack([formula.weights, equal])
    if formula.method != "published":
        # Within its block, a stable weight is in inverse proportion to the spread of the scaled indicator.
        groups = blocks_of(formula.indicators)[1]
        rescaled = learned * ratio(deviations, scaled.std(axis=0))
        together = groups[:, None] == groups
        learned = rescaled * ratio(learned @ together, rescaled @ together)
    if formula.method == "fixed":
        return np.stack([formula.weights, equal, learned])
    return np.stack([with_fixed(tree, formula.structure.given, learned), equal])
