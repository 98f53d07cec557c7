"""What the user is asked: the outcomes and their risk, repeated names, and to confirm the scheme."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from analyses.analysis import NeedsAnswer
from analyses.people.columns import person_column
from analyses.people.privacy import SMALLEST_GROUP
from analyses.screen.model import Model
from analyses.screen.prepare.answers import (
    FEW_ANSWERS,
    answer_counts,
    blank_answer,
    common_answers,
    has_unknown_order,
    is_text,
    known_order,
    sole_answer,
)
from analyses.screen.prepare.computed_columns import index_title, indices_with_norms, with_derived
from analyses.screen.prepare.encoding import read_answers
from analyses.screen.prepare.leakage import is_measurement, sampled_answers, without_leaks
from analyses.screen.prepare.outcomes import with_risk_answers
from analyses.screen.prepare.proposal import identifies, is_sensitive, usual_range
from analyses.screen.report.risk_definition import intended_risk
from analyses.screen.settings import Settings
from analyses.screen.settings.scheme import SchemeRow, deciding_outcomes, group_numbers, with_role
from messages import Message, msg, plural
from reports.report import Answer
from tables.table import Column, Table

_MOST_OFFERED = 10
_EXAMINED_SHARE = 0.9


def check_repeated_names(table: Table, settings: Settings) -> None:
    """Where over a tenth of the rows repeat a name, every figure depends on whether they are namesakes."""
    unsettled = not settings.id and not settings.namesakes
    names = person_column(table, settings.name) if settings.name and unsettled else None
    if names is None or names.nearly_unique:
        return
    counts = np.bincount(names.codes + 1)[1:]
    labels = table.column(names.name).labels
    text = msg(
        "“{name}” has {values:,} different names in {rows:,} rows, such as “{example}” (rows: {count:,}). "
        "Are rows with one name one person?",
        name=names.name,
        values=names.values,
        rows=names.rows,
        example=labels.names[labels.codes[np.argmax(names.codes == counts.argmax())]],
        count=int(counts.max()),
    )
    raise NeedsAnswer("repeated_names", text, _name_answers(names.name))


def questions(model: Model) -> dict[str, tuple[Answer, ...]]:
    """By a notice's code: the answers that the report offers."""
    notices = () if model.people is None or model.applied else model.people.notices
    return {
        one.code: _name_answers(model.scorer.name_column) for one in notices if one.code == "repeated_names"
    }


def _name_answers(column: str) -> tuple[Answer, ...]:
    return (
        Answer(msg("Rows with one name are one person"), {"id": column}),
        Answer(msg("Repeated names are namesakes"), {"namesakes": True}),
    )


def check_outcomes_chosen(table: Table, settings: Settings) -> None:
    outcomes = deciding_outcomes(settings.scheme)
    if not outcomes:
        text = msg(
            "What should the answers foretell? Choose the outcome: something measured, or something that "
            "happened later. Any column can be one, and there can be several: name them under “Outcomes”."
        )
        raise NeedsAnswer("no_outcome", text, tuple(_outcome_answers(table, settings)))
    for row in outcomes:
        column = table.find(row.column)
        if not row.has_direction or (column is not None and not row.blank and sole_answer(column)):
            raise _risk_question(with_derived(table, settings.derived or (), (row,)), settings, row)


def _outcome_answers(table: Table, settings: Settings) -> Iterator[Answer]:
    candidates = _candidates(table, settings)
    recipes = indices_with_norms(table)
    if indices := tuple(index_title(table, recipe.index) for recipe in recipes):
        inputs = {name for recipe in recipes for name in recipe.columns}
        candidates = [column for column in candidates if column.name not in inputs]
        others = tuple(one.name for one in table.columns if one in candidates and is_measurement(one))
        if len(recipes) > 1 and others:
            label = msg("The indices below, and the other measurements too: {names}", names=others)
            yield Answer(label, {"outcomes": indices + others})
        yield Answer(msg("By the usual norms: {names}", names=indices), {"outcomes": indices})
    for column in candidates[:_MOST_OFFERED]:
        label = msg("“{name}”: {values}", name=column.name, values=_values_in_words(table, column))
        yield Answer(label, {"outcomes": (column.name,)})


def _candidates(table: Table, settings: Settings) -> list[Column]:
    """Columns that could be outcomes, the likeliest first.

    What only some people have leads, if it is finely graded or from another file than the questions.
    The last column is next; runs of like questions trail.
    """
    usable = [
        column
        for column in reversed(table.columns)
        if column.name not in (settings.name, settings.id)
        and column.kind != "period"
        and column.present.sum() >= SMALLEST_GROUP
        and (len(column.labels.names) > 1 or sole_answer(column))
        and (not is_text(column) or len(column.labels.names) <= FEW_ANSWERS or known_order(column))
        and not identifies(column)
        and not is_sensitive(column)
    ]
    scales = Counter(frozenset(column.labels.names) for column in usable)
    files = {column.name: _files_of(table, column) for column in usable}
    forms = Counter(files.values()).most_common(1)

    def rank(column: Column) -> tuple[int, int]:
        place, graded = table.columns.index(column), is_measurement(column)
        apart = files[column.name].isdisjoint(forms[0][0])
        partial = column.present.mean() < _EXAMINED_SHARE and not sole_answer(column)
        if partial and (graded or apart):
            return 0, place
        if column is usable[0]:
            return 1, place
        if graded:
            return 2, place
        if apart or partial:
            return 4 - apart, -place
        return 5 + (scales[frozenset(column.labels.names)] > 2), -place

    return sorted(usable, key=rank)


def _files_of(table: Table, column: Column) -> frozenset[str]:
    """The files or sheets that the column's values come from."""
    sheets = column.sheets or table.sheets
    return frozenset(sheets.names[code] for code in np.unique(sheets.codes[column.present]).tolist())


def _values_in_words(table: Table, column: Column) -> Message:
    if answer := sole_answer(column):
        given = int(column.present.sum())
        return msg(
            "“{answer}” ({given:,}) or a blank ({blank:,})",
            answer=answer,
            given=given,
            blank=len(table) - given,
        )
    if is_text(column) or len(column.labels.names) <= 2:
        answers = known_order(column) or common_answers(column, 1)
        return msg("{answers}", answers=tuple(_counted(column, answer) for answer in answers))
    values = sampled_answers(table, [SchemeRow(column.name)], most=len(table))[:, 0]
    low, middle, high = _quantiles(values[~np.isnan(values)].tolist(), 0, 0.5, 1)
    return msg("from {low} to {high}, median {middle}", low=low, high=high, middle=middle)


def _span(low: float, high: float) -> Message | float:
    return low if low == high else msg("{low} to {high}", low=low, high=high)


def _counted(column: Column, answer: str) -> Message:
    return msg("“{answer}” ({count:,})", answer=answer, count=answer_counts(column, [answer])[0])


def _quantiles(values: Sequence[float], *shares: float) -> list[float]:
    return [float(f"{value:.4g}") for value in np.quantile(values or [0.0], shares, method="nearest")]


def _risk_question(table: Table, settings: Settings, row: SchemeRow) -> NeedsAnswer:
    column = table.column(row.column)
    values = _values_in_words(table, column)
    if sole_answer(column):
        text = msg(
            "“{name}” holds {values}. It can be an outcome only if a blank is an answer too, and not a gap "
            "in the records. If so, which is the risk?",
            name=column.name,
            values=values,
        )
    else:
        text = msg("Who is at risk by “{name}”? Its values: {values}.", name=column.name, values=values)
    answers = []
    for label, chosen in _risk_choices(table, column, row):
        scheme = tuple(chosen if one is row else one for one in settings.scheme or ())
        # Which questions repeat an outcome in words shows only once its answers have an order.
        scheme = without_leaks(table, scheme, settings.derived or ()) if chosen.order != row.order else scheme
        answers.append(Answer(label, {"scheme": scheme}))
    if others := tuple(one.column for one in with_role(settings.scheme, "outcome") if one is not row):
        answers.append(Answer(msg("It is not an outcome"), {"outcomes": others}))
    return NeedsAnswer("outcome_direction", text, tuple(answers))


def _risk_choices(table: Table, column: Column, row: SchemeRow) -> Iterator[tuple[Message, SchemeRow]]:
    if answer := sole_answer(column):
        label = msg("“{answer}” is the risk, and a blank means that it did not happen", answer=answer)
        yield label, with_risk_answers(column, row, [answer])
        yield msg("A blank is the risk"), with_risk_answers(column, row, [row.blank or blank_answer(column)])
        return
    two_numbers = column.labels.names if len(column.labels.names) == 2 else ()
    if row.scale == "categories" or len(row.order or two_numbers) == 2:
        answers = row.order or two_numbers
        for answer in answers[:FEW_ANSWERS] if len(answers) > 1 else ():
            label = msg("{answer} is the risk", answer=_counted(column, answer))
            yield label, with_risk_answers(column, row, [answer])
        return
    high, low = (replace(row, scale=scale, reason=None) for scale in ("lower", "higher"))
    if row.order:
        yield msg("Answers nearer to “{answer}” are the risk", answer=row.order[-1]), high
        yield msg("Answers nearer to “{answer}” are the risk", answer=row.order[0]), low
        return
    values = read_answers(table, row).values
    ends = _quantiles(values[~np.isnan(values)].tolist(), 0, 0.2, 0.8, 1)
    yield msg("High values are the risk, such as {values}", values=_span(*ends[2:])), high
    yield msg("Low values are the risk, such as {values}", values=_span(*ends[:2])), low
    if (usual := usual_range(column)) and usual.low and usual.high:
        label = msg(
            "Values outside {low} to {high}, the usual range for adults", low=usual.low, high=usual.high
        )
        yield label, replace(row, scale="range", low=usual.low, high=usual.high, reason=None)


def scheme_in_words(settings: Settings) -> tuple[Message, ...]:
    scheme = settings.scheme or ()
    items = with_role(scheme, "item")
    sentences = [intended_risk(deciding_outcomes(scheme), settings.risk_share)]
    groups = tuple(name or msg("Other answers") for name in group_numbers(items)[0])
    sentences.append(
        plural(
            "{count} question, grouped as: {groups}.",
            "{count} questions, grouped as: {groups}.",
            count=len(items),
            groups=groups,
        )
    )

    def named(*scales: str) -> tuple[str, ...]:
        return tuple(row.column for row in items if row.scale in scales)

    sentences += [
        msg("From the lowest up, the answers to “{name}” are: {answers}.", name=row.column, answers=row.order)
        for row in scheme
        if (row.role == "item" or (row.role == "outcome" and not row.has_threshold and len(row.order) > 2))
        and has_unknown_order(row)
    ]
    if names := named("lower"):
        sentences.append(msg("A lower answer is better for: {names}.", names=names))
    if names := named("higher"):
        sentences.append(msg("A higher answer is better for: {names}.", names=names))
    if names := named("range"):
        sentences.append(msg("A healthy range applies to: {names}.", names=names))
    if names := named("learn", "categories"):
        sentences.append(msg("The better answers will be learnt from the data for: {names}.", names=names))
    if names := tuple(row.column for row in with_role(scheme, "ignore")):
        sentences.append(msg("Not used as questions: {names}.", names=names))
    if not settings.rules:
        sentences.append(
            msg("If some answer calls for a talk whatever the risk, add it under “Always invite” in Set-up.")
        )
    return tuple(sentences)
