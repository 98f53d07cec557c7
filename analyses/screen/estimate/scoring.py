"""Scores a table's questionnaires with a trained model, estimating nothing."""

from itertools import pairwise

import numpy as np

from algorithms.arrays import Floats
from algorithms.progress import SILENT, Progress
from algorithms.screen.explanation import Explanation, explain
from analyses.people.columns import person_column
from analyses.people.lists import carried_from
from analyses.screen.model import Division, People, Scorer
from analyses.screen.prepare.answers import FEW_ANSWERS, round_quantiles
from analyses.screen.prepare.earlier_files import before_last_file, earlier_years
from analyses.screen.prepare.matrix import AnswerMatrix, is_scored
from analyses.screen.prepare.persons import merged_labels, persons_in
from analyses.screen.prepare.rule_gaps import rule_warnings
from analyses.screen.prepare.rules import rules_met
from messages import Notice, plural
from tables.table import Table


def score_people(scorer: Scorer, table: Table, matrix: AnswerMatrix, progress: Progress = SILENT) -> People:
    answers, answered = matrix.values, matrix.answered
    scored = is_scored(answered, scorer.least_answered)
    logs = scorer.cascade.aggregation.group_logs(answers)
    why = explain(scorer.cascade, answers, logs, progress.part(0.0, 0.5))

    def blanked(values: Floats) -> Floats:
        return np.where(scored, values.T, np.nan).T

    items = np.where(scored[:, None], why.items, -1)
    names, nameless = _names(table, scorer)
    rule, turns, rule_answers = rules_met(table, scorer.rules, scorer.items)
    listed = (scorer.id_column, *scorer.carry_columns)
    compared = (name for name in scorer.compare_columns if name not in scorer.by_columns and table.find(name))
    years = earlier_years(table)
    return People(
        names=names,
        persons=persons_in(table, scorer.id_column),
        divisions=tuple(_division(table, name) for name in scorer.by_columns if table.find(name)),
        answered=answered,
        predicted=blanked(scorer.predict(answers, logs, progress.part(0.5, 1.0))),
        unusual=scored & scorer.training_range.unusual(answers, logs),
        group_scores=blanked(np.exp(logs)),
        explanation=Explanation(blanked(why.group_effects), items, blanked(why.item_effects)),
        reason_values=np.where(items >= 0, np.take_along_axis(answers, np.maximum(items, 0), axis=1), np.nan),
        measured=None,
        notices=(*rule_warnings(table, scorer.rules, scorer.items), *matrix.notices, *nameless),
        unread=matrix.unread,
        carried=carried_from(table, [name for name in listed if name != scorer.name_column]),
        compared=tuple(_compared(table, name) for name in compared),
        rule=rule if scorer.rules else None,
        rule_answers=Division("", turns, rule_answers) if scorer.rules else None,
        earlier=before_last_file(table) if years is None else years,
        dated=years is not None,
    )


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


def repeated_name_notices(scorer: Scorer, table: Table) -> tuple[Notice, ...]:
    names = person_column(table, scorer.name_column) if scorer.name_column and not scorer.id_column else None
    if names is None or names.values == names.rows:
        return ()
    text = plural(
        "{count:,} row repeats a name in “{name}”. It is listed and counted as a namesake.",
        "{count:,} rows repeat a name in “{name}”. They are listed and counted as namesakes.",
        count=names.rows - names.values,
        name=names.name,
    )
    return (Notice("repeated_names", text, "warning"),)


def _names(table: Table, scorer: Scorer) -> tuple[tuple[str, ...], list[Notice]]:
    """Where a row has no name, its ID or else its number on the sheet stands in."""
    names = (table.source_rows + 1).astype(str).astype(object)
    nameless = np.ones(len(table), dtype=bool)
    for name in (scorer.id_column, scorer.name_column):
        if name and (column := table.find(name)) is not None:
            labels = column.labels
            nameless &= labels.codes < 0
            names = np.where(
                labels.codes >= 0, np.array([*labels.names, ""], dtype=object)[labels.codes], names
            )
    text = plural(
        "{count:,} row has no name or ID, and is listed by its row number on the sheet.",
        "{count:,} rows have no name or ID, and are listed by their row numbers on the sheet.",
        count=int(nameless.sum()),
    )
    return tuple(names.tolist()), [Notice("nameless_rows", text)] if nameless.any() else []


def _compared(table: Table, name: str) -> Division:
    """A quantity such as age is cut at round values near its quartiles."""
    column = table.column(name)
    values = column.numbers[~np.isnan(column.numbers)]
    if column.kind != "number" or len(np.unique(values)) <= FEW_ANSWERS:
        return _division(table, name)
    edges = np.unique(round_quantiles(values, (0.25, 0.5, 0.75)))
    codes = np.where(np.isnan(column.numbers), -1, np.searchsorted(edges, column.numbers, side="right"))
    between = (f"≥ {low:g}, < {high:g}" for low, high in pairwise(edges.tolist()))
    return Division(name, codes, (f"< {edges[0]:g}", *between, f"≥ {edges[-1]:g}"))


def _division(table: Table, name: str) -> Division:
    labels = merged_labels(table.column(name).labels)
    return Division(name, labels.codes, labels.names)
