"""Trains the models, tests them on unseen people, and scores the table."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats
from algorithms.progress import SILENT, Progress
from algorithms.screen.blend import BlendValidation, blend_with_trees, blend_without_trees
from algorithms.screen.cascade import outcome_scores
from algorithms.screen.explanation import training_range
from algorithms.screen.risk import fit_band_lines
from algorithms.screen.validation import Validation, fold_numbers, validate
from analyses.analysis import NeedsConfirmation
from analyses.screen.estimate.diagnostics import scheme_notices, unused_columns
from analyses.screen.estimate.evaluation import evaluate, risk_labels
from analyses.screen.estimate.influence import influence_of
from analyses.screen.estimate.scoring import repeated_name_notices, score_people, scoring_notices
from analyses.screen.estimate.shortening import shortening_of
from analyses.screen.model import Measured, Model, Scorer, WithoutTrees
from analyses.screen.prepare.label_columns import unsent_columns
from analyses.screen.prepare.matrix import is_scored
from analyses.screen.prepare.rules import check_rules
from analyses.screen.prepare.training_data import TrainingData, prepare
from analyses.screen.report.questions import check_outcomes_chosen, check_repeated_names, scheme_in_words
from analyses.screen.settings import Settings
from analyses.screen.settings.scheme import check_scheme, with_role
from messages import msg
from tables.table import Table


def fit(table: Table, settings: Settings, progress: Progress = SILENT) -> Model:
    """The first answer, which has no trees."""
    check_outcomes_chosen(table, settings)
    check_scheme(settings.scheme or ())
    if not settings.confirmed:
        text = msg("Check the outcomes and the questions, then confirm.")
        raise NeedsConfirmation(text, scheme_in_words(settings))
    check_repeated_names(table, settings)
    check_rules(table, settings.rules or (), with_role(settings.scheme, "item"))
    data = prepare(table, settings, progress.part(0.0, 0.1, msg("Reading the answers")))
    labels = risk_labels(data, settings)
    stage = progress.part(0.1, 0.75, msg("Training and testing the networks"))
    validation = validate(data.sample, data.design, settings.seed, stage)
    plain = blend_without_trees(
        data.sample, data.design, validation, settings.seed, progress.part(0.75, 0.85)
    )
    return _model(table, settings, data, labels, validation, plain, progress.part(0.85, 1.0))


def refine(table: Table, settings: Settings, model: Model, progress: Progress = SILENT) -> Model:
    """Adds the trees, which take longer than all the rest, and tries shorter questionnaires."""
    first = model.people.measured if model.people else None
    if first is None or first.unseen_cascade is None:
        return model
    growing, seed = progress.part(0.0, 0.6, msg("Adding decision trees")), settings.seed
    data = prepare(table, settings, growing.part(0.0, 0.05))
    sample, design, cascade = data.sample, data.design, model.scorer.cascade
    validation = Validation(
        cascade,
        fold_numbers(sample, seed),
        _by_sample_row(data, first.unseen_cascade),
        outcome_scores(cascade.outcome_curves, sample.outcomes, design.target),
        model.evaluation.elasticities,
        model.evaluation.elasticity_margins,
    )
    plain = blend_without_trees(sample, design, validation, seed, growing.part(0.05, 0.1))
    blended = blend_with_trees(sample, design, validation, plain, seed, growing.part(0.1, 1.0))
    labels = first.at_risk, model.evaluation.risk_cut
    whole = _model(table, settings, data, labels, validation, blended, progress.part(0.6, 0.75))
    if whole.scorer.blend is not None and whole.scorer.blend.has_trees:
        scorer = model.scorer
        kept = WithoutTrees(
            plain.blend, scorer.calibration, scorer.band_lines, model.evaluation, model.influence
        )
        whole = replace(whole, without_trees=kept)
    stage = progress.part(0.75, 1.0, msg("Trying shorter questionnaires"))
    at_risk = _by_sample_row(data, first.at_risk)
    return replace(whole, shortening=shortening_of(whole, data, validation, at_risk, seed, stage))


def _by_sample_row(data: TrainingData, values: Floats) -> Floats:
    known, moved = data.sample_rows >= 0, np.empty(len(data.sample))
    moved[data.sample_rows[known]] = values[known]
    return moved


def _by_table_row(data: TrainingData, values: Floats) -> Floats:
    return np.where(data.sample_rows >= 0, values[data.sample_rows], np.nan)


def _model(
    table: Table,
    settings: Settings,
    data: TrainingData,
    labels: tuple[Floats, float | None],
    validation: Validation,
    blended: BlendValidation,
    progress: Progress,
) -> Model:
    """Calibrates the model that the settings choose, and scores the table with it."""
    (at_risk, cut), cascade, by_cascade = labels, validation.cascade, validation.predicted
    if settings.model == "blend":
        validation = replace(validation, predicted=blended.predicted)
    risks = validation.risks(_by_sample_row(data, at_risk))
    evaluation = evaluate(data, settings, validation, blended, risks, cut, progress.part(0.0, 0.1))
    progress(0.1)
    scorer = Scorer(
        items=data.items,
        outcomes=data.outcomes,
        derived=settings.derived or (),
        groups=data.groups,
        name_column=settings.name or "",
        id_column=settings.id or "",
        by_columns=settings.by or (),
        least_answered=settings.least_answered,
        cascade=cascade,
        calibration=risks.calibration,
        band_lines=fit_band_lines(validation.predicted, validation.measured),
        training_range=training_range(cascade, data.sample),
        unlisted=data.answers.unlisted,
        target=data.design.target,
        yes_or_no=len(np.unique(validation.measured.round(9))) == 2,
        carry_columns=settings.carry or (),
        compare_columns=settings.compare or (),
        rules=settings.rules or (),
        unsent_columns=unsent_columns(table, settings),
        blend=blended.blend if settings.model == "blend" else None,
    )
    people = score_people(scorer, data.table, data.answers, progress.part(0.1, 0.5, msg("Scoring people")))
    scores = outcome_scores(cascade.outcome_curves, data.measurements.values, scorer.target)
    unseen = _by_table_row(data, validation.predicted)
    unseen[data.copies] = np.nan
    measured = Measured(
        scores=np.where(is_scored(data.measurements.answered, 0.5), scores, np.nan),
        at_risk=at_risk,
        unseen_predicted=unseen,
        unseen_risk=_by_table_row(data, risks.unseen),
        unseen_cascade=None if evaluation.forest else _by_table_row(data, by_cascade),
        values=data.measurements.values,
    )
    repeats = () if settings.namesakes else repeated_name_notices(scorer, table)
    people = replace(
        people,
        measured=measured,
        notices=(*people.notices, *data.measurements.notices, *unused_columns(settings), *repeats),
        unread=people.unread + data.measurements.unread,
    )
    table_notices = (*scoring_notices(scorer, people), *data.notices)
    model_notices = tuple(scheme_notices(data, settings, cascade))
    influence = influence_of(scorer, data.sample, validation, progress.part(0.5, 1.0))
    return Model(scorer, evaluation, people, None, model_notices, table_notices, influence=influence)
