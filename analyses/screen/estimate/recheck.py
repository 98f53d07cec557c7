"""Judges a saved model on the measurements in a new table."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.screen.cascade import outcome_scores
from algorithms.screen.proportions import expected_auc
from algorithms.screen.risk import cases_reached, roc_auc
from algorithms.screen.thresholds import past_thresholds
from algorithms.screen.validation import accuracy
from analyses.people.privacy import SMALLEST_GROUP
from analyses.screen.estimate.evaluation import BETTER_THAN_CHANCE, calibration_of
from analyses.screen.estimate.fairness import tested_rows
from analyses.screen.model import Evaluation, Measured, Model, People
from analyses.screen.prepare.computed_columns import with_derived
from analyses.screen.prepare.matrix import is_scored, read_columns
from analyses.screen.prepare.persons import persons_and_duplicates
from analyses.screen.prepare.training_data import FEWEST_PERSONS, copies_notice
from messages import Notice, Problem, msg
from tables.table import Table

# Standard errors of the ROC area, and of the number at risk, beyond which the model is said to have slipped.
_SLIPPED, _MISCOUNTED = 2.0, 3.0
_OVERLAP = "overlap_unknown"


def overlap_notice(model: Model) -> Notice | None:
    """Present where the people of the latest test may be among those that the model learnt from."""
    return next((notice for notice in model.table_notices if notice.code == _OVERLAP), None)


def tested_unseen(model: Model) -> bool:
    """Whether each measured person in view is known to have been predicted by a model that never saw them."""
    return not model.applied or (model.recheck is not None and overlap_notice(model) is None)


def with_measurements(model: Model, table: Table, people: People, answers: Floats) -> People:
    """The people with their measurements, where the table has every outcome."""
    scorer = model.scorer
    try:
        table = with_derived(table, scorer.derived, scorer.outcomes)
        # An empty column is waiting for its results, even where a blank is an answer.
        if not all(table.column(row.column).present.any() for row in scorer.outcomes):
            return people
        read = read_columns(table, scorer.outcomes)
    except Problem as problem:
        if problem.code == "no_such_column":
            return people
        text = msg(
            "The new measurements could not be read, so they are not used. {reason}", reason=problem.text
        )
        for_readers = msg("The new measurements could not be read, so the model was not tested on them.")
        return replace(
            people, notices=(*people.notices, Notice("unread_outcomes", text, "warning", for_readers))
        )
    scores = outcome_scores(scorer.cascade.outcome_curves, read.values, scorer.target)
    scores = np.where(is_scored(read.answered, 0.5), scores, np.nan)
    if (cut := model.evaluation.risk_cut) is None:
        at_risk = past_thresholds([row.coding_scale() for row in scorer.outcomes], read.values)
    else:
        at_risk = np.where(np.isnan(scores), np.nan, scores < cut)
    predicted = np.where(np.isnan(scores), np.nan, people.predicted)
    risk, usable = scorer.calibration.risk(predicted), np.flatnonzero(~np.isnan(predicted))
    persons = persons_and_duplicates(people.persons, usable, (answers, read.values))[0]
    predicted[usable[persons != people.persons[usable]]] = np.nan
    measured = Measured(scores, at_risk, predicted, risk, read.values)
    return replace(
        people,
        measured=_with_training_rows_unseen(model, people, measured),
        notices=(*people.notices, *read.notices),
        unread=people.unread + read.unread,
    )


def _with_training_rows_unseen(model: Model, people: People, measured: Measured) -> Measured:
    """A row that the model learnt from keeps its out-of-fold prediction, or it would flatter the test."""
    if model.people is None or (before := model.people.measured) is None:
        return measured

    def keys(whose: People, own: Measured) -> list[tuple[str, float, float]]:
        return list(
            zip(whose.names, whose.predicted.round(8).tolist(), own.scores.round(8).tolist(), strict=True)
        )

    earlier = {key: row for row, key in enumerate(keys(model.people, before))}
    rows = np.array([earlier.get(key, -1) for key in keys(people, measured)])
    return replace(
        measured,
        unseen_predicted=np.where(rows >= 0, before.unseen_predicted[rows], measured.unseen_predicted),
        unseen_risk=np.where(rows >= 0, before.unseen_risk[rows], measured.unseen_risk),
    )


def recheck(model: Model, people: People) -> tuple[Evaluation | None, list[Notice]]:
    """The model's accuracy on the new measurements, if there are enough of them."""
    if (new := people.measured) is None:
        return None, []
    tested = tested_rows(people)[0]
    cases, risk = people.at_risk[tested] == 1, new.unseen_risk[tested]
    if len(tested) < FEWEST_PERSONS or min(cases.sum(), np.sum(~cases)) < SMALLEST_GROUP:
        text = msg(
            "The new table has too few measured people to test the model: that takes {fewest}, with five at "
            "risk and five not. The accuracy shown is from the table that it learnt from.",
            fewest=FEWEST_PERSONS,
        )
        return None, [Notice("too_few_to_recheck", text)]
    rows, before = np.flatnonzero(~np.isnan(new.unseen_predicted)), model.evaluation
    predicted, scores = new.unseen_predicted[rows], new.scores[rows]
    area, z_score = roc_auc(risk, cases)
    error = np.sqrt((len(cases) + 1) / (12 * cases.sum() * np.sum(~cases)))
    slipped = bool(expected_auc(risk) - area > _SLIPPED * error)
    # A shared copy, or a result that has scored another table since, does not hold its training rows.
    unsure = model.people is None or model.applied
    shift = abs(new.scores[tested].mean() - before.bin_measured.mean()) * np.sqrt(len(tested))
    if unsure and len(tested) == before.persons and shift < 0.5 * scores.std() and not slipped:
        text = msg(
            "By the number of people measured and their mean result, this looks like the table that the "
            "model learnt from, so it is not taken as a new test. The accuracy shown is that of the original "
            "test."
        )
        return None, [Notice("training_table", text)]
    holds = z_score > BETTER_THAN_CHANCE or not slipped
    low, high = model.scorer.calibration.interval(predicted)
    evaluation = replace(
        before,
        persons=len(tested),
        accuracy=replace(accuracy(predicted, scores, before.tolerance), area=area),
        constant=accuracy(np.full(len(rows), scores.mean()), scores, before.tolerance),
        correlation=float(np.corrcoef(predicted, scores)[0, 1])
        if predicted.std() * scores.std() > 0
        else 0.0,
        coverage=float(np.mean((low <= scores) & (scores <= high))),
        concordance=area,
        predicts_score=before.predicts_score and holds,
        predicts_risk=before.predicts_risk and holds,
        at_risk=int(cases.sum()),
        found=round(float(cases_reached(risk, cases * 1.0)[cases.sum()])),
        **calibration_of(predicted, scores, new.unseen_risk[rows], new.at_risk[rows], people.persons[rows]),
    )
    copies = int(new.copies.sum())
    notices = [copies_notice(copies, copies + len(rows))] if copies else []
    if unsure:
        text = msg(
            "This copy of the model does not know whom it learnt from. If any of them are among these "
            "people, it will do worse on new ones than these figures say."
        )
        notices.append(Notice(_OVERLAP, text, "warning" if area > before.concordance + error else "info"))
    if slipped and holds:
        text = msg(
            "The model tells people apart less well than it did: its ROC area is {now:.2f} on the new "
            "measurements, where {expected:.2f} was to be expected.",
            now=area,
            expected=expected_auc(risk),
        )
        notices.append(Notice("accuracy_fell", text, "warning"))
    spread = np.sqrt(np.sum(risk * (1 - risk)) * (1 + len(risk) / before.persons))
    if holds and abs(cases.sum() - risk.sum()) > _MISCOUNTED * spread:
        text = msg(
            "The risks no longer match the measurements: of {people:,} people measured, {found:,} are at "
            "risk, where the model expected {expected:,}.",
            people=len(risk),
            found=int(cases.sum()),
            expected=round(float(risk.sum())),
        )
        notices.append(Notice("risks_shifted", text, "warning"))
    return evaluation, notices
