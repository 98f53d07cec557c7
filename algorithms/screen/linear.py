"""Ridge regression, or its logistic form for a score of two values, with a leave-one-out penalty."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.logistic import logistic
from algorithms.progress import SILENT, Progress
from algorithms.screen.evidence import inverse_root

RIDGE_PENALTIES = np.logspace(-2, 6, 33)
_LOGISTIC_PENALTIES = np.logspace(5, -1, 19)
_MOST_STEPS = 20


@dataclass(frozen=True, eq=False)
class Linear:
    """`coefficients` (columns,) give the score, or with `levels` (2,) the log odds of the higher level."""

    intercept: float
    coefficients: Floats
    levels: Floats | None

    def predict(self, design: Floats) -> Floats:
        """From `design` (rows, columns) to scores (rows,)."""
        return expected_scores(self.intercept + design @ self.coefficients, self.levels)


def two_levels(scores: Floats) -> Floats | None:
    """Returns the lower and the higher value (2,) if `scores` (rows,) take exactly two, else None."""
    low, high = scores.min(initial=np.inf), scores.max(initial=-np.inf)
    return np.array([low, high]) if low < high and ((scores == low) | (scores == high)).all() else None


def expected_scores(sums: Floats, levels: Floats | None) -> Floats:
    """From log odds (rows,) of the higher of `levels` to mean scores. Without levels, `sums` are scores."""
    return sums if levels is None else levels[0] + (levels[1] - levels[0]) * logistic(sums)


def fit_linear(design: Floats, scores: Floats, progress: Progress = SILENT) -> Linear:
    """Fits `scores` (rows,) on a centred `design` (rows, columns)."""
    levels = two_levels(scores)
    if levels is None:
        return Linear(float(scores.mean()), ridge_fits(design, scores[:, None])[0][0], None)
    rotated, axes, _ = _principal_components(design)
    line = _logistic_ridge(np.column_stack([np.ones(len(scores)), rotated]), scores == levels[1], progress)
    return Linear(float(line[0]), axes @ line[1:], levels)


def ridge_fits(design: Floats, targets: Floats) -> list[tuple[Floats, Floats]]:
    """For each column of `targets` (rows, targets), the coefficients and the leave-one-out errors."""
    rotated, axes, eigenvalues = _principal_components(design)
    shrinkage = 1 / (eigenvalues[:, None] + RIDGE_PENALTIES)
    leverages = rotated**2 @ shrinkage + 1 / len(targets)
    fits = []
    for target in targets.T:
        centred = target - target.mean()
        coefficients = shrinkage * (rotated.T @ centred)[:, None]
        errors = (centred[:, None] - rotated @ coefficients) / np.maximum(1 - leverages, 1e-9)
        best = np.argmin((errors**2).sum(axis=0))
        fits.append((axes @ coefficients[:, best], errors[:, best]))
    return fits


def _principal_components(design: Floats) -> tuple[Floats, Floats, Floats]:
    """The rotated design, its axes and its sums of squares, from the smaller of the two Gram matrices."""
    wide = design.shape[1] > len(design)
    eigenvalues, vectors = np.linalg.eigh(design @ design.T if wide else design.T @ design)
    kept = eigenvalues > 1e-9 * max(eigenvalues[-1], 1.0)
    axes = design.T @ vectors[:, kept] / np.sqrt(eigenvalues[kept]) if wide else vectors[:, kept]
    return design @ axes, axes, eigenvalues[kept]


def _logistic_ridge(design: Floats, labels: Floats, progress: Progress) -> Floats:
    """Newton's method down a path of penalties, until Rad and Maleki's approximate leave-one-out loss rises.

    The first column is the intercept's, which has no penalty.
    """
    line = np.zeros(design.shape[1])
    line[0] = np.log(labels.mean() / (1 - labels.mean()))
    best, least, rises = line, np.inf, 0
    for number, strength in enumerate(_LOGISTIC_PENALTIES):
        penalty = np.append(1e-9, np.full(len(line) - 1, strength))
        for _ in range(_MOST_STEPS):
            progress(number / len(_LOGISTIC_PENALTIES))
            chances = logistic(design @ line)
            variances = chances * (1 - chances)
            weighted = design * np.sqrt(variances)[:, None]
            root = inverse_root(weighted.T @ weighted + np.diag(penalty))
            half = root @ (design.T @ (labels - chances) - penalty * line)
            line = line + root.T @ half
            if half @ half < 0.05:
                break
        sums, reach = design @ line, ((design @ root.T) ** 2).sum(axis=1)
        sums -= reach * (labels - logistic(sums)) / np.maximum(1 - variances * reach, 1e-9)
        loss = float(np.sum(np.logaddexp(0, sums) - labels * sums))
        best, least, rises = (line, loss, 0) if loss < least else (best, least, rises + 1)
        # Among the strongest penalties the loss is flat, and may rise by chance.
        if rises >= 2 and loss > least + 2:
            break
    return best
