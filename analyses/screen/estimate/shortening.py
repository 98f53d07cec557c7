"""How few questions would do."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from algorithms.progress import Progress
from algorithms.screen.explanation import TrainingRange
from algorithms.screen.shortening import short_forms
from algorithms.screen.validation import Validation
from analyses.screen.estimate.evaluation import accuracies_of
from analyses.screen.model import Model, Shortening
from analyses.screen.prepare.grouping import STEM
from analyses.screen.prepare.training_data import TrainingData
from analyses.screen.settings.scheme import SchemeRow


def question_names(items: Sequence[SchemeRow], span: TrainingRange) -> list[str]:
    """By item. The options of "select all that apply" have a column each, and are one question."""
    stems = [
        found[1]
        if (found := STEM.fullmatch(row.column))
        and (row.blank or (not row.order and -1 < low < 0 < high < 2))
        else ""
        for row, low, high in zip(items, span.lowest.tolist(), span.highest.tolist(), strict=True)
    ]
    return [
        stem if stem and stems.count(stem) > 1 else row.column for row, stem in zip(items, stems, strict=True)
    ]


def shortening_of(
    model: Model, data: TrainingData, validation: Validation, at_risk: Floats, seed: int, progress: Progress
) -> Shortening | None:
    """None where there is nothing to shorten. `at_risk` is by row of the sample."""
    by_item, evaluation = question_names(data.items, model.scorer.training_range), model.evaluation
    names = list(dict.fromkeys(by_item))
    if len(names) < 2 or not evaluation.predicts_risk:
        return None
    questions = np.array([names.index(name) for name in by_item])
    tree_weight = 0.0 if evaluation.weights is None else float(evaluation.weights[2:].sum())
    forms = short_forms(data.sample, data.design, validation, questions, tree_weight, seed, progress)
    results = list(accuracies_of(forms.predicted, data, validation, at_risk, progress.part(1.0, 1.0)))
    places = np.full((len(forms.fold_orders), len(names)), len(names))
    np.put_along_axis(places, forms.fold_orders, np.arange(1, len(forms.order) + 1), axis=1)
    return Shortening(
        lengths=np.append(forms.lengths, len(names)),
        r2=np.array([one.r2 for one in (*results, evaluation.accuracy)]),
        areas=np.array([one.area for one in (*results, evaluation.accuracy)]),
        questions=tuple(names[question] for question in forms.order.tolist()),
        fold_places=places[:, forms.order],
    )
