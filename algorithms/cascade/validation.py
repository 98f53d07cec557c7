"""Cross-validation of the whole cascade: each row is predicted by a model that never saw its person."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.cascade.cascade import Cascade, Design, Sample, deal, outcome_scores, train_cascade
from algorithms.cascade.coding import plain_curve
from algorithms.cascade.ensemble import hit_share
from algorithms.cascade.explanation import elasticities
from algorithms.cascade.risk import Calibration, calibrate
from algorithms.progress import SILENT, Progress

FOLDS = 5
# Some hundreds of coefficients gain nothing from more rows than this. Every row is still predicted.
MOST_TRAINING_ROWS = 20_000
# Student's t at 0.95 for FOLDS − 1 degrees of freedom.
_T_QUANTILE = 2.132
_ELASTICITY_ROWS = 2_000

# Given training answers, their scores and new answers, predicts the new scores.
Learner: TypeAlias = Callable[[Floats, Floats, Floats, Progress], Floats]


@dataclass(frozen=True)
class Accuracy:
    r2: float
    hit_share: float
    mean_error: float


@dataclass(frozen=True, eq=False)
class Risks:
    # By row: 1, 0, or NaN where it is not known.
    at_risk: Floats
    # From all rows.
    calibration: Calibration
    # Each row's risk, and the share of rows inside their intervals, by the calibration of the other folds.
    unseen: Floats
    coverage: float


@dataclass(frozen=True, eq=False)
class Validation:
    # Trained on every fold.
    cascade: Cascade
    folds: Ints
    # By row, from the model and the outcome coding of the other folds.
    predicted: Floats
    measured: Floats
    # By group, with half the width of a 90% interval.
    elasticities: Floats
    elasticity_margins: Floats

    def risks(self, at_risk: Floats) -> Risks:
        risk, covered = np.empty(len(at_risk)), 0
        for fold in range(FOLDS):
            unseen = self.folds == fold
            others = calibrate(self.predicted[~unseen], self.measured[~unseen], at_risk[~unseen])
            low, high = others.interval(self.predicted[unseen])
            covered += int(np.sum((low <= self.measured[unseen]) & (self.measured[unseen] <= high)))
            risk[unseen] = others.risk(self.predicted[unseen])
        return Risks(at_risk, calibrate(self.predicted, self.measured, at_risk), risk, covered / len(risk))


def accuracy(predicted: Floats, measured: Floats, tolerance: float) -> Accuracy:
    errors, variance = predicted - measured, measured.var()
    r2 = 1 - np.mean(errors**2) / variance if variance > 1e-18 else 0.0
    return Accuracy(float(r2), hit_share(errors, tolerance), float(np.abs(errors).mean()))


def is_predictive(r2: float, persons: int, concordance: float = 0.5) -> bool:
    """Enough to be of use, and more than chance gives so few people about once in a few hundred tries.

    A rare event has a low R² however well it is foreseen, so a good ranking of those at risk also counts.
    """
    return r2 > 7 / persons and (r2 > 0.03 or concordance > 0.65)


def validate(sample: Sample, design: Design, seed: int, progress: Progress = SILENT) -> Validation:
    folds = np.empty(len(sample), dtype=np.int64)
    predicted, measured = np.empty(len(sample)), np.empty(len(sample))
    random = np.random.default_rng([seed, 1])
    probe = sample.take(_at_most(np.arange(len(sample)), _ELASTICITY_ROWS, random)).answers
    replicates = []
    for fold, (training, unseen) in enumerate(_splits(sample, seed)):
        stage = progress.part(fold / (FOLDS + 1), (fold + 1) / (FOLDS + 1))
        cascade = train_cascade(training, design, random, stage)
        folds[unseen] = fold
        predicted[unseen] = cascade.predict(cascade.aggregation.group_logs(sample.take(unseen).answers))
        measured[unseen] = outcome_scores(cascade.outcome_curves, sample.outcomes[unseen])
        replicates.append(elasticities(cascade, cascade.aggregation.group_logs(probe)))
    everyone = sample.take(_at_most(np.arange(len(sample)), MOST_TRAINING_ROWS, random))
    cascade = train_cascade(everyone, design, random, progress.part(FOLDS / (FOLDS + 1), 1.0))
    # The folds' models are a grouped jackknife, which takes in the coding and the weights too.
    margins = _T_QUANTILE * np.sqrt(FOLDS - 1) * np.std(replicates, axis=0)
    slopes = elasticities(cascade, cascade.aggregation.group_logs(probe))
    return Validation(cascade, folds, predicted, measured, slopes, margins)


def validate_baseline(
    learner: Learner, sample: Sample, design: Design, seed: int, progress: Progress = SILENT
) -> Accuracy:
    """Another method's accuracy on the raw answers, with the same folds and scores as `validate`."""
    predicted, measured = np.empty(len(sample)), np.empty(len(sample))
    for fold, (training, unseen) in enumerate(_splits(sample, seed)):
        curves = tuple(
            plain_curve(values, scale, published=design.coding == "published")
            for values, scale in zip(training.outcomes.T, design.outcomes, strict=True)
        )
        scores = outcome_scores(curves, training.outcomes)
        stage = progress.part(fold / FOLDS, (fold + 1) / FOLDS)
        predicted[unseen] = learner(training.answers, scores, sample.answers[unseen], stage)
        measured[unseen] = outcome_scores(curves, sample.outcomes[unseen])
    return accuracy(predicted, measured, design.tolerance)


def _splits(sample: Sample, seed: int) -> Iterator[tuple[Sample, Ints]]:
    random = np.random.default_rng([seed, 0])
    folds = deal(sample.persons, FOLDS, random)
    for fold in range(FOLDS):
        training = _at_most(np.flatnonzero(folds != fold), MOST_TRAINING_ROWS, random)
        yield sample.take(training), np.flatnonzero(folds == fold)


def _at_most(rows: Ints, count: int, random: np.random.Generator) -> Ints:
    return rows if len(rows) <= count else np.sort(random.choice(rows, count, replace=False))
