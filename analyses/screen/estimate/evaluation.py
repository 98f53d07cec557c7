"""Labels who is at risk, and measures the cross-validated accuracy."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.progress import Progress
from algorithms.screen.blend import BlendValidation
from algorithms.screen.cascade import code_outcomes, outcome_scores
from algorithms.screen.risk import cases_reached, roc_auc, worst_share_cut
from algorithms.screen.thresholds import past_thresholds
from algorithms.screen.validation import Accuracy, Risks, Validation, accuracy, is_predictive
from analyses.people.lists import each_person_once
from analyses.people.privacy import SMALLEST_GROUP, people_in
from analyses.screen.model import Evaluation, worst_of_person
from analyses.screen.prepare.matrix import is_scored
from analyses.screen.prepare.training_data import TrainingData
from analyses.screen.settings import Settings
from messages import Problem, msg

# Standard errors above chance that the ranking by risk must reach before a list is offered.
BETTER_THAN_CHANCE = 2.33


def risk_labels(data: TrainingData, settings: Settings) -> tuple[Floats, float | None]:
    """For each row of the table 1, 0 or NaN; and the cut on the score, unless thresholds decide."""
    values, cut = data.measurements.values, None
    if any(row.has_threshold for row in data.outcomes):
        at_risk = past_thresholds(data.design.outcomes, values)
    else:
        curves = code_outcomes(data.sample, data.design)
        scores = outcome_scores(curves, data.sample.outcomes)
        # The share is of people, so each counts once, by their worst result.
        cut = worst_share_cut(scores[each_person_once(-scores, data.sample.persons)], settings.risk_share)
        measured = is_scored(data.measurements.answered, 0.5)
        at_risk = np.where(measured, outcome_scores(curves, values) < cut, np.nan)
    used = data.sample_rows >= 0
    persons = data.sample.persons[data.sample_rows[used]]
    others, cases = people_in(np.nan_to_num(at_risk[used], nan=-1).astype(np.int64), persons, 2).tolist()
    if min(cases, others) < SMALLEST_GROUP:
        text = msg(
            "People at risk: {cases:,}; not at risk: {others:,}. Merilo needs at least {fewest} of each. "
            "Check the norms and thresholds of {names}, or the share at risk.",
            cases=cases,
            others=others,
            fewest=SMALLEST_GROUP,
            names=tuple(row.column for row in data.outcomes),
        )
        raise Problem("too_few_at_risk", text)
    return at_risk, cut


def accuracies_of(
    predictions: Floats, data: TrainingData, validation: Validation, at_risk: Floats, progress: Progress
) -> Iterator[Accuracy]:
    """Of each column of out-of-fold predictions in the same folds. `at_risk` is by row of the sample."""
    for number, predicted in enumerate(predictions.T):
        progress(number / predictions.shape[1])
        risks = replace(validation, predicted=predicted).risks(at_risk)
        area = roc_auc(*_by_person(risks, data.sample.persons))[0]
        yield replace(accuracy(predicted, validation.measured, data.design.tolerance), area=area)


def _by_person(risks: Risks, persons: Ints) -> tuple[Floats, Bools]:
    """Each tested person's highest risk, and whether they were ever at risk."""
    rows = each_person_once(np.where(np.isnan(risks.at_risk), np.nan, risks.unseen), persons)
    return risks.unseen[rows], worst_of_person(risks.at_risk, persons)[rows] == 1


def evaluate(
    data: TrainingData,
    settings: Settings,
    validation: Validation,
    blended: BlendValidation,
    risks: Risks,
    cut: float | None,
    progress: Progress,
) -> Evaluation:
    """`validation` and `risks` hold the predictions of the model in use."""
    sample, predicted, measured, at_risk = (
        data.sample,
        validation.predicted,
        validation.measured,
        risks.at_risk,
    )
    risk, cases = _by_person(risks, sample.persons)
    area, z_score = roc_auc(risk, cases)
    ours = replace(accuracy(predicted, measured, settings.tolerance), area=area)
    cascade, ridge, *trees = accuracies_of(blended.members, data, validation, at_risk, progress)
    progress(1.0)
    means = np.array([measured[validation.folds != fold].mean() for fold in np.unique(validation.folds)])
    persons = len(np.unique(sample.persons))
    predicts = is_predictive(ours.r2, persons, area)
    varied = min(predicted.std(), measured.std()) > 1e-9
    return Evaluation(
        persons=persons,
        tolerance=settings.tolerance,
        accuracy=ours,
        cascade=cascade,
        constant=replace(accuracy(means[validation.folds], measured, settings.tolerance), area=0.5),
        ridge=ridge,
        forest=trees[0] if trees else None,
        boosting=trees[1] if trees else None,
        weights=blended.blend.weights if settings.model == "blend" else None,
        correlation=float(np.corrcoef(predicted, measured)[0, 1]) if varied else 0.0,
        coverage=risks.coverage,
        concordance=area,
        predicts_score=predicts,
        predicts_risk=predicts and z_score > BETTER_THAN_CHANCE and risks.calibration.slope < 0,
        at_risk=int(cases.sum()),
        found=round(float(cases_reached(risk, cases.astype(float))[cases.sum()])),
        risk_cut=cut,
        elasticities=validation.elasticities,
        elasticity_margins=validation.elasticity_margins,
        risk_limit=None if cut is None else _limit_in_own_units(data, at_risk),
        **calibration_of(predicted, measured, risks.unseen, at_risk, sample.persons),
    )


def calibration_of(
    predicted: Floats, measured: Floats, risk: Floats, at_risk: Floats, persons: Ints
) -> dict[str, Any]:
    """The fields of an `Evaluation` that hold means of bins. A risk counts only where its label is known."""
    bins = _calibration_bins(predicted, persons, min(10, len(np.unique(persons)) // (2 * SMALLEST_GROUP)))
    known = np.flatnonzero(~np.isnan(at_risk))
    most = min(10, len(np.unique(persons[known])) // (2 * SMALLEST_GROUP))
    labelled = [known[rows] for rows in _calibration_bins(predicted[known], persons[known], most)]
    return {
        "bin_predicted": np.array([predicted[rows].mean() for rows in bins]),
        "bin_measured": np.array([measured[rows].mean() for rows in bins]),
        "bin_risk": np.array([risk[rows].mean() for rows in labelled]),
        "bin_at_risk": np.array([at_risk[rows].mean() for rows in labelled]),
    }


def _calibration_bins(predicted: Floats, persons: Ints, most: int) -> list[Ints]:
    """Equal bins of rows, from the lowest predictions up, each of at least five people."""
    order = np.argsort(predicted, kind="stable")
    for count in range(most, 1, -1):
        bins = np.array_split(order, count)
        if all(len(np.unique(persons[rows])) >= SMALLEST_GROUP for rows in bins):
            return bins
    return [order]


def _limit_in_own_units(data: TrainingData, at_risk: Floats) -> float | None:
    """The roundest value that everyone at risk is past, and nobody else."""
    if len(data.outcomes) > 1 or data.outcomes[0].scale == "range":
        return None
    sign = 1 if data.outcomes[0].scale == "lower" else -1
    values = sign * data.sample.outcomes[:, 0]
    safe, risky = float(values[at_risk == 0].max()), float(values[at_risk == 1].min())
    roundings = (
        float(f"{value:.{digits}g}") for digits in range(1, 16) for value in (safe, (safe + risky) / 2)
    )
    return next((sign * limit + 0.0 for limit in roundings if safe <= limit < risky), None)
