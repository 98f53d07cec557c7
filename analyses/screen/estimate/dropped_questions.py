"""Questions that a new table lacks: asked about where another column may be one, and otherwise skipped."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import Bools
from analyses.screen.model import Model, Scorer
from analyses.screen.ordinal_scales import answer_key
from messages import Notice, Problem, msg
from tables.table import Column, Table

_MOST_VALUES = 100
# With a larger share of the questions gone, the table is more likely another questionnaire.
_MOST_SKIPPED = 0.25


def with_dropped_questions(scorer: Scorer, table: Table, known: Collection[str]) -> Table:
    """The table with an empty column for each question that no other column could be.

    The `Problem` raised for the rest makes the window and the command line ask which column each is.
    """
    absent = [item for item, row in enumerate(scorer.items) if table.find(row.column) is None]
    ours = {column.name for name in known if (column := table.find(name))}
    spare = [column for column in table.columns if column.name not in ours]
    asked = [item for item in absent if any(_could_be(scorer, item, column) for column in spare)]
    if len(absent) > _MOST_SKIPPED * len(scorer.items):
        asked = absent
    ruled = (rule.column for rule in scorer.rules if rule.column and table.find(rule.column) is None)
    if names := tuple(dict.fromkeys((*(scorer.items[item].column for item in asked), *ruled))):
        text = msg("The model needs answers that this table lacks. Add these columns: {names}.", names=names)
        raise Problem("missing_questions", text)
    empty = (
        Column(scorer.items[item].column, "number", np.full(len(table), np.nan), origin=-1) for item in absent
    )
    return replace(table, columns=(*table.columns, *empty))


def without_hidden_questions(scorer: Scorer, table: Table) -> tuple[Table, Bools]:
    """Empties and marks the items whose every answer a shared copy has masked, such as tutors' names."""
    hidden = np.array([set("".join(row.order)) == {"•"} for row in scorer.items])
    names = {table.column(scorer.items[item].column).name for item in np.flatnonzero(hidden)}
    columns = (
        Column(one.name, "number", np.full(len(table), np.nan), origin=-1) if one.name in names else one
        for one in table.columns
    )
    return replace(table, columns=tuple(columns)), hidden


def hidden_notices(scorer: Scorer, hidden: Bools) -> Iterator[Notice]:
    if names := tuple(scorer.items[item].column for item in np.flatnonzero(hidden)):
        text = msg(
            "This shared copy hides the answers to {names}, since they could point to a person. Everyone "
            "counts as average there, so predictions may be less sure than stated.",
            names=names,
        )
        yield Notice("hidden_questions", text, "warning")


def _could_be(scorer: Scorer, item: int, column: Column) -> bool:
    if order := set(map(answer_key, scorer.items[item].order)):
        answers = column.labels.names[:_MOST_VALUES]
        return 2 * sum(answer_key(answer) in order for answer in answers) > len(answers)
    values, span = column.numbers[column.present], scorer.training_range
    inside = (values >= span.lowest[item]) & (values <= span.highest[item])
    return column.kind == "number" and bool(2 * inside.sum() > len(values))


def cost_notices(model: Model, empty: Bools) -> Iterator[Notice]:
    """For the items that nobody answered."""
    names = tuple(row.column for row, gone in zip(model.scorer.items, empty.tolist(), strict=True) if gone)
    if not names:
        return
    if model.influence is None:
        text = msg("Nobody answered {names}, so predictions are less sure than stated.", names=names)
        yield Notice("unanswered_questions", text, "warning")
        return
    # The effects of several questions may cancel out, but can do no more than add up.
    before = max(model.evaluation.accuracy.r2, 0.0)
    after = max(before - float(model.influence.costs[empty].sum()) ** 2, 0.0)
    if round(after, 2) == round(before, 2):
        text = msg("The new table has no answers to {names}. That costs almost no accuracy.", names=names)
    else:
        text = msg(
            "The new table has no answers to {names}, so everyone counts as average there. The answers may "
            "then explain as little as {after:.0%} of the differences in the outcome, "
            "instead of {before:.0%}.",
            names=names,
            after=after,
            before=before,
        )
    yield Notice("unanswered_questions", text, "warning")
