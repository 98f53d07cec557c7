"""Scores a table's questionnaires with a trained model, estimating nothing."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.cascade.explanation import Explanation, Familiar, explain
from algorithms.progress import SILENT, Progress
from analyses.screen.answer_scales import answer_key
from analyses.screen.answers import labels_of, read_answers
from analyses.screen.derived import with_derived
from analyses.screen.model import Division, Model, People, Scorer
from analyses.screen.scheme import SchemeRow
from messages import Notice, Problem, msg, plural
from sheets.table import Labels, Table

_MANY_UNUSUAL = 0.2


@dataclass(frozen=True, eq=False)
class Reading:
    """Some columns as numbers, with notices of the answers that the scheme does not list."""

    values: Floats
    notices: tuple[Notice, ...]

    @property
    def answered(self) -> Floats:
        return np.asarray(np.mean(~np.isnan(self.values), axis=1))


def read_columns(
    table: Table, rows: tuple[SchemeRow, ...], progress: Progress = SILENT, familiar: Familiar | None = None
) -> Reading:
    values, notices = np.empty((len(rows), len(table))), []
    coded: dict[str, int] = {}
    for number, row in enumerate(rows):
        progress(number / len(rows))
        span = None if familiar is None else (familiar.lowest[number], familiar.highest[number])
        answers = read_answers(table, row, span)
        if answers.placeholders:
            coded[row.column] = answers.placeholders
        values[number] = answers.values
        if len(answers.unlisted_rows):
            first, labels = int(answers.unlisted_rows[0]), labels_of(table.column(row.column))
            text = plural(
                "{count:,} answer to “{name}” is too rare or is not in the scheme, and counts as skipped: "
                "see “{found}” in cell {cell}.",
                "{count:,} answers to “{name}” are too rare or are not in the scheme, and count as skipped: "
                "see “{found}” in cell {cell}.",
                count=len(answers.unlisted_rows),
                name=row.column,
                found=labels.names[labels.codes[first]],
                cell=table.address(first, row.column),
            )
            notices.append(
                Notice("unlisted_answers", text, "info" if row.scale == "categories" else "warning")
            )
    if coded:
        text = plural(
            "{count:,} cell holds a code such as 99, far from the other values, and counts as "
            "empty: {names}.",
            "{count:,} cells hold a code such as 99, far from the other values, and count as empty: {names}.",
            count=sum(coded.values()),
            names=tuple(coded),
        )
        notices.append(Notice("placeholders", text, "warning"))
    return Reading(values.T, tuple(notices))


def persons_in(table: Table, id_column: str) -> Ints:
    """A number for each row, shared by rows with one ID. A row with no ID is a person of its own."""
    own = np.arange(len(table))
    column = table.find(id_column) if id_column else None
    if column is None:
        return own
    codes = _merged(labels_of(column)).codes
    return np.where(codes >= 0, codes + len(table), own)


def is_scored(answered: Floats, least: float) -> Bools:
    return answered >= least - 1e-9


def score_people(scorer: Scorer, table: Table, reading: Reading, progress: Progress = SILENT) -> People:
    answers, answered = reading.values, reading.answered
    scored = is_scored(answered, scorer.least_answered)
    logs = scorer.cascade.aggregation.group_logs(answers)
    why = explain(scorer.cascade, answers, logs, progress)

    def blanked(values: Floats) -> Floats:
        return np.where(scored, values.T, np.nan).T

    items = np.where(scored[:, None], why.items, -1)
    return People(
        names=_names(table, scorer),
        persons=persons_in(table, scorer.id_column),
        divisions=tuple(_division(table, name) for name in scorer.by_columns if table.find(name)),
        answered=answered,
        predicted=blanked(scorer.cascade.predict(logs)),
        unusual=scored & scorer.familiar.unusual(answers, logs),
        group_scores=blanked(np.exp(logs)),
        explanation=Explanation(blanked(why.group_effects), items, blanked(why.item_effects)),
        reason_values=np.where(items >= 0, np.take_along_axis(answers, np.maximum(items, 0), axis=1), np.nan),
        measured=None,
        notices=reading.notices,
    )


def apply(model: Model, table: Table) -> Model:
    scorer = model.scorer
    table = with_derived(table, scorer.derived, scorer.items)
    absent = tuple(row.column for row in scorer.items if table.find(row.column) is None)
    if absent:
        text = msg("The model needs answers that this table lacks. Add these columns: {names}.", names=absent)
        raise Problem("missing_questions", text)
    reading = read_columns(table, scorer.items, familiar=scorer.familiar)
    people = score_people(scorer, table, reading)
    if np.isnan(people.predicted).all():
        text = msg(
            "Nobody answered {share:.0%} of the questions, so nobody can be scored.",
            share=scorer.least_answered,
        )
        raise Problem("nobody_scored", text)
    notices = [*scoring_notices(scorer, people), *_drift_notices(scorer, reading, people)]
    return replace(model, people=people, totals=None, table_notices=tuple(notices), applied=True)


def scoring_notices(scorer: Scorer, people: People) -> list[Notice]:
    notices = []
    scored = ~np.isnan(people.predicted)
    if not scored.all():
        text = plural(
            "{count:,} row has answers to fewer than {share:.0%} of the questions and is not scored.",
            "{count:,} rows have answers to fewer than {share:.0%} of the questions and are not scored.",
            count=int(np.sum(~scored)),
            share=scorer.least_answered,
        )
        notices.append(Notice("not_scored", text, "warning"))
    if gaps := int(np.sum(scored & (people.answered < 1))):
        text = plural(
            "{count:,} row has skipped answers. Each counts as the average answer to that question.",
            "{count:,} rows have skipped answers. Each counts as the average answer to that question.",
            count=gaps,
        )
        notices.append(Notice("skipped_answers", text))
    if repeats := int(scored.sum()) - len(np.unique(people.persons[scored])):
        text = plural(
            "{count:,} row repeats an ID. Each person is counted and invited once, by their highest risk.",
            "{count:,} rows repeat an ID. Each person is counted and invited once, by their highest risk.",
            count=repeats,
        )
        notices.append(Notice("repeated_ids", text))
    return notices


def _drift_notices(scorer: Scorer, reading: Reading, people: People) -> list[Notice]:
    notices = []
    scored = ~np.isnan(people.predicted)
    familiar, values = scorer.familiar, reading.values
    names = np.array([row.column for row in scorer.items], dtype=object)
    if (empty := np.isnan(values).all(axis=0)).any() and len(values) >= 10:
        text = msg(
            "Nobody answered {names}, so predictions are less sure than stated.", names=tuple(names[empty])
        )
        notices.append(Notice("unanswered_questions", text, "warning"))
    far = np.mean((values < familiar.lowest) | (values > familiar.highest), axis=0) > _MANY_UNUSUAL
    if far.any():
        text = msg(
            "Many answers to {names} lie far outside what the model has seen. Check their units and codes.",
            names=tuple(names[far]),
        )
        notices.append(Notice("other_units", text, "warning"))
    elif people.unusual[scored].mean() > _MANY_UNUSUAL:
        text = msg(
            "{share:.0%} of these people are unlike those that the model learnt from, so its accuracy may "
            "not hold for them.",
            share=float(people.unusual[scored].mean()),
        )
        notices.append(Notice("unlike_training", text, "warning"))
    return notices


def _names(table: Table, scorer: Scorer) -> tuple[str, ...]:
    """Where a row has no name, its ID or else its number on the sheet stands in."""
    names = (table.source_rows + 1).astype(str).astype(object)
    for name in (scorer.id_column, scorer.name_column):
        if name and (column := table.find(name)) is not None:
            labels = labels_of(column)
            names = np.where(
                labels.codes >= 0, np.array([*labels.names, ""], dtype=object)[labels.codes], names
            )
    return tuple(names.tolist())


def _division(table: Table, name: str) -> Division:
    labels = _merged(labels_of(table.column(name)))
    return Division(name, labels.codes, labels.names)


def _merged(labels: Labels) -> Labels:
    """One label for spellings that differ only in letter case or spacing."""
    first: dict[str, int] = {}
    leaders = [first.setdefault(answer_key(name), code) for code, name in enumerate(labels.names)]
    kept, codes = np.unique(np.array(leaders, dtype=np.int64), return_inverse=True)
    return Labels(np.append(codes, -1)[labels.codes], tuple(labels.names[code] for code in kept.tolist()))
