"""The blend: a weighted average of the cascade, a penalised linear model, a forest and boosted trees."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.progress import SILENT, Progress
from algorithms.screen.cascade import Design, Sample
from algorithms.screen.columns import Columns, fit_columns
from algorithms.screen.linear import Linear, fit_linear
from algorithms.screen.stacking import stacked, stacking_weights
from algorithms.screen.trees import Trees, fit_boosting, fit_forest, import_trees
from algorithms.screen.validation import FOLDS, Validation, final_rows, training_folds

# Of the cascade, the linear model, the forest and boosting. The fewer the people, the better a line does.
PRIOR = np.array([1.0, 2.0, 0.5, 0.5])
_ROWS_AT_A_TIME = 8_192


@dataclass(frozen=True, eq=False)
class Blend:
    """`weights` (4,) are in the order of `PRIOR`. Trees of no weight are None."""

    weights: Floats
    columns: Columns
    linear: Linear
    forest: Trees | None = None
    boosting: Trees | None = None

    @property
    def has_trees(self) -> bool:
        return self.forest is not None or self.boosting is not None

    def predict(self, answers: Floats, by_cascade: Floats, progress: Progress = SILENT) -> Floats:
        """From `answers` (rows, items) and the cascade's scores (rows,) to scores (rows,) from 0 to 1."""
        scores: Floats = self.weights[0] * by_cascade
        for start in range(0, len(answers), _ROWS_AT_A_TIME):
            rows = slice(start, start + _ROWS_AT_A_TIME)
            design = self.columns.design(answers[rows])
            for weight, model in zip(
                self.weights[1:], (self.linear, self.forest, self.boosting), strict=True
            ):
                progress(start / len(answers))
                if model is not None:
                    scores[rows] += weight * np.clip(model.predict(design), 0.0, 1.0)
        return scores


@dataclass(frozen=True, eq=False)
class BlendValidation:
    """The final blend, with out-of-fold predictions: its `members`' (rows, 2 or 4) and its own (rows,)."""

    blend: Blend
    members: Floats
    # Under weights from the other folds, so that its accuracy includes their choice.
    predicted: Floats


def blend_without_trees(
    sample: Sample, design: Design, validation: Validation, seed: int, progress: Progress = SILENT
) -> BlendValidation:
    """Blends a validated cascade with a linear model, trained in the same folds. `seed` is `validate`'s."""
    by_line = np.empty(len(sample))
    for number, fold in enumerate(training_folds(sample, design, validation.measured, seed)):
        stage = progress.part(number / (FOLDS + 1), (number + 1) / (FOLDS + 1))
        columns, linear = _linear(fold.training, design, fold.scores, stage)
        by_line[fold.unseen] = fold.in_final_units(
            linear.predict(columns.design(sample.answers[fold.unseen]))
        )
    rows, stage = final_rows(sample, seed), progress.part(FOLDS / (FOLDS + 1), 1.0)
    columns, linear = _linear(sample.take(rows), design, validation.measured[rows], stage)
    members = np.column_stack([validation.predicted, by_line])
    weights = np.append(stacking_weights(members, validation.measured, PRIOR[:2]), [0.0, 0.0])
    predicted = stacked(members, validation.measured, PRIOR[:2], validation.folds)
    return BlendValidation(Blend(weights, columns, linear), members, predicted)


def blend_with_trees(
    sample: Sample,
    design: Design,
    validation: Validation,
    plain: BlendValidation,
    seed: int,
    progress: Progress = SILENT,
) -> BlendValidation:
    """Adds the forest and boosting to `plain`, which `blend_without_trees` gave for the same arguments."""
    import_trees(progress.part(0.0, 0.0))
    by_trees, seeds = np.empty((len(sample), 2)), tree_seeds(seed)
    for number, fold in enumerate(training_folds(sample, design, validation.measured, seed)):
        stage = progress.part(number / (FOLDS + 1), (number + 1) / (FOLDS + 1))
        columns = fit_columns(design.items, fold.training.answers, fold.training.repeated_persons)
        known, new = columns.design(fold.training.answers), columns.design(sample.answers[fold.unseen])
        forest = fit_forest(known, fold.scores, seeds[number], stage.part(0.0, 0.5))
        boosting = fit_boosting(known, fold.scores, seeds[number], stage.part(0.5, 1.0))[0]
        for member, trees in enumerate((forest, boosting)):
            by_trees[fold.unseen, member] = fold.in_final_units(trees.predict(new, stage.part(1.0, 1.0)))
    members = np.column_stack([plain.members, by_trees])
    weights = stacking_weights(members, validation.measured, PRIOR)
    rows, stage = final_rows(sample, seed), progress.part(FOLDS / (FOLDS + 1), 1.0)
    final = plain.blend.columns.design(sample.answers[rows]), validation.measured[rows], seeds[-1]
    blend = replace(
        plain.blend,
        weights=weights,
        forest=fit_forest(*final, stage.part(0.0, 0.5)) if weights[2] else None,
        boosting=fit_boosting(*final, stage.part(0.5, 1.0))[0] if weights[3] else None,
    )
    return BlendValidation(blend, members, stacked(members, validation.measured, PRIOR, validation.folds))


def tree_seeds(seed: int) -> list[int]:
    """Returns a seed that scikit-learn takes for each fold, and a last one for the final model."""
    return [int(one) for one in np.random.default_rng([seed, 3]).integers(2**31, size=FOLDS + 1)]


def _linear(sample: Sample, design: Design, scores: Floats, progress: Progress) -> tuple[Columns, Linear]:
    columns = fit_columns(design.items, sample.answers, sample.repeated_persons)
    progress(0.0)
    return columns, fit_linear(columns.design(sample.answers), scores, progress)
