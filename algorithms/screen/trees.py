"""scikit-learn's random forest and gradient boosting, kept as plain arrays and scored with numpy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints
from algorithms.progress import SILENT, Progress
from algorithms.screen.linear import expected_scores, two_levels

FOREST_TREES, BOOSTING_STEPS = 80, 200
# The learning rate times the number of steps.
_BOOSTING_LENGTH = 12.0
# These bound a tree's time, and so the wait for Cancel, and the size of a saved forest.
_MOST_ROWS_A_TREE, _MOST_LEAVES = 3_000, 128
_TREES_AT_A_TIME = 4
_ROWS_AT_A_TIME = 128


@dataclass(frozen=True, eq=False)
class Trees:
    """A sum of `count` trees. `columns` and `values` are (nodes,), level by level across all the trees.

    The roots come first, and the children of the kth split are nodes count + 2k and count + 2k + 1.
    """

    count: int
    # The column that a node splits, or −1 for a leaf.
    columns: Ints
    # The highest value that goes to the first child, or what the leaf adds.
    values: Floats
    intercept: float
    # As in `Linear`.
    levels: Floats | None

    def predict(self, design: Floats, progress: Progress = SILENT) -> Floats:
        """From `design` (rows, columns) to scores (rows,)."""
        columns, limits, first, depth = self._routes
        sums = np.empty(len(design))
        for start in range(0, len(design), _ROWS_AT_A_TIME):
            progress(start / len(design))
            block = np.ascontiguousarray(design[start : start + _ROWS_AT_A_TIME], dtype=np.float32)
            offsets = block.shape[1] * np.arange(len(block))[:, None]
            nodes = first[: self.count] + (block[:, columns[: self.count]] > limits[: self.count])
            for _ in range(depth - 1):
                cells = columns.take(nodes)
                cells += offsets
                beyond = block.take(cells) > limits.take(nodes)
                nodes = first.take(nodes)
                nodes += beyond
            sums[start : start + len(block)] = self.values.take(nodes).sum(axis=1)
        return expected_scores(self.intercept + sums, self.levels)

    @cached_property
    def _routes(self) -> tuple[Ints, NDArray[np.float32], Ints, int]:
        """By node: its column, limit and first child, which for a leaf is itself. Then the trees' depth."""
        splits = self.columns >= 0
        ends = self.count + 2 * np.cumsum(splits)
        depth, end = 0, self.count
        while end < len(splits):
            depth, end = depth + 1, max(int(ends[end - 1]), end + 1)
        # Single precision is scikit-learn's, and outlasts a spreadsheet's rounding.
        limits = np.where(splits, self.values, np.inf).astype(np.float32)
        return self.columns * splits, limits, np.where(splits, ends - 2, np.arange(len(splits))), depth

    def usage(self, columns: int) -> Floats:
        """Returns each column's share of the splits (columns,), those near a root counting for most."""
        nodes = np.flatnonzero(self.columns >= 0)
        counts = np.bincount(self.columns[nodes], 1 / (1 + nodes // self.count), columns)
        return np.asarray(counts / (counts.sum() or 1.0))


def import_trees(progress: Progress) -> None:
    """In parts, since scikit-learn takes over a second to import, and Cancel would wait for it."""
    for name in ("scipy.sparse", "scipy.optimize", "scipy.interpolate", "scipy.stats", "pandas", "sklearn"):
        progress(0.0)
        import_module(name)


def fit_forest(
    design: Floats, scores: Floats, seed: int, progress: Progress = SILENT, count: int = FOREST_TREES
) -> Trees:
    """Fits `scores` (rows,) on `design` (rows, columns). `count` is a multiple of four."""
    from sklearn.ensemble import RandomForestRegressor

    single = np.asfortranarray(design, dtype=np.float32)
    model = RandomForestRegressor(
        max_features=min(max(design.shape[1] // 3, 1), 60),
        min_samples_leaf=4,
        max_leaf_nodes=_MOST_LEAVES,
        max_samples=min(len(scores), _MOST_ROWS_A_TREE),
        warm_start=True,
        random_state=seed,
    )
    for grown in range(_TREES_AT_A_TIME, count + 1, _TREES_AT_A_TIME):
        model.set_params(n_estimators=grown).fit(single, scores)
        progress(grown / count)
    return as_arrays(model.estimators_, 1 / count, 0.0, None)


def fit_boosting(
    design: Floats, scores: Floats, seed: int, progress: Progress = SILENT, count: int = BOOSTING_STEPS
) -> tuple[Trees, Floats]:
    """As `fit_forest`, on the log odds for a score of two values. Also each column's share of the gain."""
    from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

    rows, levels, rate = len(scores), two_levels(scores), _BOOSTING_LENGTH / count
    target = scores if levels is None else scores == levels[1]
    model = (GradientBoostingRegressor if levels is None else GradientBoostingClassifier)(
        n_estimators=count,
        learning_rate=rate,
        max_depth=None,
        max_leaf_nodes=min(max(rows // 200, 10), 32),
        min_samples_leaf=min(max(rows // 12, 1), 10),
        subsample=min(0.6, _MOST_ROWS_A_TREE / rows),
        max_features=min(max(design.shape[1] // 2, 1), 40),
        random_state=seed,
    )
    model.fit(np.asfortranarray(design, np.float32), target, monitor=lambda step, *_: progress(step / count))
    mean = float(target.mean())
    intercept = mean if levels is None else float(np.log(mean / (1 - mean)))
    return as_arrays(model.estimators_[:, 0], rate, intercept, levels), model.feature_importances_


def as_arrays(estimators: Sequence[Any], weight: float, intercept: float, levels: Floats | None) -> Trees:
    """Returns the sum of scikit-learn's regression trees, each times `weight`."""
    trees = [one.tree_ for one in estimators]
    starts = np.cumsum([0, *(tree.node_count for tree in trees)])[:-1]
    columns = np.concatenate([np.where(tree.children_left < 0, -1, tree.feature) for tree in trees])
    children = np.vstack(
        [
            start + np.column_stack([tree.children_left, tree.children_right])
            for tree, start in zip(trees, starts, strict=True)
        ]
    )
    limits = np.concatenate([tree.threshold for tree in trees])
    single = limits.astype(np.float32)
    single = np.where(single > limits, np.nextafter(single, np.float32(-np.inf)), single)
    values = np.where(columns < 0, weight * np.concatenate([tree.value.ravel() for tree in trees]), single)
    layers = [starts]
    while len(layers[-1]):
        layers.append(children[layers[-1][columns[layers[-1]] >= 0]].ravel())
    order = np.concatenate(layers)
    return Trees(len(trees), columns[order].astype(np.int64), values[order], intercept, levels)
