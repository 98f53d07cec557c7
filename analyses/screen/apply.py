"""Applies a saved model to another table, such as next year's questionnaires, estimating nothing."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from algorithms.progress import SILENT, Progress
from analyses.screen.estimate.drift import check_wording, drift_notices
from analyses.screen.estimate.dropped_questions import (
    cost_notices,
    hidden_notices,
    with_dropped_questions,
    without_hidden_questions,
)
from analyses.screen.estimate.recheck import recheck, with_measurements
from analyses.screen.estimate.scoring import repeated_name_notices, score_people, scoring_notices
from analyses.screen.estimate.without_trees import ready_to_score
from analyses.screen.model import Model, Scorer
from analyses.screen.prepare.computed_columns import with_derived
from analyses.screen.prepare.label_columns import id_or_name, with_labels
from analyses.screen.prepare.matrix import read_columns
from analyses.screen.settings import Settings
from messages import Notice, Problem, msg
from tables.name_keys import folded
from tables.table import Table

_NUMBERING = re.compile(r"^\s*\d+(?:\.\d+)*[.)]\s*(?=[^\W\d])")
_PUNCTUATION = re.compile(r"""[\s_?!:;"'«»“”‘()\[\]-]|[.,](?!\d)""")


def apply(model: Model, table: Table, progress: Progress = SILENT) -> Model:
    model = ready_to_score(model)
    scorer = model.scorer
    table, notices = _with_known_headers(scorer, table)
    table = with_derived(table, scorer.derived, scorer.items)
    whole = with_dropped_questions(scorer, table, _known_columns(scorer))
    whole, hidden = without_hidden_questions(scorer, whole)
    # A blank stands for an answer only where the question was asked.
    items = tuple(row if table.find(row.column) else replace(row, blank="") for row in scorer.items)
    matrix = read_columns(whole, items, progress.part(0, 0.4), training_range=scorer.training_range)
    dropped = np.array([table.find(row.column) is None for row in items])
    matrix = replace(matrix, filled=matrix.filled | dropped | hidden)
    # A few people may all skip a question by chance.
    empty = dropped | (np.isnan(matrix.values).all(axis=0) & (len(table) >= 10))
    notices += [*cost_notices(model, empty & ~hidden), *hidden_notices(scorer, hidden)]
    check_wording(scorer, table, matrix)
    labelled = _with_own_labels(scorer, table)
    people = score_people(labelled, table, matrix, progress.part(0.4, 1))
    if np.isnan(people.predicted).all():
        text = msg(
            "Nobody answered {share:.0%} of the questions, so nobody can be scored.",
            share=scorer.least_answered,
        )
        raise Problem("nobody_scored", text)
    notices += [*scoring_notices(scorer, people), *drift_notices(model, matrix, people)]
    people = replace(people, notices=(*people.notices, *repeated_name_notices(labelled, table)))
    progress(1.0)
    people = with_measurements(model, table, people, matrix.values)
    progress(1.0)
    evaluation, changes = recheck(model, people)
    return replace(
        model,
        people=people,
        totals=None,
        table_notices=(*notices, *changes),
        applied=True,
        recheck=evaluation,
    )


def _known_columns(scorer: Scorer) -> set[str]:
    known = {row.column for row in (*scorer.items, *scorer.outcomes)} | {scorer.name_column, scorer.id_column}
    known |= {*scorer.by_columns, *scorer.carry_columns, *scorer.compare_columns}
    known |= {rule.column or "" for rule in scorer.rules}
    return known | {name for recipe in scorer.derived for name in recipe.columns if name}


def _header_key(header: str) -> str:
    return _PUNCTUATION.sub("", folded(_NUMBERING.sub("", header)))


def _with_known_headers(scorer: Scorer, table: Table) -> tuple[Table, list[Notice]]:
    """Headers that differ from the model's only in punctuation or numbering are spelt as the model's."""
    known = _known_columns(scorer)
    ours, theirs = Counter(map(_header_key, known)), Counter(map(_header_key, table.names))
    wanted = {
        key: name
        for name in known
        if (key := _header_key(name)) and ours[key] == theirs[key] == 1 and table.find(name) is None
    }
    changed = tuple(name for name in table.names if _header_key(name) in wanted)
    if not changed:
        return table, []
    columns = tuple(replace(one, name=wanted.get(_header_key(one.name), one.name)) for one in table.columns)
    text = msg("Matched to the model’s columns despite other punctuation or numbers: {names}.", names=changed)
    return replace(table, columns=columns), [Notice("respelt_columns", text)]


def _with_own_labels(scorer: Scorer, table: Table) -> Scorer:
    """Where the table calls its names, IDs, contacts or faculties otherwise, they are guessed afresh."""
    by = tuple(name for name in scorer.by_columns if table.find(name))
    kept = Settings(
        name=scorer.name_column if scorer.name_column and table.find(scorer.name_column) else None,
        id=scorer.id_column if not scorer.id_column or table.find(scorer.id_column) else None,
        by=by,
        carry=scorer.carry_columns if all(map(table.find, scorer.carry_columns)) else None,
        compare=(),
        scheme=scorer.items,
    )
    found = with_labels(table, kept if by == scorer.by_columns else replace(kept, by=None))
    return replace(
        scorer,
        carry_columns=tuple(dict.fromkeys((*scorer.carry_columns, *(found.carry or ())))),
        name_column=found.name or "",
        id_column=found.id or id_or_name(table, "", kept.name or ""),
        by_columns=tuple(dict.fromkeys((*(found.by or ()), *(table.column(name).name for name in by)))),
    )
